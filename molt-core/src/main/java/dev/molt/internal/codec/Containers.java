package dev.molt.internal.codec;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    add(all, immutable, "List12 ListN", (type, parts) -> List.copyOf(parts));
    add(all, immutable, "SubList", (type, parts) -> parts.stream().toList());
    add(all, immutable, "Set12 SetN", (type, parts) -> Set.of(parts.toArray()));
    add(all, immutable, "Map1 MapN", (type, parts) -> Map.copyOf(map(parts)));

    String collections = "java.util.Collections$";
    add(all, collections, "EmptyList", (type, parts) -> Collections.emptyList());
    add(all, collections, "EmptySet", (type, parts) -> Collections.emptySet());
    add(all, collections, "EmptyMap", (type, parts) -> Collections.emptyMap());
    add(
        all,
        collections,
        "SingletonList",
        (type, parts) -> Collections.singletonList(parts.get(0)));
    add(all, collections, "SingletonSet", (type, parts) -> Collections.singleton(parts.get(0)));
    add(
        all,
        collections,
        "SingletonMap",
        (type, parts) -> {
          Map.Entry<?, ?> only = map(parts).entrySet().iterator().next();
          return Collections.singletonMap(only.getKey(), only.getValue());
        });
    // No wrapped set or map is here: it may hide a comparator, which only the JDK's format keeps.
    add(
        all,
        collections,
        "UnmodifiableRandomAccessList",
        (type, parts) -> Collections.unmodifiableList(new ArrayList<>(parts)));
    add(all, "java.util.", "Arrays$ArrayList", (type, parts) -> Arrays.asList(parts.toArray()));

    add(
        all,
        "java.util.",
        "ArrayList$SubList AbstractList$SubList AbstractList$RandomAccessSubList HashMap$Values"
            + " LinkedHashMap$LinkedValues TreeMap$Values EnumMap$Values"
            + " concurrent.ConcurrentHashMap$ValuesView concurrent.CopyOnWriteArrayList$COWSubList",
        (type, parts) -> new ArrayList<>(parts));
    add(
        all,
        "java.util.",
        "HashMap$KeySet LinkedHashMap$LinkedKeySet EnumMap$KeySet",
        (type, parts) -> new LinkedHashSet<>(parts));

    add(all, "kotlin.collections.", "EmptyList EmptySet EmptyMap", Containers::kotlinConstant);
    add(
        all,
        "kotlin.collections.builders.",
        "ListBuilder SetBuilder MapBuilder",
        Containers::kotlinBuilder);
    return Map.copyOf(all);
  }

  private static Object kotlinConstant(Class<?> type, List<?> parts)
      throws ReflectiveOperationException {
    Field instance = type.getField("INSTANCE");
    instance.setAccessible(true);
    return instance.get(null);
  }

  /** Kotlin's own serial form allocates whatever size its bytes claim. */
  private static Object kotlinBuilder(Class<?> type, List<?> parts)
      throws ReflectiveOperationException {
    Object builder = type.getConstructor().newInstance();
    if (builder instanceof Map) {
      Reflection.call(builder, "putAll", Map.class, map(parts));
    } else {
      Reflection.call(builder, "addAll", Collection.class, parts);
    }
    return Reflection.call(builder, "build");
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
