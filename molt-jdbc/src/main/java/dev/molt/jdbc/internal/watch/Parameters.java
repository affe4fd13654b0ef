package dev.molt.jdbc.internal.watch;

import java.sql.JDBCType;
import java.sql.Types;
import java.util.Arrays;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The values of a prepared statement, as far as they reach the database as they were given. Others
 * are null.
 */
final class Parameters {
  private static final int LONGEST = 1_000;

  /** No driver takes more. */
  private static final int MOST = 65_535;

  private static final Set<String> EXACT =
      Set.of(
          "setByte",
          "setShort",
          "setInt",
          "setLong",
          "setBigDecimal",
          "setString",
          "setNString",
          "setBytes");

  private @Nullable Object[] values = {};

  /** Takes a call of a setter that the driver has accepted. */
  void set(String setter, int position, @Nullable Object[] arguments) {
    if (position < 1 || position > MOST) {
      return;
    }
    if (position > values.length) {
      values = Arrays.copyOf(values, Math.max(position, 2 * values.length));
    }
    Object value = arguments[1];
    boolean exact =
        EXACT.contains(setter)
            || (setter.equals("setObject")
                && (arguments.length == 2 || keeps(value, arguments[2])));
    values[position - 1] = exact ? kept(value) : null;
  }

  /** Says whether a driver leaves a value alone when it is told this type. */
  private static boolean keeps(@Nullable Object value, @Nullable Object given) {
    Object type = given instanceof JDBCType named ? named.getVendorTypeNumber() : given;
    return type instanceof Integer number
        && switch (number) {
          case Types.BIGINT -> value instanceof Long || value instanceof Integer;
          case Types.INTEGER -> value instanceof Integer;
          case Types.VARCHAR, Types.OTHER -> value instanceof String || value instanceof UUID;
          default -> false;
        };
  }

  private static @Nullable Object kept(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return bytes.length <= LONGEST ? bytes.clone() : null;
    }
    if (value instanceof String text) {
      return text.length() <= LONGEST ? text : null;
    }
    return value instanceof Number || value instanceof UUID ? value : null;
  }

  @Nullable Object[] copy() {
    return values.clone();
  }
}
