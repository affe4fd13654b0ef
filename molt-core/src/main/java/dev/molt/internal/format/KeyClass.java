package dev.molt.internal.format;

import static dev.molt.internal.library.BuiltInTypes.isJdk;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.internal.library.Reflection;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What reflection says about the class of a key, looked up once.
 *
 * @param jdk whether the class is part of the JDK
 * @param hasToString whether {@code toString} is not {@code Object}'s
 * @param hasEquals whether {@code equals} is not {@code Object}'s
 * @param writesToString whether {@code toString} is neither the JDK's nor generated for a record
 * @param writesEquals the same for {@code equals}
 * @param fields all instance fields, or null where a module keeps one closed
 * @param openFields the readable instance fields that are declared outside the JDK
 * @param hashFields the fields in which {@code hashCode} might keep its result
 * @param flat whether all fields are of scalar types
 * @param constructor a record's canonical constructor, or for another class one that runs no code;
 *     null where no copy is needed or possible
 */
record KeyClass(
    boolean jdk,
    boolean hasToString,
    boolean hasEquals,
    boolean writesToString,
    boolean writesEquals,
    @Nullable List<Field> fields,
    List<Field> openFields,
    List<Field> hashFields,
    boolean flat,
    @Nullable Constructor<?> constructor) {

  private static final ClassValue<KeyClass> KNOWN =
      new ClassValue<>() {
        @Override
        protected KeyClass computeValue(Class<?> type) {
          try {
            return inspect(type);
          } catch (ReflectiveOperationException e) {
            throw KeyText.unstable(type, "its fields cannot be read");
          }
        }
      };

  static KeyClass of(Class<?> type) {
    return KNOWN.get(type);
  }

  private static KeyClass inspect(Class<?> type) throws ReflectiveOperationException {
    Method toString = type.getMethod("toString");
    Method equals = type.getMethod("equals", Object.class);
    boolean hasEquals = equals.getDeclaringClass() != Object.class;
    boolean writesEquals = isWritten(equals);
    List<Field> all = fieldsOf(type);
    List<Field> open =
        all.stream().filter(f -> !isJdk(f.getDeclaringClass()) && f.trySetAccessible()).toList();
    // The JDK's fields differ between versions, even where --add-opens lets them be read.
    boolean readable =
        !type.getName().startsWith("java.") && all.stream().allMatch(Field::trySetAccessible);
    List<Field> hashFields =
        isJdk(type.getMethod("hashCode").getDeclaringClass())
            ? List.of()
            : open.stream().filter(KeyClass::canKeepAHash).toList();
    Constructor<?> constructor = null;
    if (readable && type.isRecord()) {
      constructor = writesEquals ? Reflection.canonicalConstructorOf(type, all) : null;
    } else if (readable && (hasEquals || !hashFields.isEmpty())) {
      constructor = Reflection.allocatorOf(type);
    }
    return new KeyClass(
        isJdk(type),
        toString.getDeclaringClass() != Object.class,
        hasEquals,
        isWritten(toString),
        writesEquals,
        readable ? all : null,
        open,
        hashFields,
        all.stream().map(Field::getType).allMatch(t -> t.isPrimitive() || ScalarKeys.includes(t)),
        constructor);
  }

  private static List<Field> fieldsOf(Class<?> type) throws NoSuchFieldException {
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
    return List.copyOf(fields);
  }

  private static boolean canKeepAHash(Field field) {
    return !Modifier.isFinal(field.getModifiers())
        && (field.getType() == int.class || field.getType() == Integer.class);
  }

  /**
   * A record's generated methods are final, but a written one may be too. Only the class file tells
   * those apart: a generated method calls a bootstrap that takes the record as its first argument.
   */
  private static boolean isWritten(Method method) {
    Class<?> owner = method.getDeclaringClass();
    if (isJdk(owner)) {
      return false;
    }
    if (!owner.isRecord() || !Modifier.isFinal(method.getModifiers())) {
      return true;
    }
    String path = owner.getName().replace('.', '/');
    String rest =
        method.getParameterCount() == 0 ? ";)Ljava/lang/String;" : ";Ljava/lang/Object;)Z";
    String call = new String(("(L" + path + rest).getBytes(UTF_8), ISO_8859_1);
    try (InputStream file = owner.getResourceAsStream("/" + path + ".class")) {
      return file != null && !new String(file.readAllBytes(), ISO_8859_1).contains(call);
    } catch (IOException e) {
      return false; // Without the class file, the modifier is all there is to go by.
    }
  }
}
