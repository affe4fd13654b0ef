package dev.molt.internal.format;

import java.io.File;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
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
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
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
 * Takes apart the JDK and Spring types whose {@code toString} drops something, or depends on the
 * version or the time zone. Spring's are known by name, as the core does not depend on Spring.
 */
final class LibraryKeys {
  private static final String SPRING_DATA = "org.springframework.data.domain.";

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

  /** Packages whose collections have fields only to hold their elements. */
  private static final List<String> PLAIN_PACKAGES =
      List.of(
          "com.google.common.collect.",
          "com.google.protobuf.",
          "kotlin.collections.",
          "org.hibernate.collection.",
          "org.springframework.util.");

  private static final ClassValue<Map<String, Method>> GETTERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          Map<String, Method> getters = new HashMap<>();
          for (Method method : type.getMethods()) {
            if (method.getParameterCount() == 0 && method.trySetAccessible()) {
              getters.putIfAbsent(method.getName(), method);
            }
          }
          return Map.copyOf(getters);
        }
      };

  private LibraryKeys() {}

  static boolean hasUnspecifiedOrder(Class<?> type) {
    return UNSPECIFIED_ORDER.contains(type.getName());
  }

  /** Whether a key that has known parts can have no state besides them. */
  static boolean isOnlyItsParts(Object key) {
    String name = key.getClass().getName();
    if (key instanceof KeyParts
        || key instanceof Enum
        || key.getClass().isArray()
        || name.startsWith("java.")) {
      return true;
    }
    if (name.startsWith("org.springframework.")
        && !(key instanceof Collection || key instanceof Map)) {
      return true; // It is one of those known by name.
    }
    return PLAIN_PACKAGES.stream().anyMatch(name::startsWith);
  }

  /** Returns what a Hibernate association would load, or null if this is not an unloaded one. */
  static @Nullable KeyParts unloaded(Object value) throws ReflectiveOperationException {
    String name = value.getClass().getName();
    if (name.startsWith("org.hibernate.collection.")
        && GETTERS.get(value.getClass()).containsKey("wasInitialized")
        && !(Boolean) call(value, "wasInitialized")) {
      return KeyParts.of("unloaded", call(value, "getRole"), call(value, "getKey"));
    }
    if (name.contains("$HibernateProxy")) {
      Object lazy = call(value, "getHibernateLazyInitializer");
      if ((Boolean) call(lazy, "isUninitialized")) {
        return KeyParts.of(
            "unloaded", call(lazy, "getEntityName"), call(lazy, "getInternalIdentifier"));
      }
    }
    return null;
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

  /** Returns the entity behind a Hibernate proxy, so that both are one key. */
  static Object withoutProxy(Object key) throws ReflectiveOperationException {
    if (key instanceof String || !key.getClass().getName().contains("$HibernateProxy")) {
      return key;
    }
    return call(call(key, "getHibernateLazyInitializer"), "getImplementation");
  }

  /** Returns null if the key is of no type known here. */
  static @Nullable KeyParts partsOf(Object key) throws ReflectiveOperationException {
    return key.getClass().getName().startsWith("org.springframework.") ? spring(key) : jdk(key);
  }

  @SuppressWarnings("JavaUtilDate") // Users' keys hold dates.
  private static @Nullable KeyParts jdk(Object key) {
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

  private static @Nullable KeyParts spring(Object key) throws ReflectiveOperationException {
    return switch (key.getClass().getName()) {
      case "org.springframework.cache.interceptor.SimpleKey" -> {
        for (Field field : KeyClass.of(key.getClass()).openFields()) {
          if (field.getName().equals("params")) {
            yield KeyParts.of("args", (Object[]) field.get(key));
          }
        }
        throw new NoSuchFieldException("params");
      }
      case SPRING_DATA + "PageRequest", "org.springframework.data.querydsl.QPageRequest" ->
          KeyParts.of(
              "page", call(key, "getPageNumber"), call(key, "getPageSize"), call(key, "getSort"));
      case SPRING_DATA + "Unpaged" -> KeyParts.of("unpaged", call(key, "getSort"));
      case SPRING_DATA + "Limit$Limited" -> KeyParts.of("limit", call(key, "max"));
      case SPRING_DATA + "Limit$Unlimited" -> KeyParts.of("limit");
      case SPRING_DATA + "Sort",
          SPRING_DATA + "Sort$TypedSort",
          "org.springframework.data.jpa.domain.JpaSort",
          "org.springframework.data.querydsl.QSort" -> {
        List<Object> orders = new ArrayList<>();
        ((Iterable<?>) key).forEach(orders::add);
        yield new KeyParts("sort", orders, true);
      }
      case SPRING_DATA + "Sort$Order", "org.springframework.data.jpa.domain.JpaSort$JpaOrder" ->
          KeyParts.of(
              "order",
              call(key, "getProperty"),
              ((Enum<?>) call(key, "getDirection")).name(),
              call(key, "isIgnoreCase"),
              ((Enum<?>) call(key, "getNullHandling")).name());
      default -> null;
    };
  }

  private static Object call(Object target, String name) throws ReflectiveOperationException {
    Method method = GETTERS.get(target.getClass()).get(name);
    if (method == null) {
      throw new NoSuchMethodException(name);
    }
    return method.invoke(target);
  }
}
