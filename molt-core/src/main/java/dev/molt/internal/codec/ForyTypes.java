package dev.molt.internal.codec;

import dev.molt.internal.library.Libraries;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The types that Fory may write and read: those that tests show it keeps exactly. */
final class ForyTypes {
  private static final Set<String> JDK =
      Set.of(
          "java.util.ArrayList",
          "java.util.LinkedList",
          "java.util.ArrayDeque",
          "java.util.HashSet",
          "java.util.LinkedHashSet",
          "java.util.TreeSet",
          "java.util.RegularEnumSet",
          "java.util.JumboEnumSet",
          "java.util.HashMap",
          "java.util.LinkedHashMap",
          "java.util.TreeMap",
          "java.util.concurrent.ConcurrentHashMap",
          "java.util.Date",
          "java.sql.Date",
          "java.sql.Time",
          "java.sql.Timestamp");

  private static final ClassValue<Boolean> KEPT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Scalars.contains(type)
              || type.isArray()
              || Enum.class.isAssignableFrom(type)
              || JDK.contains(type.getName())
              || Containers.isKnown(type.getName())
              || (!NonData.refuses(type) && (Substitutes.of(type) != null || isPlain(type)));
        }
      };

  private ForyTypes() {}

  static boolean keepsType(Class<?> type) {
    return KEPT.get(type);
  }

  static boolean keeps(Object value) {
    return keepsType(value.getClass())
        && !(value instanceof LinkedHashMap<?, ?> map && isInAccessOrder(map));
  }

  private static boolean isPlain(Class<?> type) {
    Shape shape = Shape.of(type);
    return shape.open()
        && !shape.hooked()
        && !Collection.class.isAssignableFrom(type)
        && !Map.class.isAssignableFrom(type)
        && !AutoCloseable.class.isAssignableFrom(type) // NonData must see each instance.
        && !Libraries.of(type).isLazy()
        && shape.fields().stream().noneMatch(Field::isSynthetic);
  }

  /** The map does not tell, and Fory would bring it back in insertion order. */
  @SuppressWarnings("NonApiType") // Only this class has an access order.
  private static boolean isInAccessOrder(LinkedHashMap<?, ?> map) {
    @SuppressWarnings("unchecked") // The clone is emptied first.
    Map<Integer, Integer> probe = (Map<Integer, Integer>) map.clone();
    probe.clear();
    probe.put(0, 0);
    probe.put(1, 1);
    probe.put(0, 0);
    return probe.keySet().iterator().next() == 1;
  }
}
