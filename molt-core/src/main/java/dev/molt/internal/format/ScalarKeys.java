package dev.molt.internal.format;

import dev.molt.internal.codec.Scalars;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Currency;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The keys that mean the same as the string that spells them. */
final class ScalarKeys {
  private static final Set<Class<?>> SPELLED_BY_TO_STRING = new HashSet<>(Scalars.TIMES);

  static {
    Collections.addAll(
        SPELLED_BY_TO_STRING,
        Long.class,
        Integer.class,
        Short.class,
        Byte.class,
        Boolean.class,
        Character.class,
        BigInteger.class,
        BigDecimal.class,
        UUID.class,
        Currency.class,
        StringBuilder.class,
        StringBuffer.class);
  }

  private ScalarKeys() {}

  static boolean includes(Class<?> type) {
    return type == String.class
        || type == Double.class
        || type == Float.class
        || SPELLED_BY_TO_STRING.contains(type);
  }

  /** Returns the key's spelling, or null if it is not a scalar. */
  static @Nullable String text(Object key) {
    if (key instanceof String text) {
      return text;
    }
    if (key instanceof Double || key instanceof Float) {
      return decimal((Number) key);
    }
    return SPELLED_BY_TO_STRING.contains(key.getClass()) ? key.toString() : null;
  }

  /**
   * The shortest decimal that reads back; {@code Double.toString} changed its digits in Java 19.
   */
  private static String decimal(Number number) {
    double value = number.doubleValue();
    if (value == 0 || !Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal exact = new BigDecimal(value);
    for (int digits = 1; ; digits++) {
      BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      String text = rounded.toString();
      if (value == (number instanceof Float ? Float.parseFloat(text) : Double.parseDouble(text))) {
        return rounded.scale() < 1 && Math.abs(value) < 1e7 ? rounded.toPlainString() + ".0" : text;
      }
    }
  }
}
