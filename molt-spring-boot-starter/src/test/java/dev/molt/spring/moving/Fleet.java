package dev.molt.spring.moving;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.molt.spring.internal.boot.MoltAutoConfiguration;
import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/** The servers and instances of one test class. Each starts when a test first asks for it. */
final class Fleet implements BeforeAllCallback, AfterAllCallback {
  /** Each under its name in Boot 3 and in Boot 4. */
  private static final List<String> BOOT_AUTO_CONFIGURATIONS =
      List.of(
          "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
          "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration",
          "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
          "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration");

  private final Map<String, RedisServer> servers = new HashMap<>();
  private final Map<App, Instance> instances = new HashMap<>();
  private final Logger rootLogger = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  private Level formerLevel;

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  static class Caching {}

  RedisServer server(String name) {
    return servers.computeIfAbsent(name, unused -> RedisServer.start());
  }

  RedisServer server(Mode mode) {
    return server(mode.name());
  }

  /**
   * Returns the instance that this class's tests share. Unless it is plain, it has shown that Molt
   * serves it, so that no test passes because Molt is idle.
   */
  Instance instance(App app) {
    Instance instance = instances.get(app);
    if (instance == null) {
      instance = start(app);
      try {
        if (app.mode() != Mode.PLAIN) {
          Reads.assertFenced(instance.catalog()::probe, instance.catalog()::evictProbe);
        }
      } catch (AssertionError | RuntimeException e) {
        instance.close();
        throw e;
      }
      instances.put(app, instance);
    }
    return instance;
  }

  Instance instance(Mode mode) {
    return instance(App.in(mode));
  }

  /** Starts an instance on the thread's context class loader. The caller closes it. */
  Instance start(App app) {
    var context = new AnnotationConfigApplicationContext();
    context.setClassLoader(Thread.currentThread().getContextClassLoader());
    context.setAllowBeanDefinitionOverriding(false);
    TestPropertyValues.of("molt.redis.read-timeout=5s", "molt.redis.write-timeout=10s")
        .and("spring.data.redis.lettuce.shutdown-timeout=0")
        .applyTo(context);
    if (app.server() != null) {
      TestPropertyValues.of(
              "spring.data.redis.host=127.0.0.1",
              "spring.data.redis.port=" + server(app.server()).port())
          .applyTo(context);
    }
    TestPropertyValues.of(app.properties()).applyTo(context);

    List<Class<?>> automatic =
        new ArrayList<>(List.of(MoltAutoConfiguration.class, SslAutoConfiguration.class));
    BOOT_AUTO_CONFIGURATIONS.stream()
        .filter(name -> ClassUtils.isPresent(name, null))
        .forEach(name -> automatic.add(ClassUtils.resolveClassName(name, null)));
    if (app.classes().stream().noneMatch(type -> type.isAnnotationPresent(EnableCaching.class))) {
      context.register(Caching.class);
    }
    context.register(Catalog.class);
    for (Class<?> type : app.classes()) {
      if (AnnotatedElementUtils.hasAnnotation(type, AutoConfiguration.class)) {
        automatic.add(type);
      } else {
        context.register(type);
      }
    }
    context.register(
        Configurations.getClasses(AutoConfigurations.of(automatic.toArray(Class<?>[]::new))));
    context.refresh();
    return new Instance(app.mode(), context);
  }

  /** Without Boot's logging set-up, Lettuce would log every command. */
  @Override
  public void beforeAll(ExtensionContext context) {
    formerLevel = rootLogger.getLevel();
    rootLogger.setLevel(Level.INFO);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    try {
      Stream<CompletableFuture<Void>> closing =
          instances.values().stream()
              .map(instance -> CompletableFuture.runAsync(instance::close, Reads.OWN_THREAD));
      closing.toList().forEach(CompletableFuture::join);
    } finally {
      servers.values().forEach(RedisServer::close);
      instances.clear();
      servers.clear();
      rootLogger.setLevel(formerLevel);
    }
  }
}
