package dev.molt.internal.format;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart an application's own key classes. A {@code toString} may leave a field out or run two
 * together, so it is used only where neither components nor {@code equals} say what the key is.
 */
final class ObjectKeys {
  /** The end of {@code Object.toString()}, but not an e-mail address. */
  private static final Pattern IDENTITY = Pattern.compile("[\\w;$]@[0-9a-f]{4,8}(?![\\w-]|\\.\\w)");

  private static final ClassValue<Layout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          try {
            return layoutOf(type);
          } catch (ReflectiveOperationException e) {
            throw KeyText.unstable(type, "its fields cannot be read");
          }
        }
      };

  /** The fields and the allocator are null where a module keeps some field closed. */
  private record Layout(
      boolean hasToString,
      boolean hasEquals,
      @Nullable List<Field> fields,
      @Nullable Constructor<?> allocator) {}

  private ObjectKeys() {}

  static KeyParts partsOf(Object key) throws ReflectiveOperationException {
    Class<?> type = key.getClass();
    if (type.isHidden() || Proxy.isProxyClass(type)) {
      throw KeyText.unstable(type, "it is a lambda or a proxy");
    }
    Layout layout = LAYOUTS.get(type);
    List<Field> fields = layout.fields();
    if (type.isRecord() && fields != null) {
      return allOf(key, fields);
    }
    if (!layout.hasToString()) {
      throw KeyText.unstable(type, "it has no value-based toString()");
    }
    if (fields != null && layout.allocator() != null) {
      KeyParts compared = comparedByEquals(key, fields, layout.allocator().newInstance());
      if (compared != null) {
        return compared;
      }
    }
    if (!layout.hasEquals() && type.getName().startsWith("java.")) {
      throw KeyText.unstable(type, "it is compared by identity");
    }
    String text = key.toString();
    if (fields != null && !fields.isEmpty() && listsAll(text, fields)) {
      return allOf(key, fields);
    }
    if (text.contains(type.getName() + "@") || IDENTITY.matcher(text).find()) {
      throw KeyText.unstable(type, "its toString() shows an object's identity");
    }
    return KeyParts.of(type.getName(), KeyParts.of("text", text));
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
   */
  private static @Nullable KeyParts comparedByEquals(Object key, List<Field> fields, Object copy)
      throws IllegalAccessException {
    for (Field field : fields) {
      field.set(copy, field.get(key));
    }
    if (!equal(key, copy)) {
      return null;
    }
    List<KeyParts> parts = new ArrayList<>();
    for (Field field : fields) {
      Object value = field.get(copy);
      if (tryToSet(field, Array.get(Array.newInstance(field.getType(), 1), 0), key, copy)) {
        continue;
      }
      // Where equals overlooks case, blanks or trailing zeros, so must the text.
      if (value instanceof String text) {
        String stripped = tryToSet(field, text.strip(), key, copy) ? text.strip() : text;
        tryToSet(field, stripped.toLowerCase(Locale.ROOT), key, copy);
      } else if (value instanceof BigDecimal number) {
        tryToSet(field, number.stripTrailingZeros(), key, copy);
      }
      parts.add(KeyParts.of(field.getName(), field.get(copy)));
    }
    return new KeyParts(key.getClass().getName(), parts, true);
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

  private static Layout layoutOf(Class<?> type) throws ReflectiveOperationException {
    boolean hasToString = type.getMethod("toString").getDeclaringClass() != Object.class;
    boolean hasEquals = type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
    List<Field> fields = new ArrayList<>();
    if (type.isRecord()) {
      for (var component : type.getRecordComponents()) {
        fields.add(type.getDeclaredField(component.getName()));
      }
    } else {
      for (Class<?> c = type; c != null; c = c.getSuperclass()) {
        Arrays.stream(c.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .sorted(Comparator.comparing(Field::getName))
            .forEach(fields::add);
      }
    }
    // The JDK's fields differ between versions, even where --add-opens lets them be read.
    if (type.getName().startsWith("java.") || !fields.stream().allMatch(Field::trySetAccessible)) {
      return new Layout(hasToString, hasEquals, null, null);
    }
    boolean probe = hasEquals && !type.isRecord();
    return new Layout(hasToString, hasEquals, fields, probe ? allocatorOf(type) : null);
  }

  /** Makes instances without running a constructor, by the JDK's hook for serializers. */
  private static Constructor<?> allocatorOf(Class<?> type) throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                Object.class.getConstructor());
  }
}
