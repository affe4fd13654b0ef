package dev.molt.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.molt.CacheBuilder;
import dev.molt.Molt;
import dev.molt.MoltBuilder;
import dev.molt.MoltCache;
import dev.molt.UnitOfWork;
import dev.molt.spi.CacheEvent;
import dev.molt.spring.internal.boot.MoltAutoConfiguration;
import dev.molt.spring.internal.intercept.InterceptionConfiguration;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestInfo;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.MapPropertySource;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** One instance of an application, without Boot. Instances of one service share their caches. */
public final class Instance implements AutoCloseable {
  /** A wait that only a broken test reaches. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  /** Stopped when the JVM ends. */
  private static final class Shared {
    static final Map<Class<?>, List<Instance>> INSTANCES = new ConcurrentHashMap<>();
    static final RedisServer REDIS = RedisServer.start();
    static final ExecutorService THREADS =
        Executors.newCachedThreadPool(OnVirtualThreads.threads());
  }

  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  @Import(InterceptionConfiguration.class)
  static class Base {}

  /** Marks the subclass of a test that runs it in the in-place layout. */
  interface InPlace {}

  /** Puts an instance together. */
  public static final class Builder {
    private final MoltBuilder molt;
    private final AnnotationConfigApplicationContext context =
        new AnnotationConfigApplicationContext();
    private final Map<String, Consumer<CacheBuilder<Object, Object>>> settings = new HashMap<>();

    private final String service;
    private boolean inPlace;
    private int port = redis().port();

    private Builder(String service) {
      this.service = service;
      molt =
          Molt.builder(service)
              .redis(redis().url())
              .readTimeout(Duration.ofSeconds(5))
              .writeTimeout(Duration.ofSeconds(10));
    }

    /** For an {@link InPlace} test, has the starter adopt a {@code RedisCacheManager}. */
    public Builder laidOutFor(Object test) {
      inPlace = test instanceof InPlace;
      return this;
    }

    /** Sets where an adopted manager finds Redis. */
    public Builder port(int other) {
      port = other;
      return this;
    }

    public Builder molt(Consumer<MoltBuilder> change) {
      change.accept(molt);
      return this;
    }

    public Builder cache(String name, Consumer<CacheBuilder<Object, Object>> own) {
      settings.put(name, own);
      return this;
    }

    public <T> Builder bean(Class<T> type, T bean) {
      context.registerBean(type, () -> bean);
      return this;
    }

    public Builder property(String name, String value) {
      context
          .getEnvironment()
          .getPropertySources()
          .addFirst(new MapPropertySource(name, Map.of(name, value)));
      return this;
    }

    @SuppressWarnings("unchecked")
    private void configure(CacheBuilder<?, ?> cache) {
      settings.getOrDefault(cache.name(), none -> {}).accept((CacheBuilder<Object, Object>) cache);
    }

    private void adopting() {
      property("molt.service", service);
      property("molt.redis.read-timeout", "5s");
      property("molt.redis.write-timeout", "10s");
      context.registerBean(
          LettuceConnectionFactory.class, () -> new LettuceConnectionFactory("127.0.0.1", port));
      context.registerBean(
          "cacheManager",
          RedisCacheManager.class,
          () ->
              RedisCacheManager.builder(context.getBean(LettuceConnectionFactory.class))
                  .cacheDefaults(
                      RedisCacheConfiguration.defaultCacheConfig()
                          .entryTtl(Duration.ofMinutes(10))
                          .prefixCacheNameWith(service + ":"))
                  .build());
      context.registerBean(MoltCustomizer.class, () -> (name, cache) -> configure(cache));
      context.register(Base.class, MoltAutoConfiguration.class);
    }

    public Instance start(Class<?>... beans) {
      if (inPlace) {
        adopting();
      } else {
        onOwnMolt();
      }
      context.register(beans);
      context.refresh();
      return new Instance(context);
    }

