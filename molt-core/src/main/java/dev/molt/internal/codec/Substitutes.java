package dev.molt.internal.codec;

import dev.molt.spi.UncacheableException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The types that neither Fory nor the JDK stores both exactly and safely, and how Molt does. */
final class Substitutes {
  private static final String BYTE_STRING = "com.google.protobuf.ByteString";

  private static final ClassValue<Optional<Substitute>> BY_TYPE =
      new ClassValue<>() {
        @Override
        protected Optional<Substitute> computeValue(Class<?> type) {
          return Optional.ofNullable(find(type));
        }
      };

  private Substitutes() {}

  static @Nullable Substitute of(Class<?> type) {
    return BY_TYPE.get(type).orElse(null);
  }

  private static @Nullable Substitute find(Class<?> type) {
    return switch (type.getName()) {
      // Fory drops the offset, which picks the pass of autumn's repeated hour.
      case "java.time.ZonedDateTime" ->
          new Substitute(
              split(
                  ZonedDateTime.class,
                  t -> List.of(t.toLocalDateTime(), t.getOffset(), t.getZone().getId())),
              (c, p) ->
                  ZonedDateTime.ofStrict(
                      (LocalDateTime) p.get(0),
                      (ZoneOffset) p.get(1),
                      ZoneId.of((String) p.get(2))));
      // Fory drops the script and the extensions.
      case "java.util.Locale" ->
          new Substitute(
              split(Locale.class, locale -> List.of(locale.toLanguageTag())),
              (c, p) -> Locale.forLanguageTag((String) p.get(0)));
      case "java.util.Optional" ->
          new Substitute(
              value -> ((Optional<?>) value).stream().toList(),
              (c, p) -> p.isEmpty() ? Optional.empty() : Optional.of(p.get(0)));
      case "java.util.OptionalInt" ->
          new Substitute(
              split(OptionalInt.class, o -> o.stream().boxed().toList()),
              (c, p) -> p.isEmpty() ? OptionalInt.empty() : OptionalInt.of((Integer) p.get(0)));
      case "java.util.OptionalLong" ->
          new Substitute(
              split(OptionalLong.class, o -> o.stream().boxed().toList()),
              (c, p) -> p.isEmpty() ? OptionalLong.empty() : OptionalLong.of((Long) p.get(0)));
      case "java.util.OptionalDouble" ->
          new Substitute(
              split(OptionalDouble.class, o -> o.stream().boxed().toList()),
              (c, p) ->
                  p.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of((Double) p.get(0)));
      case "java.util.KeyValueHolder" ->
          new Substitute(
              split(Map.Entry.class, entry -> List.of(entry.getKey(), entry.getValue())),
              (c, p) -> Map.entry(p.get(0), p.get(1)));
      case "org.springframework.http.ResponseEntity" ->
          new Substitute(Substitutes::responseParts, Substitutes::response);
      case "org.springframework.data.domain.Unpaged" ->
          new Substitute(value -> List.of(Reflection.call(value, "getSort")), Substitutes::unpaged);
      case "sun.nio.fs.UnixPath", "sun.nio.fs.WindowsPath" ->
          new Substitute(path -> List.of(path.toString()), (c, p) -> Path.of((String) p.get(0)));
      default -> byKind(type);
    };
  }

  private static @Nullable Substitute byKind(Class<?> type) {
    if (Charset.class.isAssignableFrom(type)) {
      return new Substitute(
          split(Charset.class, charset -> List.of(charset.name())),
          (c, p) -> Charset.forName((String) p.get(0)));
    }
    if (Reflection.isA(type, BYTE_STRING)) {
      return new Substitute(
          bytes -> List.of(Reflection.call(bytes, "toByteArray")),
          (c, p) ->
              Class.forName(BYTE_STRING, false, c.getClassLoader())
                  .getMethod("copyFrom", byte[].class)
                  .invoke(null, p.get(0)));
    }
    return isProtobufMessage(type) ? protobuf() : singleton(type);
  }

  private static <T> Function<Object, List<?>> split(Class<T> type, Function<T, List<?>> parts) {
    return value -> parts.apply(type.cast(value));
  }

  static boolean isProtobufMessage(Class<?> type) {
    return Reflection.isA(type, "com.google.protobuf.MessageLite");
  }

  /** Protobuf's own serial form initialises whichever class its bytes name. */
  private static Substitute protobuf() {
    return new Substitute(
        message -> List.of(Reflection.call(message, "toByteArray")),
        (type, parts) -> type.getMethod("parseFrom", byte[].class).invoke(null, parts.get(0)));
  }

  /** A Kotlin {@code object} or its like is compared by identity, so a copy would not do. */
  private static @Nullable Substitute singleton(Class<?> type) {
    Field instance =
        Arrays.stream(type.getDeclaredFields())
            .filter(f -> f.getName().equals("INSTANCE") && f.getType() == type)
            .filter(f -> Modifier.isStatic(f.getModifiers()) && Modifier.isFinal(f.getModifiers()))
            .findAny()
            .orElse(null);
    if (instance == null
        || type.isEnum()
        || Shape.isJdk(type)
        || !Arrays.stream(type.getDeclaredConstructors())
            .allMatch(
                c ->
                    c.isSynthetic()
                        || (Modifier.isPrivate(c.getModifiers()) && c.getParameterCount() == 0))
        || !instance.trySetAccessible()) {
      return null;
    }
    return new Substitute(
        value -> {
          if (value != Shape.read(instance, value)) {
            throw new UncacheableException(
                type.getName()
                    + " looks like a singleton but has a second instance. Make it a record.");
          }
          return List.of();
        },
        (c, parts) -> instance.get(null));
  }

  /** Uses only what is the same in Spring 6 and 7: the body, the status, then names and values. */
  private static List<?> responseParts(Object response) {
    List<Object> parts = new ArrayList<>();
    parts.add(Reflection.call(response, "getBody"));
    parts.add(Reflection.call(Reflection.call(response, "getStatusCode"), "value"));
    BiConsumer<String, List<String>> add =
        (name, values) -> {
          parts.add(name);
          parts.add(new ArrayList<>(values));
        };
    Reflection.call(Reflection.call(response, "getHeaders"), "forEach", BiConsumer.class, add);
    return parts;
  }

  private static Object response(Class<?> type, List<?> parts) throws ReflectiveOperationException {
    Class<?> headersType = type.getMethod("getHeaders").getReturnType();
    Object headers = headersType.getConstructor().newInstance();
    for (int i = 2; i < parts.size(); i += 2) {
      headersType
          .getMethod("addAll", String.class, List.class)
          .invoke(headers, parts.get(i), parts.get(i + 1));
    }
    Object builder = type.getMethod("status", int.class).invoke(null, parts.get(1));
    Reflection.call(builder, "headers", headersType, headers);
    return Reflection.call(builder, "body", Object.class, parts.get(0));
  }

  /** Goes through the factory, which gives the shared instance for an unsorted request. */
  private static Object unpaged(Class<?> type, List<?> parts) throws ReflectiveOperationException {
    Class<?> pageable =
        Class.forName(type.getPackageName() + ".Pageable", false, type.getClassLoader());
    Class<?> sort = pageable.getMethod("getSort").getReturnType();
    return pageable.getMethod("unpaged", sort).invoke(null, parts.get(0));
  }
}
