package dev.molt.cli;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whether an application would be served an entry, and why. */
record Verdict(State state, String reason) {

  /** The possible answers, best first. */
  enum State {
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
