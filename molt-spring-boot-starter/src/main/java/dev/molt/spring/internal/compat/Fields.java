package dev.molt.spring.internal.compat;

import java.lang.reflect.Field;
import java.util.Objects;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.util.ReflectionUtils;

/** Reaches the private fields of Spring's classes, past a subclass's fields of the same name. */
public final class Fields {
  private Fields() {}

  /** Returns the one object behind a proxy, and any other bean as it is. */
  public static Object unproxied(Object bean) {
    return Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(bean), bean);
  }

  public static Object read(Object target, Class<?> declaring, String name) {
    return Objects.requireNonNull(ReflectionUtils.getField(field(declaring, name), target));
  }

  public static void write(Object target, Class<?> declaring, String name, Object value) {
    ReflectionUtils.setField(field(declaring, name), target, value);
  }

  public static Field field(Class<?> declaring, String name) {
    Field field = ReflectionUtils.findField(declaring, name);
    if (field == null) {
      throw new IllegalStateException(
          "This version of %s has no field '%s'. Upgrade Molt, or set molt.enabled=false."
              .formatted(declaring.getName(), name));
    }
    ReflectionUtils.makeAccessible(field);
    return field;
  }
}
