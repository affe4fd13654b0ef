package dev.molt.internal.format;

import dev.molt.internal.library.KeyParts;
import java.io.File;
import java.lang.ref.Reference;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Takes apart the JDK types whose {@code toString} drops something, or depends on the time zone.
 */
final class JdkKeys {

  private static final Set<String> UNSPECIFIED_ORDER =
      Set.of(
          "java.util.HashSet",
          "java.util.HashMap",
          "java.util.HashMap$KeySet",
          "java.util.HashMap$EntrySet",
          "java.util.Hashtable",
          "java.util.IdentityHashMap",
          "java.util.Properties",
          "java.util.WeakHashMap",
          "java.util.ImmutableCollections$Set12",
          "java.util.ImmutableCollections$SetN",
          "java.util.ImmutableCollections$MapN",
          "java.util.concurrent.ConcurrentHashMap",
          "java.util.concurrent.ConcurrentHashMap$KeySetView");

  private JdkKeys() {}

  static boolean hasUnspecifiedOrder(Class<?> type) {
    return UNSPECIFIED_ORDER.contains(type.getName());
  }

  /** Takes apart, for fingerprints only, the helpers that keys often hold. Null for other types. */
  static @Nullable KeyParts helperPartsOf(Object value) {
    if (value instanceof Logger logger) {
      return KeyParts.of("logger", logger.getName());
    } else if (!KeyClass.of(value.getClass()).jdk()) {
      return null;
    } else if (value instanceof AtomicReference<?> reference) {
      return KeyParts.of("reference", reference.get());
    } else if (value instanceof Reference<?> reference) {
      return KeyParts.of("reference", reference.get());
    } else if (value instanceof DateTimeFormatter f) {
      return KeyParts.of(
          "formatter",
          f.toString(),
          f.getLocale(),
          f.getZone(),
          f.getChronology(),
          f.getResolverStyle());
    } else if (value instanceof SimpleDateFormat f) {
      String[] months = f.getDateFormatSymbols().getMonths();
      return KeyParts.of("dates", f.toPattern(), f.getTimeZone(), f.isLenient(), months);
    } else if (value instanceof DecimalFormat f) {
      return KeyParts.of("numbers", f.toLocalizedPattern(), f.getCurrency(), f.getRoundingMode());
    }
    return null;
  }

  /** Returns null if the key is of no type known here. */
  @SuppressWarnings("JavaUtilDate") // Users' keys hold dates.
  static @Nullable KeyParts partsOf(Object key) {
    if (key instanceof Optional<?> optional) {
      return optional.isPresent()
          ? KeyParts.of("optional", optional.get())
          : KeyParts.of("optional");
    } else if (key instanceof Map.Entry<?, ?> entry && !(key instanceof Record)) {
      return KeyParts.of("entry", entry.getKey(), entry.getValue());
    } else if (key instanceof Date date) {
      // Hibernate hands out Timestamps for Date fields, and both must reach one entry.
      int nanos = date instanceof Timestamp timestamp ? timestamp.getNanos() % 1_000_000 : 0;
      return KeyParts.of("date", date.getTime(), nanos);
    } else if (key instanceof Calendar c) {
      return KeyParts.of("calendar", c.getCalendarType(), c.getTimeInMillis(), c.getTimeZone());
    } else if (key instanceof TimeZone zone) {
      return KeyParts.of("timezone", zone.getID(), zone.getRawOffset());
    } else if (key instanceof ZoneId zone) {
      return KeyParts.of("zone", zone.getId());
    } else if (key instanceof Locale locale) {
      return KeyParts.of("locale", locale.toLanguageTag(), locale.toString(), locale.getVariant());
    } else if (key instanceof Class<?> type) {
      return KeyParts.of("class", type.getName());
    } else if (key instanceof Method m) {
      return KeyParts.of("method", m.getDeclaringClass(), m.getName(), m.getParameterTypes());
    } else if (key instanceof Pattern pattern) {
      return KeyParts.of("pattern", pattern.pattern(), pattern.flags());
    } else if (key instanceof Charset charset) {
      return KeyParts.of("charset", charset.name());
    } else if (key instanceof Path || key instanceof File) {
      return KeyParts.of(key instanceof Path ? "path" : "file", key.toString());
    } else if (key instanceof InetAddress address) {
      return KeyParts.of("ip", address.getHostAddress());
    } else if (key instanceof InetSocketAddress s) {
      return KeyParts.of(
          "socket", s.isUnresolved() ? s.getHostString() : s.getAddress(), s.getPort());
    } else if (key instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return KeyParts.of("buffer", (Object) bytes);
    }
    return null;
  }
}
