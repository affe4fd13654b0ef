package dev.molt.spring.internal.compat;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ReflectionUtils;

/** A Boot type under its names in Boot 3 and in Boot 4. */
public enum BootType {
  CACHE_PROPERTIES("autoconfigure.cache.CacheProperties", "cache.autoconfigure.CacheProperties"),
  CACHE_MANAGER_CUSTOMIZER(
      "autoconfigure.cache.CacheManagerCustomizer", "cache.autoconfigure.CacheManagerCustomizer"),
  CACHE_MANAGER_CUSTOMIZERS(
      "autoconfigure.cache.CacheManagerCustomizers", "cache.autoconfigure.CacheManagerCustomizers"),
  REDIS_BUILDER_CUSTOMIZER(
      "autoconfigure.cache.RedisCacheManagerBuilderCustomizer",
      "cache.autoconfigure.RedisCacheManagerBuilderCustomizer"),
  REDIS_CONNECTION_DETAILS(
      "autoconfigure.data.redis.RedisConnectionDetails",
      "data.redis.autoconfigure.DataRedisConnectionDetails"),
  ENTITY_SCAN_PACKAGES(
      "autoconfigure.domain.EntityScanPackages", "persistence.autoconfigure.EntityScanPackages"),
  REACTIVE_WEB_CONTEXT(
      "web.reactive.context.ReactiveWebApplicationContext",
      "web.context.reactive.ReactiveWebApplicationContext"),
  HEALTH("actuate.health.Health", "health.contributor.Health"),
  HEALTH_INDICATOR("actuate.health.HealthIndicator", "health.contributor.HealthIndicator"),
  REACTIVE_HEALTH_INDICATOR(
      "actuate.health.ReactiveHealthIndicator", "health.contributor.ReactiveHealthIndicator");

  private final String inBoot3;
  private final String inBoot4;

  BootType(String inBoot3, String inBoot4) {
    this.inBoot3 = "org.springframework.boot." + inBoot3;
    this.inBoot4 = "org.springframework.boot." + inBoot4;
  }

  /** Returns the type, or nothing if the application lacks the Boot module that holds it. */
  public Optional<Class<?>> find() {
    return ClassPath.find(inBoot4).or(() -> ClassPath.find(inBoot3));
  }

  /** Returns whether the object has this type. */
  public boolean isInstance(Object object) {
    return find().filter(type -> type.isInstance(object)).isPresent();
  }

  /** Returns the beans of this type in their order. */
  public List<?> beans(ListableBeanFactory beans) {
    return find()
        .<List<?>>map(t -> beans.getBeanProvider(t).orderedStream().toList())
        .orElse(List.of());
  }

  /** Calls a public method of an object of a moved type; returns null if this Boot lacks it. */
  public static @Nullable Object call(Object target, String name, Object... arguments) {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name) && accepts(method, arguments)) {
        ReflectionUtils.makeAccessible(method);
        return ReflectionUtils.invokeMethod(method, target, arguments);
      }
    }
    return null;
  }

  private static boolean accepts(Method method, Object[] arguments) {
    Class<?>[] types = method.getParameterTypes();
    boolean accepts = types.length == arguments.length;
    for (int i = 0; accepts && i < types.length; i++) {
      accepts = types[i].isInstance(arguments[i]);
    }
    return accepts;
  }
}
