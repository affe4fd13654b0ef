package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The mutable JDK classes of which a shallow copy can be made that behaves as the original. */
final class Clones {
  private static final Map<Class<?>, UnaryOperator<Object>> BY_CLASS = byClass();

  private Clones() {}

  static boolean has(Class<?> type) {
    return BY_CLASS.containsKey(type)
        || EnumSet.class.isAssignableFrom(type)
        || (Date.class.isAssignableFrom(type) && BuiltInTypes.isJdk(type));
  }

  @SuppressWarnings("JavaUtilDate") // Users' values hold dates.
  static UnaryOperator<Object> of(Class<?> type) {
    return BY_CLASS.getOrDefault(
        type, value -> value instanceof Date date ? date.clone() : ((EnumSet<?>) value).clone());
  }

  /** Returns an empty collection or map with the same comparator or order of access. */
  static Object emptyLike(Object container) {
    Object empty = of(container.getClass()).apply(container);
    if (empty instanceof Map<?, ?> map) {
      map.clear();
    } else {
      ((Collection<?>) empty).clear();
    }
    return empty;
  }

  /** Adds elements to a collection, or keys and then their values to a map. */
  @SuppressWarnings("unchecked") // They are copies of what such a container held.
  static Object fill(Object container, @Nullable Object[] parts) {
    if (container instanceof Map) {
      int size = parts.length / 2;
      for (int i = 0; i < size; i++) {
        ((Map<@Nullable Object, @Nullable Object>) container).put(parts[i], parts[size + i]);
      }
    } else {
      ((Collection<@Nullable Object>) container).addAll(Arrays.asList(parts));
    }
    return container;
  }

  private static Map<Class<?>, UnaryOperator<Object>> byClass() {
    Map<Class<?>, UnaryOperator<Object>> all = new HashMap<>();
    all.put(Object.class, lock -> new Object());
    all.put(ArrayList.class, list -> ((ArrayList<?>) list).clone());
    all.put(LinkedList.class, list -> ((LinkedList<?>) list).clone());
    all.put(ArrayDeque.class, queue -> ((ArrayDeque<?>) queue).clone());
    all.put(HashSet.class, set -> ((HashSet<?>) set).clone());
    all.put(LinkedHashSet.class, set -> ((LinkedHashSet<?>) set).clone());
    all.put(TreeSet.class, set -> ((TreeSet<?>) set).clone());
    all.put(HashMap.class, map -> ((HashMap<?, ?>) map).clone());
    all.put(LinkedHashMap.class, map -> ((LinkedHashMap<?, ?>) map).clone());
    all.put(TreeMap.class, map -> ((TreeMap<?, ?>) map).clone());
    all.put(EnumMap.class, map -> ((EnumMap<?, ?>) map).clone());
    all.put(ConcurrentHashMap.class, map -> new ConcurrentHashMap<>((Map<?, ?>) map));
    return Map.copyOf(all);
  }
}
