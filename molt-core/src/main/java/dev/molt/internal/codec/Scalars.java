package dev.molt.internal.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.Currency;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The JDK types that are immutable, hold no other objects and have an exact {@code equals}. */
public final class Scalars {
  /** The dates, times and amounts of time whose {@code toString} shows all of their state. */
  public static final List<Class<?>> TIMES =
      List.of(
          Instant.class,
          Duration.class,
          Period.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          OffsetDateTime.class,
          ZonedDateTime.class,
          Year.class,
          YearMonth.class,
          MonthDay.class);

  private static final Set<Class<?>> TYPES = Collections.newSetFromMap(new IdentityHashMap<>(128));

  static {
    TYPES.addAll(TIMES);
    TYPES.addAll(
        List.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class,
            URI.class,
            Currency.class,
            Locale.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class,
            ZoneOffset.class,
            ZoneId.of("UTC").getClass()));
  }

  private Scalars() {}

  static boolean contains(Class<?> type) {
    return TYPES.contains(type);
  }

  /** Returns whether a value leads to no other object that has to be stored. */
  static boolean isLeaf(@Nullable Object value) {
    return value == null || value instanceof Enum || contains(value.getClass());
  }
}
