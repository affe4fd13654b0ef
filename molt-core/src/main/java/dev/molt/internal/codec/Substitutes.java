package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Libraries;
import dev.molt.internal.library.Substitute;
import dev.molt.spi.UncacheableException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The types that neither Fory nor the JDK stores both exactly and safely, and how Molt does. */
final class Substitutes {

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
    Substitute ofLibrary = Libraries.of(type).substituteOf(type);
    return ofLibrary != null ? ofLibrary : singleton(type);
  }

  private static <T> Function<Object, List<?>> split(Class<T> type, Function<T, List<?>> parts) {
    return value -> parts.apply(type.cast(value));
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
        || BuiltInTypes.isJdk(type)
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
}
