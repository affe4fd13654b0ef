package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether callers can share one decoded value because none of them can change it.
 *
 * <pre>{@code
 * Immutability.isDeep(new Product(1, List.of("red")));           // true
 * Immutability.isDeep(new Product(1, new ArrayList<>(colours))); // false
 * }</pre>
 */
public final class Immutability {

  private Immutability() {}

  /** Returns true only if nothing that is reachable from the value can be changed. */
  public static boolean isDeep(Object value) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> pending = new ArrayDeque<>();
    Consumer<@Nullable Object> visit =
        part -> {
          // An enum constant is shared whether or not the value is.
          if (part != null && !Scalars.isLeaf(part) && seen.add(part)) {
            pending.push(part);
          }
        };
    visit.accept(value);
    while (!pending.isEmpty()) {
      if (!isShallow(pending.pop(), visit)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether this is an empty container of the kind that a whole JVM shares. */
  static boolean isEmptyConstant(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.isEmpty();
    }
    return ((value instanceof Collection<?> c && c.isEmpty())
            || (value instanceof Map<?, ?> map && map.isEmpty()))
        && BuiltInTypes.isImmutableContainer(value.getClass());
  }

  private static boolean isShallow(Object value, Consumer<@Nullable Object> visit) {
    if (value instanceof Optional<?> optional) {
      optional.ifPresent(visit);
      return true;
    }
    Collection<?> elements = Containers.elementsOf(value);
    if (elements != null && BuiltInTypes.isImmutableContainer(value.getClass())) {
      elements.forEach(visit);
      return true;
    }
    Shape shape = Shape.of(value.getClass());
    if (elements != null
        || value.getClass().isArray()
        || !shape.open()
        || !shape.transients().isEmpty()) {
      return false;
    }
    for (Field field : shape.fields()) {
      if (!Modifier.isFinal(field.getModifiers())) {
        return false;
      }
      visit.accept(Shape.read(field, value));
    }
    return true;
  }
}
