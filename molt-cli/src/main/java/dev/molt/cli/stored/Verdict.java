package dev.molt.cli.stored;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whether an application would be served an entry, and why. */
public record Verdict(State state, String reason) {

  /** The possible answers, best first. */
  public enum State {
    VALID,
    UNKNOWN,
    EXPIRED,
    INVALID,
    MISSING;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Verdict invalid(String reason) {
    return new Verdict(State.INVALID, reason);
  }
}
