package dev.molt.internal.codec;

import dev.molt.internal.library.BuiltInTypes;
import dev.molt.internal.library.Libraries;
import dev.molt.internal.library.Substitute;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The collections that are stored as their elements and rebuilt by their public factory, so that
 * they behave as before. A view comes back as a collection of its own, without what lay behind it.
 */
final class Containers {
  /** A collection is built from its elements, a map from a list that holds one other map. */
  private static final Map<String, Substitute.Builder> BUILDERS = builders();

  private Containers() {}

  static boolean isKnown(String className) {
    return BUILDERS.containsKey(className);
  }

  /** Returns the way to store a container in a format that has no notion of collections. */
  static @Nullable Substitute substituteOf(Class<?> type) {
    Substitute.Builder builder = BUILDERS.get(type.getName());
    return builder == null ? null : new Substitute(Containers::contents, builder);
  }

  /** Returns the elements of a collection or an array of objects, or a map's keys and values. */
  static @Nullable Collection<?> elementsOf(Object value) {
    if (value instanceof Map<?, ?> map) {
      return Stream.concat(map.keySet().stream(), map.values().stream()).toList();
    }
    if (value instanceof Object[] array) {
      return Arrays.asList(array);
    }
    return value instanceof Collection<?> elements ? elements : null;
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

  static @Nullable Comparator<?> comparatorOf(Object container) {
    if (container instanceof SortedSet<?> set) {
      return set.comparator();
    }
    return container instanceof SortedMap<?, ?> map ? map.comparator() : null;
  }

  /** Tells {@code Stream.toList()} from {@code List.of}, whose {@code contains(null)} throws. */
  @SuppressWarnings("ReferenceEquality") // copyOf returns its argument only for List.of's kind.
  static boolean isFromStream(Collection<?> collection) {
    if (!collection.getClass().getName().equals("java.util.ImmutableCollections$ListN")) {
      return false;
    }
    for (Object element : collection) {
      if (element == null) {
        return true;
      }
    }
    return List.copyOf(collection) != collection;
  }

  private static List<?> contents(Object container) {
    return container instanceof Map<?, ?> map
        ? List.of(new LinkedHashMap<>(map))
        : new ArrayList<>((Collection<?>) container);
  }

  private static Map<String, Substitute.Builder> builders() {
    Map<String, Substitute.Builder> all = new LinkedHashMap<>();
    String immutable = "java.util.ImmutableCollections$";
    add(all, immutable, "List12 ListN", (c, parts) -> List.copyOf(parts));
    add(all, immutable, "SubList", (c, parts) -> parts.stream().toList());
    add(all, immutable, "Set12 SetN", (c, parts) -> Set.of(parts.toArray()));
    add(all, immutable, "Map1 MapN", (c, parts) -> Map.copyOf(map(parts)));

    String collections = "java.util.Collections$";
    add(all, collections, "EmptyList", (c, parts) -> Collections.emptyList());
    add(all, collections, "EmptySet", (c, parts) -> Collections.emptySet());
    add(all, collections, "EmptyMap", (c, parts) -> Collections.emptyMap());
    add(all, collections, "SingletonList", (c, parts) -> Collections.singletonList(parts.get(0)));
    add(all, collections, "SingletonSet", (c, parts) -> Collections.singleton(parts.get(0)));
    add(all, collections, "SingletonMap", (c, parts) -> singleton(map(parts)));
    // No wrapped set or map is here: it may hide a comparator, which only the JDK's format keeps.
    add(
        all,
        collections,
        "UnmodifiableRandomAccessList",
        (c, parts) -> Collections.unmodifiableList(new ArrayList<>(parts)));
    add(all, "java.util.", "Arrays$ArrayList", (c, parts) -> Arrays.asList(parts.toArray()));

    add(
        all,
        "java.util.",
        "ArrayList$SubList AbstractList$SubList AbstractList$RandomAccessSubList HashMap$Values"
            + " LinkedHashMap$LinkedValues TreeMap$Values EnumMap$Values"
            + " concurrent.ConcurrentHashMap$ValuesView concurrent.CopyOnWriteArrayList$COWSubList",
        (c, parts) -> new ArrayList<>(parts));
    add(
        all,
        "java.util.",
        "HashMap$KeySet LinkedHashMap$LinkedKeySet EnumMap$KeySet",
        (c, parts) -> new LinkedHashSet<>(parts));

    Libraries.ALL.forEach(library -> all.putAll(library.containers()));
    return Map.copyOf(all);
  }

  private static Object singleton(Map<?, ?> map) {
    Map.Entry<?, ?> only = map.entrySet().iterator().next();
    return Collections.singletonMap(only.getKey(), only.getValue());
  }

  private static Map<?, ?> map(List<?> parts) {
    return (Map<?, ?>) parts.get(0);
  }

  private static void add(
      Map<String, Substitute.Builder> all,
      String prefix,
      String names,
      Substitute.Builder builder) {
    Arrays.stream(names.split(" ", -1)).forEach(name -> all.put(prefix + name, builder));
  }
}
