package dev.molt.spring.internal.actuator;

import dev.molt.spring.internal.compat.BootType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Makes health indicators for whichever generation of Boot is present. */
final class HealthIndicators {
  private HealthIndicators() {}

  static Object health(String status, Map<String, Object> details) {
    Method start =
        ClassUtils.getMethod(BootType.HEALTH.find().orElseThrow(), "status", String.class);
    Object builder = Objects.requireNonNull(ReflectionUtils.invokeMethod(start, null, status));
    BootType.call(builder, "withDetails", details);
    return Objects.requireNonNull(BootType.call(builder, "build"));
  }

  /** Implements a blocking or reactive indicator, each of which has one abstract method. */
  static Object implement(Class<?> indicator, Supplier<?> health) {
    return Proxy.newProxyInstance(
        indicator.getClassLoader(),
        new Class<?>[] {indicator},
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "equals" -> proxy == arguments[0];
              case "hashCode" -> System.identityHashCode(proxy);
              case "toString" -> "Molt's " + indicator.getSimpleName();
              default ->
                  method.isDefault()
                      ? InvocationHandler.invokeDefault(proxy, method, arguments)
                      : health.get();
            });
  }
}
