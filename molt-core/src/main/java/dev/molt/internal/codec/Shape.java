package dev.molt.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.internal.library.BuiltInTypes;
import java.io.Externalizable;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What reflection says about a class, worked out once and without initialising it.
 *
 * @param fields the readable fields that are neither static nor transient, inherited ones included
 * @param transients the readable transient fields
 * @param open whether those two lists hold all of an instance's state
 * @param hooked whether the class takes its serialization into its own hands
 * @param fingerprint changes when a field is added, removed, renamed, retyped or moved to another
 *     class
 */
record Shape(
    List<Field> fields,
    List<Field> transients,
    boolean open,
    boolean hooked,
    boolean hasEquals,
    long fingerprint) {

  private static final Set<String> HOOKS =
      Set.of("writeObject", "readObject", "readObjectNoData", "writeReplace", "readResolve");
  private static final Set<Class<?>> STATELESS = Set.of(Object.class, Record.class, Number.class);

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return inspect(type);
        }
      };

  static Shape of(Class<?> type) {
    return SHAPES.get(type);
  }

  /** Reads one of {@link #fields} or {@link #transients}. */
  static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** JDK serialization silently drops what a class inherits from one that is not Serializable. */
  static boolean isSkippedByJdk(Field field) {
    return !Serializable.class.isAssignableFrom(field.getDeclaringClass());
  }

  static String nameOf(Field field) {
    return field.getDeclaringClass().getName() + "." + field.getName();
  }

  private static Shape inspect(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    List<Field> transients = new ArrayList<>();
    StringBuilder description = new StringBuilder(type.getName()).append(kind(type));
    boolean open = !BuiltInTypes.isJdk(type);
    boolean hooked = Externalizable.class.isAssignableFrom(type);
    boolean hasEquals = false;
    for (Class<?> c = type; c != null && c != Object.class; c = c.getSuperclass()) {
      Method[] methods = c.getDeclaredMethods();
      hasEquals |= Arrays.stream(methods).anyMatch(Shape::isEquals);
      if (BuiltInTypes.isJdk(c)) {
        open &= STATELESS.contains(c);
        continue;
      }
      hooked |= Arrays.stream(methods).anyMatch(method -> HOOKS.contains(method.getName()));
      description.append('/').append(c.getName());
      if (c.getGenericSuperclass() != null) {
        description.append(':').append(c.getGenericSuperclass().getTypeName());
      }
      for (Field field : instanceFields(c)) {
        boolean isTransient = Modifier.isTransient(field.getModifiers());
        if (!isTransient) {
          description.append(';').append(field.getName());
          description.append(' ').append(field.getGenericType().getTypeName());
          description.append(kind(field.getType()));
        }
        if (field.trySetAccessible()) {
          (isTransient ? transients : fields).add(field);
        } else {
          open = false;
        }
      }
    }
    UUID digest = UUID.nameUUIDFromBytes(description.toString().getBytes(UTF_8));
    return new Shape(
        List.copyOf(fields),
        List.copyOf(transients),
        open,
        hooked && Serializable.class.isAssignableFrom(type),
        hasEquals,
        digest.getMostSignificantBits() ^ digest.getLeastSignificantBits());
  }

  private static List<Field> instanceFields(Class<?> type) {
    return Arrays.stream(type.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .sorted(Comparator.comparing(Field::getName))
        .toList();
  }

  private static boolean isEquals(Method method) {
    return method.getName().equals("equals")
        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {Object.class});
  }

  /** Fory orders fields, and leaves out type names, by what kind of class they have. */
  private static char kind(Class<?> type) {
    if (type.isEnum()) {
      return 'e';
    }
    return !BuiltInTypes.isJdk(type) && Modifier.isFinal(type.getModifiers()) ? 'f' : 'o';
  }
}
