package dev.molt.cli;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads numbers as people type them. */
final class Amounts {
  private Amounts() {}

  /** Reads {@code 50000}, {@code 50,000}, {@code 50_000} or {@code 50k}. */
  static final class Count implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      Matcher parts =
          Pattern.compile("(?i)(\\d{1,9}|\\d{1,3}(?:[,_ ]\\d{3}){1,2}) *(k?)")
              .matcher(text.strip());
      long count =
          parts.matches()
              ? Long.parseLong(parts.group(1).replaceAll("\\D", ""))
                  * (parts.group(2).isEmpty() ? 1 : 1000)
              : 0;
      if (count < 1 || count > 10_000_000) {
        throw new TypeConversionException(
            "write a whole number from 1 to 10,000,000, such as 5000 or 5k");
      }
      return (int) count;
    }
  }

  /** Reads {@code 500ms}, {@code 2.5s} or a number of seconds. */
  static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      Matcher parts =
          Pattern.compile("(?i)(\\d{1,6}(?:\\.\\d+)?) *(?:(ms)|s)?").matcher(text.strip());
      long millis =
          parts.matches()
              ? Math.round(Double.parseDouble(parts.group(1)) * (parts.group(2) == null ? 1000 : 1))
              : 0;
      if (millis < 1) {
        throw new TypeConversionException("write a time above zero, such as 5s or 500ms");
      }
      return Duration.ofMillis(millis);
    }
  }
}
