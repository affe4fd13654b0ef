package dev.molt.internal.library;

import static dev.molt.internal.library.Reflection.call;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Kotlin's collections. Their own serial forms allocate whatever size their bytes claim. */
final class Kotlin implements Library {
  private static final String COLLECTIONS = "kotlin.collections.";

  @Override
  public boolean owns(Class<?> type) {
    return type.getName().startsWith(COLLECTIONS + "builders.Serialized");
  }

  @Override
  public Object serialFormOf(Object value) {
    return Reflection.resolve(value);
  }

  @Override
  public Map<String, Substitute.Builder> containers() {
    Map<String, Substitute.Builder> all = new HashMap<>();
    for (String kind : List.of("List", "Set", "Map")) {
      all.put(COLLECTIONS + "Empty" + kind, Kotlin::constant);
      all.put(COLLECTIONS + "builders." + kind + "Builder", Kotlin::built);
    }
    return all;
  }

  private static Object constant(Class<?> type, List<?> parts) throws ReflectiveOperationException {
    Field instance = type.getField("INSTANCE");
    instance.setAccessible(true);
    return instance.get(null);
  }

  private static Object built(Class<?> type, List<?> parts) throws ReflectiveOperationException {
    Object builder = type.getConstructor().newInstance();
    if (builder instanceof Map) {
      call(builder, "putAll", Map.class, parts.get(0));
    } else {
      call(builder, "addAll", Collection.class, parts);
    }
    return call(builder, "build");
  }
}
