package dev.molt.internal.codec;

import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reaches libraries that the core does not depend on. */
final class Reflection {
  private Reflection() {}

  /** Returns whether the type is, extends or implements the one with this name. */
  static boolean isA(@Nullable Class<?> type, String name) {
    return type != null
        && (type.getName().equals(name)
            || isA(type.getSuperclass(), name)
            || Arrays.stream(type.getInterfaces()).anyMatch(parent -> isA(parent, name)));
  }

  /** Returns the object that a serial form stands for. */
  static Object resolve(Object serialForm) {
    try {
      return invoke(serialForm.getClass().getDeclaredMethod("readResolve"), serialForm);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot resolve " + serialForm.getClass(), e);
    }
  }

  /** Calls a public method that takes one argument. */
  static Object call(Object target, String name, Class<?> parameter, @Nullable Object argument) {
    try {
      return invoke(target.getClass().getMethod(name, parameter), target, argument);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot call " + name + " on " + target.getClass(), e);
    }
  }

  /** Calls a public method that takes no arguments. */
  static Object call(Object target, String name) {
    try {
      return invoke(target.getClass().getMethod(name), target);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot call " + name + " on " + target.getClass(), e);
    }
  }

  private static Object invoke(Method method, Object target, @Nullable Object... arguments)
      throws ReflectiveOperationException {
    method.setAccessible(true);
    return method.invoke(target, arguments);
  }
}
