package dev.molt.cli;

import dev.molt.internal.cache.Tags;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A scope or variant as it was typed. */
record Scope(String name, String value) {

  /** Reads {@code name=value}. */
  static final class Converter implements ITypeConverter<Scope> {
    @Override
    public Scope convert(String text) {
      String[] parts = text.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
        throw new TypeConversionException("write NAME=VALUE, such as tenant=acme");
      }
      return new Scope(Tags.normalize(parts[0]), parts[1]);
    }
  }

  @Override
  public String toString() {
    return name + '=' + value;
  }
}
