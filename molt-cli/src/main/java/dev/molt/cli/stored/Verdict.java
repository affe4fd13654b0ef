package dev.molt.cli.stored;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.molt.cli.terminal.Text;
import java.util.Locale;

/** Whether an application would be served an entry, and why. */
public record Verdict(State state, String reason) {

  /** The possible answers, best first. */
  public enum State {
    VALID,
    UNKNOWN,
    EXPIRED,
    /** In place: a clear came after the load. */
    CLEARED,
    INVALID,
    /** In place: the plain key holds other bytes than the voucher is for. */
    CHANGED,
    /** In place: the plain key has no voucher. */
    FOREIGN,
    MISSING;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static final Verdict EXPIRED =
      new Verdict(State.EXPIRED, "its TTL has ended. Only stale-if-error can still serve it.");
  static final Verdict DAMAGED =
      invalid("its bytes are damaged or in another format. The next read replaces them.");

  /** Judges an entry whose tokens are current as far as they are known. */
  static Verdict withCurrentTokens(boolean expired, int tags, int given, String served) {
    if (expired) {
      return EXPIRED;
    }
    return tags == 0 || tags == given
        ? new Verdict(State.VALID, served)
        : new Verdict(
            State.UNKNOWN,
            "valid unless a tag was invalidated. It has "
                + Text.count(tags, "tag")
                + ": name each with --tag.");
  }

  /** Judges a key with no entry. */
  public static Verdict missing(boolean leased, String otherwise) {
    return new Verdict(
        State.MISSING,
        leased ? "a load of this key is under way, or ended without storing a value." : otherwise);
  }

  static Verdict invalid(String reason) {
    return new Verdict(State.INVALID, reason);
  }
}
