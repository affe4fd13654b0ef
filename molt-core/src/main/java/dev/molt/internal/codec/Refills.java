package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Libraries;
import dev.molt.internal.library.Library;
import dev.molt.internal.library.Substitute;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The containers that serialize themselves as one of the JDK's, as Gson's map does, and so would
 * come back as another class. Molt makes an empty one of the right class and refills it.
 */
final class Refills {
  private record Hooks(Constructor<?> constructor, Method writeReplace) {}

  private static final ClassValue<Optional<Hooks>> HOOKS =
      new ClassValue<>() {
        @Override
        protected Optional<Hooks> computeValue(Class<?> type) {
          return Optional.ofNullable(hooksOf(type));
        }
      };

  private Refills() {}

  static boolean applyTo(@Nullable Object value) {
    Hooks hooks = value == null ? null : HOOKS.get(value.getClass()).orElse(null);
    if (hooks == null) {
      return false;
    }
    try {
      Object form = hooks.writeReplace().invoke(value);
      return (form instanceof Map || form instanceof Collection)
          && BuiltInTypes.isJdk(form.getClass());
    } catch (ReflectiveOperationException e) {
      return false; // Serialization will fail in the same way, and report it.
    }
  }

  /** Returns the containers in a value that need a refill, each after those that it holds. */
  static List<Object> within(Object value) {
    List<Object> found = new ArrayList<>();
    collect(value, Collections.newSetFromMap(new IdentityHashMap<>()), found);
    return found;
  }

  /** Returns an empty container of the class, filled from its serial form. */
  @SuppressWarnings("unchecked") // A new container takes any element.
  static Object build(Class<?> type, Object form) throws ReflectiveOperationException {
    Object container = HOOKS.get(type).orElseThrow().constructor().newInstance();
    if (container instanceof Map) {
      ((Map<Object, Object>) container).putAll((Map<?, ?>) form);
    } else {
      ((Collection<Object>) container).addAll((Collection<?>) form);
    }
    return container;
  }

  static boolean canBuild(Class<?> type) {
    return HOOKS.get(type).isPresent();
  }

  /** Returns whether a field only arranges the elements, so that a refill may set it otherwise. */
  static boolean isBookkeeping(Field field) {
    return field.getName().equals("modCount")
        || (field.getType().getEnclosingClass() == field.getDeclaringClass()
            && (Map.Entry.class.isAssignableFrom(field.getType())
                || Collection.class.isAssignableFrom(field.getType())));
  }

  private static void collect(@Nullable Object given, Set<Object> seen, List<Object> found) {
    if (given == null || Scalars.isLeaf(given) || Library.isUnloaded(given) || !seen.add(given)) {
      return;
    }
    Object value = Library.of(given).unwrap(given);
    boolean refilled = applyTo(value);
    for (Object part : partsOf(value, refilled)) {
      collect(part, seen, found);
    }
    if (refilled) {
      found.add(value);
    }
  }

  private static List<?> partsOf(Object value, boolean refilled) {
    Class<?> type = Library.of(value).beanClassOf(value);
    if (NonData.refuses(type)) {
      return List.of();
    }
    Substitute substitute = Substitutes.of(type);
    if (substitute != null) {
      return substitute.parts(value);
    }
    List<@Nullable Object> parts = new ArrayList<>();
    Optional.ofNullable(Containers.elementsOf(value)).ifPresent(parts::addAll);
    if (!refilled && !Libraries.of(type).isLazy()) {
      Shape.of(type).fields().forEach(field -> parts.add(Shape.read(field, value)));
    }
    return parts;
  }

  private static @Nullable Hooks hooksOf(Class<?> type) {
    if (!(Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type))
        || !Shape.of(type).hooked()
        || NonData.refuses(type)) {
      return null;
    }
    Constructor<?> constructor =
        Arrays.stream(type.getDeclaredConstructors())
            .filter(c -> c.getParameterCount() == 0 && c.trySetAccessible())
            .findAny()
            .orElse(null);
    for (Class<?> c = type; constructor != null && !BuiltInTypes.isJdk(c); c = c.getSuperclass()) {
      for (Method method : c.getDeclaredMethods()) {
        if (method.getName().equals("writeReplace")
            && method.getParameterCount() == 0
            && method.trySetAccessible()) {
          return new Hooks(constructor, method);
        }
      }
    }
    return null;
  }
}
