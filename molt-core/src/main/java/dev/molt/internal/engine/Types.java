package dev.molt.internal.engine;

import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Notices values that another release stored under another declared type (P6). */
final class Types {
  private Types() {}

  /** Checks the value's class, and that of the first element of a collection or map. */
  static boolean fits(@Nullable Object value, Type type) {
    if (value == null) {
      return true;
    }
    if (type instanceof Class<?> raw) {
      return raw.isInstance(value)
          || (raw.isPrimitive()
              && MethodType.methodType(raw).wrap().returnType().isInstance(value));
    }
    if (!(type instanceof ParameterizedType generic)) {
      return true;
    }
    Class<?> raw = (Class<?>) generic.getRawType();
    Type[] arguments = generic.getActualTypeArguments();
    boolean standard = raw.isInterface() && raw.getName().startsWith("java.util.");
    if (!raw.isInstance(value)) {
      return false;
    }
    if (standard && value instanceof Collection<?> elements && !elements.isEmpty()) {
      return fits(elements.iterator().next(), arguments[0]);
    }
    if (standard && arguments.length == 2 && value instanceof Map<?, ?> map && !map.isEmpty()) {
      Map.Entry<?, ?> first = map.entrySet().iterator().next();
      return fits(first.getKey(), arguments[0]) && fits(first.getValue(), arguments[1]);
    }
    return true;
  }
}
