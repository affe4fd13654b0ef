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

  /** Calls a public method that takes no arguments. */
  static Object call(Object target, String name) {
    try {
      Method method = target.getClass().getMethod(name);
      method.setAccessible(true);
      return method.invoke(target);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot call " + name + " on " + target.getClass(), e);
    }
  }
}
