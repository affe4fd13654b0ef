package dev.molt.internal.library;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches libraries that the core does not depend on. */
public final class Reflection {
  private static final ClassValue<Map<String, AccessibleObject>> READABLE =
      new ClassValue<>() {
        @Override
        protected Map<String, AccessibleObject> computeValue(Class<?> type) {
          Map<String, AccessibleObject> members = new HashMap<>();
          Stream.of(type.getMethods())
              .filter(method -> method.getParameterCount() == 0)
              .forEach(method -> members.putIfAbsent(method.getName(), method));
          Stream.of(type.getDeclaredFields())
              .forEach(field -> members.putIfAbsent(field.getName(), field));
          members.values().removeIf(member -> !member.trySetAccessible());
          return members;
        }
      };

  private interface Access {
    Object get() throws ReflectiveOperationException;
  }

  private Reflection() {}

  /** Returns whether the type is, extends or implements the one with this name. */
  static boolean isA(@Nullable Class<?> type, String name) {
    return type != null
        && (type.getName().equals(name)
            || isA(type.getSuperclass(), name)
            || Arrays.stream(type.getInterfaces()).anyMatch(parent -> isA(parent, name)));
  }

  /** Calls a public method that takes no arguments, or else reads the field of that name. */
  static Object call(Object target, String name) {
    AccessibleObject member = READABLE.get(target.getClass()).get(name);
    return reach(
        target,
        name,
        () ->
            member instanceof Field field
                ? field.get(target)
                : ((Method) requireNonNull(member)).invoke(target));
  }

  /** Calls a public method that takes one argument. */
  static Object call(Object target, String name, Class<?> parameter, @Nullable Object argument) {
    return reach(
        target,
        name,
        () -> opened(target.getClass().getMethod(name, parameter)).invoke(target, argument));
  }

  /** Returns the object that a serial form stands for. */
  static Object resolve(Object form) {
    return reach(
        form,
        "readResolve",
        () -> opened(form.getClass().getDeclaredMethod("readResolve")).invoke(form));
  }

  private static Method opened(Method method) {
    method.setAccessible(true);
    return method;
  }

  private static Object reach(Object target, String name, Access access) {
    try {
      return access.get();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot call " + name + " on " + target.getClass(), e);
    }
  }

  /** Makes instances without running a constructor, by the JDK's hook for serializers. */
  public static Constructor<?> allocatorOf(Class<?> type) throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                Object.class.getConstructor());
  }

  /** Takes a record's fields in the order of its components. */
  public static Constructor<?> canonicalConstructorOf(Class<?> type, List<Field> components)
      throws NoSuchMethodException {
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            components.stream().map(Field::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    return constructor;
  }
}
