package dev.molt.cli;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A layout, as the command spells it. */
enum CacheLayout {
  IN_PLACE,
  COMPACT;

  /** Reads {@code in-place} or {@code compact}. */
  static final class Converter implements ITypeConverter<CacheLayout> {
    @Override
    public CacheLayout convert(String text) {
      String word = text.strip().replaceAll("[_ ]", "-");
      return Stream.of(values())
          .filter(layout -> layout.toString().equalsIgnoreCase(word))
          .findFirst()
          .orElseThrow(() -> new TypeConversionException("write in-place or compact"));
    }
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
