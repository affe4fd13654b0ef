package dev.molt.jdbc.internal.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values can be pinned, because each has one spelling once it is folded.
 *
 * @param limit a value must be less, or no longer. A lenient server would change any other.
 */
record Column(String name, Type type, long limit) {
  private static final int LONGEST_VALUE = 1000;
  private static final Pattern DIGITS = Pattern.compile("\\d{1,15}");
  private static final Pattern PRINTABLE = Pattern.compile("[ -~]*");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern IGNORABLE = Pattern.compile("[^a-z1-9]");

  enum Type {
    INTEGER,
    TEXT,
    UUID,
    BYTES
  }

  /** Returns null for a type whose equal values can look different. A length of 0 is any. */
  static @Nullable Column of(String name, String typeName, long length) {
    long longest = length == 0 ? LONGEST_VALUE : Math.min(length, LONGEST_VALUE);
    return switch (typeName.toLowerCase(Locale.ROOT)) {
      case "tinyint" -> new Column(name, Type.INTEGER, Byte.MAX_VALUE);
      case "smallint", "int2", "mediumint" -> new Column(name, Type.INTEGER, Short.MAX_VALUE);
      case "int", "integer", "int4" -> new Column(name, Type.INTEGER, Integer.MAX_VALUE);
      case "bigint", "int8" -> new Column(name, Type.INTEGER, Long.MAX_VALUE);
      case "varchar",
          "character varying",
          "varchar_ignorecase",
          "char",
          "character",
          "bpchar",
          "text" ->
          new Column(name, Type.TEXT, longest);
      case "uuid" -> new Column(name, Type.UUID, 0);
      case "binary", "varbinary", "binary varying", "bytea" ->
          new Column(name, Type.BYTES, longest);
      default -> null;
    };
  }

  /** Returns what all values that the database may take for equal have in common, or null. */
  @Nullable String fold(@Nullable Object value) {
    return switch (type) {
      case INTEGER -> integer(value);
      case TEXT -> value instanceof String || value instanceof UUID ? text(value.toString()) : null;
      case UUID ->
          value instanceof UUID
                  || (value instanceof String text && UUID_TEXT.matcher(text).matches())
              ? value.toString().toLowerCase(Locale.ROOT)
              : null;
      // A server pads with zeros.
      case BYTES ->
          value instanceof byte[] bytes && bytes.length <= limit
              ? HexFormat.of().formatHex(bytes).replace("0", "")
              : null;
    };
  }

  /** Zero can stand for a generated key, and a negative number can be clipped to it. */
  private @Nullable String integer(@Nullable Object value) {
    long number = 0;
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      number = ((Number) value).longValue();
    } else if ((value instanceof String
            || value instanceof BigDecimal
            || value instanceof BigInteger)
        && DIGITS.matcher(value.toString()).matches()) {
      number = Long.parseLong(value.toString());
    }
    return number > 0 && number < limit ? Long.toString(number) : null;
  }

  /**
   * Collations ignore case, spaces, punctuation and leading zeros, and some take i, j and y, or u,
   * v and w, for one letter. Beyond ASCII they equate too much to follow.
   */
  private @Nullable String text(String value) {
    if (value.length() > limit || !PRINTABLE.matcher(value).matches()) {
      return null;
    }
    return IGNORABLE
        .matcher(value.toLowerCase(Locale.ROOT))
        .replaceAll("")
        .replace('j', 'i')
        .replace('y', 'i')
        .replace('v', 'u')
        .replace('w', 'u');
  }
}
