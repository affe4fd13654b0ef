package dev.molt;

import static dev.molt.spi.CacheSettings.LONGEST;

import dev.molt.internal.cache.Tags;
import dev.molt.spi.SettingException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Checks single settings for the builders. */
final class Checks {
  private static final Duration SHORTEST = Duration.ofMillis(1);
  private static final int LONGEST_NAME = 200;
  private static final int MOST_SCOPES = 8;

  private Checks() {}

  static Duration positive(String setting, Duration value) {
    if (value.compareTo(SHORTEST) < 0 || value.compareTo(LONGEST) > 0) {
      throw new SettingException(
          setting, "must be between 1 ms and 3650 days, but is " + value + ".");
    }
    return value;
  }

  static Duration notNegative(String setting, Duration value) {
    if (value.isNegative() || value.compareTo(LONGEST) > 0) {
      throw new SettingException(setting, "must be between 0 and 3650 days, but is " + value + ".");
    }
    return value;
  }

  static long between(String setting, long value, long least, long most) {
    if (value < least || value > most) {
      throw new SettingException(
          setting, "must be between " + least + " and " + most + ", but is " + value + ".");
    }
    return value;
  }

  static double share(String setting, double value) {
    if (!(value >= 0 && value <= 1)) {
      throw new SettingException(
          setting, "must be a share between 0 and 1, such as 0.1, but is " + value + ".");
    }
    return value;
  }

  static String name(String setting, String value) {
    if (value.isBlank()
        || value.length() > LONGEST_NAME
        || value.codePoints().anyMatch(Checks::isUnprintable)) {
      throw new SettingException(
          setting, "must be 1 to " + LONGEST_NAME + " characters with no control character.");
    }
    return value;
  }

  private static boolean isUnprintable(int codePoint) {
    return Character.isISOControl(codePoint) || Character.getType(codePoint) == Character.SURROGATE;
  }

  static List<String> scopeNames(String setting, String... names) {
    List<String> clean =
        Arrays.stream(names)
            .filter(name -> !name.isBlank())
            .map(name -> Tags.normalize(name(setting, name.strip())))
            .distinct()
            .toList();
    if (clean.size() > MOST_SCOPES) {
      throw new SettingException(setting, "can hold " + MOST_SCOPES + " names at most.");
    }
    return clean;
  }
}
