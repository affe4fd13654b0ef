package dev.molt.internal.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.function.Function;

/** Restores the type of a number, which a format such as JSON does not store. */
public final class Numbers {
  private static final Map<Class<?>, Function<String, Number>> PARSERS =
      Map.of(
          Long.class, Long::valueOf,
          Integer.class, Integer::valueOf,
          Short.class, Short::valueOf,
          Byte.class, Byte::valueOf,
          Float.class, Float::valueOf,
          Double.class, Double::valueOf,
          BigInteger.class, BigInteger::new,
          BigDecimal.class, BigDecimal::new);

  private Numbers() {}

  /** Returns the number of the declared type that prints as the value does, or else the value. */
  public static Object as(Class<?> declared, Object value) {
    Function<String, Number> parser = PARSERS.get(declared);
    // A decimal that came back as a double has lost its trailing zeros, and perhaps digits.
    boolean lossy =
        declared == BigDecimal.class && (value instanceof Double || value instanceof Float);
    if (parser == null || lossy || declared.isInstance(value) || !(value instanceof Number)) {
      return value;
    }
    try {
      Number restored = parser.apply(value.toString());
      return restored.toString().equals(value.toString()) ? restored : value;
    } catch (NumberFormatException outOfRange) {
      return value;
    }
  }
}
