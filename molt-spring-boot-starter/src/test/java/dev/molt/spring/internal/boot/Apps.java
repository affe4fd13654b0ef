package dev.molt.spring.internal.boot;

import dev.molt.MoltCache;
import dev.molt.spi.CacheSettings;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.compat.BootType;
import dev.molt.testkit.RedisServer;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;

/** Small applications that start in the same way on Boot 3 and Boot 4. */
final class Apps {
  private Apps() {}

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  static class Caching {}

  /** Molt and Boot's cache auto-configuration, with caching off. */
  static ApplicationContextRunner bare() {
    return new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                MoltAutoConfiguration.class, ScopeGuard.class, SslAutoConfiguration.class))
        .withConfiguration(
            boot(
                "autoconfigure.cache.CacheAutoConfiguration",
                "cache.autoconfigure.CacheAutoConfiguration"))
        .withPropertyValues("molt.redis.read-timeout=5s", "molt.redis.write-timeout=10s");
  }

  /** An application with a name of its own and no connection factory. */
  static ApplicationContextRunner app() {
    return bare()
        .withUserConfiguration(Caching.class)
        .withPropertyValues("spring.application.name=app-" + UUID.randomUUID());
  }

  /** An application with Boot's connection factory. */
  static ApplicationContextRunner withFactory() {
    return app()
        .withConfiguration(
            boot(
                "autoconfigure.data.redis.RedisAutoConfiguration",
                "data.redis.autoconfigure.DataRedisAutoConfiguration"));
  }

  static ApplicationContextRunner on(RedisServer redis) {
    return withFactory()
        .withPropertyValues(
            "spring.data.redis.host=127.0.0.1", "spring.data.redis.port=" + redis.port());
  }

  static ApplicationContextRunner withVariables(
      ApplicationContextRunner app, Map<String, Object> variables) {
    return app.withInitializer(
        context ->
            context
                .getEnvironment()
                .getPropertySources()
                .addFirst(
                    new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
  }

  /** Adds a bean of one of Boot's customizer interfaces. */
  @SuppressWarnings("unchecked")
  static <T> ApplicationContextRunner withCustomizer(
      ApplicationContextRunner app, BootType kind, Consumer<T> body) {
    return withCustomizer(app, (Class<Object>) kind.find().orElseThrow(), body);
  }

  @SuppressWarnings("unchecked")
  static <T> ApplicationContextRunner withCustomizer(
      ApplicationContextRunner app, Class<Object> type, Consumer<T> body) {
    Object customizer =
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (!method.getName().equals("customize")) {
                return method.invoke(body, arguments);
              }
              body.accept((T) arguments[0]);
              return null;
            });
    return app.withBean("customizer-" + UUID.randomUUID(), type, () -> customizer);
  }

  static AutoConfigurations boot(String... names) {
    return AutoConfigurations.of(
        Stream.of(names)
            .map(name -> "org.springframework.boot." + name)
            .filter(name -> ClassUtils.isPresent(name, null))
            .map(name -> ClassUtils.resolveClassName(name, null))
            .toArray(Class<?>[]::new));
  }

  static Cache cache(ApplicationContext context, String name) {
    return context.getBean(CacheManager.class).getCache(name);
  }

  static MoltCache<Object, Object> moltCache(ApplicationContext context, String name) {
    return context.getBean(MoltCacheManager.class).getMoltCache(name);
  }

  static CacheSettings settings(ApplicationContext context, String name) {
    return moltCache(context, name).settings();
  }
}
