package dev.molt.internal.format;

import dev.molt.internal.library.KeyParts;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart an application's own key classes. A {@code toString} may leave a field out or run two
 * together, so it is used only where neither components nor {@code equals} say what the key is.
 */
final class ObjectKeys {
  /** The end of {@code Object.toString()}, but not an e-mail address. */
  private static final Pattern IDENTITY = Pattern.compile("[\\w;$]@[0-9a-f]{4,8}(?![\\w-]|\\.\\w)");

  private ObjectKeys() {}

  static KeyParts partsOf(Object key) throws ReflectiveOperationException {
    Class<?> type = key.getClass();
    if (type.isHidden() || Proxy.isProxyClass(type)) {
      throw KeyText.unstable(type, "it is a lambda or a proxy");
    }
    KeyClass kind = KeyClass.of(type);
    List<Field> fields = kind.fields();
    if (type.isRecord() && fields != null) {
      return allOf(key, fields);
    }
    if (!kind.hasToString()) {
      throw KeyText.unstable(type, "it has no value-based toString()");
    }
    Map<Field, @Nullable Object> compared = comparedByEquals(key, kind);
    if (compared != null) {
      List<KeyParts> parts = new ArrayList<>();
      compared.forEach((field, value) -> parts.add(KeyParts.of(field.getName(), value)));
      return new KeyParts(type.getName(), parts, true);
    }
    if (!kind.hasEquals() && type.getName().startsWith("java.")) {
      throw KeyText.unstable(type, "it is compared by identity");
    }
    String text = key.toString();
    if (fields != null && !fields.isEmpty() && listsAll(text, fields)) {
      return allOf(key, fields);
    }
    return printed(type, text);
  }

  /** Returns a key as its class name and the result of its {@code toString}. */
  static KeyParts printed(Class<?> type, String text) {
    if (showsIdentity(type, text)) {
      throw KeyText.unstable(type, "its toString() shows an object's identity");
    }
    return KeyParts.of(type.getName(), KeyParts.of("text", text));
  }

  static boolean showsIdentity(Class<?> type, String text) {
    return text.indexOf('@') >= 0
        && (text.contains(type.getName() + "@") || IDENTITY.matcher(text).find());
  }

  /** A generated {@code toString} says what the fields say, but without escaping. */
  private static boolean listsAll(String text, List<Field> fields) {
    return fields.stream().allMatch(field -> text.contains(field.getName() + "="));
  }

  private static KeyParts allOf(Object key, List<Field> fields) throws IllegalAccessException {
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : fields) {
      values.add(field.get(key));
    }
    return new KeyParts(key.getClass().getName(), values, true);
  }

  /**
   * Finds the fields that {@code equals} looks at, by blanking those of a copy one at a time. What
   * is left still equals the key, so keys with the same parts are equal; and a cached hash or an
   * entity's other columns cannot give equal keys different texts, which would lose an evict.
   *
   * @return those fields with their values, or null if {@code equals} accepts no copy
   */
  static @Nullable Map<Field, @Nullable Object> comparedByEquals(Object key, KeyClass kind)
      throws ReflectiveOperationException {
    List<Field> fields = kind.fields();
    Object copy = kind.hasEquals() ? copyOf(key, kind) : null;
    if (fields == null || copy == null || !equal(key, copy)) {
      return null;
    }
    Map<Field, @Nullable Object> compared = new LinkedHashMap<>();
    for (Field field : fields) {
      Object value = field.get(copy);
      if (tryToSet(field, blank(field), key, copy)) {
        continue;
      }
      // Where equals overlooks case, blanks or trailing zeros, so must the text.
      if (value instanceof String text) {
        String stripped = tryToSet(field, text.strip(), key, copy) ? text.strip() : text;
        tryToSet(field, stripped.toLowerCase(Locale.ROOT), key, copy);
      } else if (value instanceof BigDecimal number) {
        tryToSet(field, number.stripTrailingZeros(), key, copy);
      }
      compared.put(field, field.get(copy));
    }
    return compared;
  }

  /**
   * Finds the fields that only keep the result of {@code hashCode}: blanked in a copy, they come
   * back. They say nothing of their own, and an enum's hash is another in every JVM.
   */
  static List<Field> keptHashes(Object key, KeyClass kind) throws ReflectiveOperationException {
    if (kind.hashFields().isEmpty()) {
      return List.of();
    }
    Integer hash = key.hashCode();
    List<Field> kept = new ArrayList<>();
    for (Field field : kind.hashFields()) {
      Object copy = hash != 0 && hash.equals(field.get(key)) ? copyOf(key, kind) : null;
      if (copy != null) {
        field.set(copy, blank(field));
        if (hashesTo(hash, copy) && hash.equals(field.get(copy))) {
          kept.add(field);
        }
      }
    }
    return kept;
  }

  private static boolean hashesTo(int hash, Object copy) {
    try {
      return copy.hashCode() == hash;
    } catch (RuntimeException e) {
      return false; // It needed the blanked field.
    }
  }

  private static @Nullable Object copyOf(Object key, KeyClass kind)
      throws ReflectiveOperationException {
    List<Field> fields = kind.fields();
    Constructor<?> allocator = kind.constructor();
    if (fields == null || allocator == null || key instanceof Record) {
      return null;
    }
    Object copy = allocator.newInstance();
    for (Field field : fields) {
      field.set(copy, field.get(key));
    }
    return copy;
  }

  private static @Nullable Object blank(Field field) {
    return field.getType().isPrimitive()
        ? Array.get(Array.newInstance(field.getType(), 1), 0)
        : null;
  }

  /** Changes a field of the copy, but only if the copy then still equals the key. */
  private static boolean tryToSet(Field field, @Nullable Object value, Object key, Object copy)
      throws IllegalAccessException {
    Object before = field.get(copy);
    field.set(copy, value);
    if (equal(key, copy)) {
      return true;
    }
    field.set(copy, before);
    return false;
  }

  private static boolean equal(Object key, Object copy) {
    try {
      return key.equals(copy);
    } catch (RuntimeException e) {
      return false; // It needed the blanked field.
    }
  }
}
