package dev.molt.cli.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one check.
 *
 * @param figures the numbers behind the message, for scripts
 */
record Finding(Level level, String message, @Nullable String fix, Map<String, Number> figures) {

  /** How much a finding matters. Only a warning changes the exit code. */
  enum Level {
    OK,
    NOTE,
    WARNING,
    SKIPPED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Finding ok(String message) {
    return new Finding(Level.OK, message, null, Map.of());
  }

  static Finding skipped(String message) {
    return new Finding(Level.SKIPPED, message, null, Map.of());
  }

  static Finding warning(String message, String fix) {
    return warningIf(true, message, fix);
  }

  /** Returns a warning, or else a note. */
  static Finding warningIf(boolean serious, String message, String fix) {
    return new Finding(serious ? Level.WARNING : Level.NOTE, message, fix, Map.of());
  }

  Finding with(String name, Number figure) {
    Map<String, Number> more = new LinkedHashMap<>(figures);
    more.put(name, figure);
    return new Finding(level, message, fix, more);
  }
}
