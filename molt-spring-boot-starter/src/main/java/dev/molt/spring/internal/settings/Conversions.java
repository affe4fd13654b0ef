package dev.molt.spring.internal.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.convert.ConversionException;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** Converts a property's text to its setting's type. */
public final class Conversions {
  /** YAML reads a bare {@code off} as false. */
  private static final Set<String> OFF = Set.of("off", "false", "none");

  private Conversions() {}

  static boolean isOff(String text) {
    return OFF.contains(text.toLowerCase(Locale.ROOT));
  }

  /** Returns null if the text is not a value of the type. */
  public static @Nullable Object convert(String text, Class<?> type) {
    if (type == String.class) {
      return text;
    }
    if (type == List.class) {
      return List.of(StringUtils.tokenizeToStringArray(text, ","));
    }
    String compact = StringUtils.trimAllWhitespace(text).toUpperCase(Locale.ROOT);
    if (type == Duration.class && compact.matches("[+-]?0*[1-9]\\d*")) {
      // Boot would take 600 as milliseconds, and whoever typed it probably meant seconds.
      return null;
    }
    try {
      return ApplicationConversionService.getSharedInstance().convert(compact, type);
    } catch (ConversionException e) {
      return null;
    }
  }

  /** Completes the sentence "It must be ...". */
  static String expected(Class<?> type) {
    if (type == Duration.class) {
      return "a duration with one unit, such as 500ms, 30s, 10m, 2h or 1d";
    } else if (type == DataSize.class) {
      return "a size, such as 512KB or 8MB";
    } else if (type == Boolean.class) {
      return "true or false";
    } else if (type == Double.class) {
      return "a number, such as 0.1";
    } else if (type.isEnum()) {
      return "one of "
          + Arrays.stream(type.getEnumConstants())
              .map(c -> DataObjectPropertyName.toDashedForm(c.toString().toLowerCase(Locale.ROOT)))
              .toList();
    }
    return "a whole number";
  }
}