    private void onOwnMolt() {
      molt.overrides(this::configure);
      context.registerBean(Molt.class, molt::build);
      context.registerBean(
          "cacheManager",
          MoltCacheManager.class,
          () -> new MoltCacheManager(context.getBean(Molt.class)),
          definition -> definition.setPrimary(true));
      // As under Boot, caching comes first, which puts its advice outside the transactions'.
      context.register(Base.class);
    }
  }

  private final AnnotationConfigApplicationContext context;

  private Instance(AnnotationConfigApplicationContext context) {
    this.context = context;
  }

  public static Builder of(String service) {
    return new Builder(service);
  }

  /** Returns the instances of one service that the tests of a class share. */
  static List<Instance> sharedBy(Object test, int count, Class<?>... beans) {
    String service = fresh();
    return Shared.INSTANCES.computeIfAbsent(
        test.getClass(),
        unused ->
            Stream.generate(() -> of(service).laidOutFor(test).start(beans)).limit(count).toList());
  }

  static void closeShared(TestInfo test) {
    Shared.INSTANCES.remove(test.getTestClass().orElseThrow()).forEach(Instance::close);
  }

  BeanFactory beans() {
    return context;
  }

  public static RedisServer redis() {
    return Shared.REDIS;
  }

  /** Returns a name that no other test uses. */
  public static String fresh() {
    return UUID.randomUUID().toString();
  }

  public static <T> CompletableFuture<T> inBackground(Supplier<T> code) {
    return CompletableFuture.supplyAsync(code, Shared.THREADS)
        .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  /** Runs code outside this thread's transaction, and waits for it. */
  public static <T> T elsewhere(Supplier<T> code) {
    return inBackground(code).join();
  }

  /** Runs code outside this thread's transaction, and waits for it. */
  public static void runElsewhere(Runnable code) {
    elsewhere(
        () -> {
          code.run();
          return null;
        });
  }

  public static void eventually(Callable<Boolean> condition) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(PATIENCE)
        .until(condition);
  }

  public <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  void restart() {
    context.stop();
    context.start();
  }

  public MoltCacheManager manager() {
    return bean(MoltCacheManager.class);
  }

  public Cache cache(String name) {
    return context.getBean("cacheManager", CacheManager.class).getCache(name);
  }

  /** Returns what Redis holds, whatever this thread's transaction has done. */
  public Object stored(String cache, Object key) {
    MoltCache<Object, Object> own = manager().getMoltCache(cache);
    try (UnitOfWork apart = UnitOfWork.beginReadOnly()) {
      return own.getIfPresent(key);
    }
  }

  public long count(String cache, CacheEvent event) {
    return manager().getMoltCache(cache).stats().count(event);
  }

  /** Reads in quick succession until the near cache answers. */
  public void bringNear(String cache, Runnable read) {
    eventually(() -> isNear(cache, read));
  }

  public boolean isNear(String cache, Runnable read) {
    long before = count(cache, CacheEvent.NEAR_HIT);
    for (int i = 0; i < 50 && count(cache, CacheEvent.NEAR_HIT) == before; i++) {
      read.run();
    }
    return count(cache, CacheEvent.NEAR_HIT) > before;
  }

  /** Returns the milliseconds that the one entry whose key holds this text has left. */
  public static long ttlMillis(String key) {
    List<String> entries =
        redis().keys().stream()
            .filter(name -> !name.matches(".*}:[lt]:.*") && name.contains(key))
            .toList();
    assertThat(entries).hasSize(1);
    return redis().commands().pttl(entries.get(0));
  }

  /** Says whether callers of the key would have to wait for a holder of its lease. */
  public boolean hasToWait(String cache, Object key) {
    long before = count(cache, CacheEvent.WAIT);
    runElsewhere(() -> manager().getMoltCache(cache).get(key, any -> "probe"));
    return count(cache, CacheEvent.WAIT) > before;
  }

  @Override
  public void close() {
    context.close();
  }
}
