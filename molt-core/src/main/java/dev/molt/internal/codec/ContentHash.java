package dev.molt.internal.codec;

import dev.molt.internal.library.Library;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Hashes the data near the top of a value, so that the elements of two sets can be paired without
 * trying every pair. It calls no {@code hashCode} of the application, which may run SQL.
 */
final class ContentHash {
  private static final int DEPTH = 5;

  /** Or each of a parent's children would hash all the others. */
  private static final int MAX_ELEMENTS = 8;

  private ContentHash() {}

  static int of(@Nullable Object value) {
    return hash(value, DEPTH);
  }

  private static int hash(@Nullable Object given, int depth) {
    if (given == null || Scalars.isLeaf(given)) {
      return Objects.hashCode(given);
    }
    if (depth == 0 || Library.isUnloaded(given)) {
      return 0;
    }
    Object value = Library.of(given).unwrap(given);
    if (Library.of(value).isLazy()) {
      return 0; // Its counterpart may not be loaded.
    } else if (value instanceof Date date) {
      return Long.hashCode(Comparison.millis(date));
    } else if (value instanceof Optional<?> optional) {
      return hash(optional.orElse(null), depth - 1);
    } else if (value instanceof Collection<?> collection) {
      return inAnyOrder(collection, depth);
    } else if (value instanceof Map<?, ?> map) {
      return 31 * inAnyOrder(map.keySet(), depth) + inAnyOrder(map.values(), depth);
    } else if (value instanceof Object[] array) {
      return inAnyOrder(Arrays.asList(array), depth);
    } else if (value.getClass().isArray()) {
      return Arrays.deepHashCode(new Object[] {value});
    }
    if (Library.of(value).hasOpaqueFields(value.getClass())
        && Shape.of(value.getClass()).hasEquals()) {
      return value.hashCode();
    }
    int hash = 0;
    for (Field field : Shape.of(value.getClass()).fields()) {
      hash = 31 * hash + (Comparison.isMemo(field) ? 0 : hash(Shape.read(field, value), depth - 1));
    }
    return hash;
  }

  private static int inAnyOrder(Collection<?> elements, int depth) {
    int hash = elements.size();
    if (hash <= MAX_ELEMENTS) {
      for (Object element : elements) {
        hash += Integer.rotateLeft(hash(element, depth - 1) * 0x9e3779b9, 13) * 0x85ebca6b;
      }
    }
    return hash;
  }
}
