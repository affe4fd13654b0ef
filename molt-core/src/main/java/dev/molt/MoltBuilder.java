package dev.molt;

import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.codec.AllowedClasses;
import dev.molt.internal.codec.Encryption;
import dev.molt.internal.engine.DefaultEngine;
import dev.molt.internal.format.KeyText;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.local.LocalCaches;
import dev.molt.internal.local.Popularity;
import dev.molt.internal.redis.RedisOptions;
import dev.molt.internal.redis.RedisStore;
import dev.molt.internal.store.InProcessStore;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.SystemScheduler;
import dev.molt.spi.Observer;
import dev.molt.spi.RedisEndpoint;
import dev.molt.spi.SettingException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The settings that all caches of a {@link Molt} share. An invalid value throws {@link
 * SettingException}.
 *
 * <pre>{@code
 * Molt molt = Molt.builder("catalog")
 *     .redis("rediss://app:secret@cache.example.com:6380")
 *     .defaults(c -> c.ttl(Duration.ofMinutes(5)))
 *     .build();
 * }</pre>
 */
public final class MoltBuilder {
  private static final int SHORTEST_SECRET = 16;

  /** The in-process store may take one part in this many of the heap. */
  private static final int HEAP_SHARE = 8;

  private final String service;

  private final List<String> allowedPackages = new ArrayList<>();
  private final Map<Class<?>, Function<Object, Object>> keyConverters = new LinkedHashMap<>();
  private @Nullable String environment;
  private @Nullable RedisEndpoint endpoint;
  private @Nullable Duration readTimeout;
  private @Nullable Duration writeTimeout;
  private boolean trustFailover;
  private boolean migrating;
  private @Nullable ClassLoader classLoader;
  private @Nullable String keySecret;
  private @Nullable Encryption encryption;
  private Observer observer = new Observer() {};
  private Consumer<CacheBuilder<?, ?>> defaults = cache -> {};
  private Consumer<CacheBuilder<?, ?>> overrides = cache -> {};

  MoltBuilder(String service, String callersPackage) {
    this.service = Checks.name("service", service.strip());
    if (!callersPackage.isEmpty()) {
      allowedPackages.add(callersPackage);
    }
  }

  /** Keeps this deployment's entries apart from the same service's in another environment. */
  public MoltBuilder environment(String name) {
    environment = name.isBlank() ? null : Checks.name("environment", name.strip());
    return this;
  }

  /** Uses the Redis at a {@link RedisEndpoint#parse URL}. Without one, entries stay in process. */
  public MoltBuilder redis(String url) {
    return redis(RedisEndpoint.parse(url));
  }

  /** Uses this Redis. */
  public MoltBuilder redis(RedisEndpoint value) {
    endpoint = value;
    return this;
  }

  /**
   * Sets how long a read waits for Redis before it goes to the source. The default is 100 ms, or
   * three round trips if that is longer.
   */
  public MoltBuilder readTimeout(Duration value) {
    readTimeout = Checks.positive("redis.read-timeout", value);
    return this;
  }

  /**
   * Sets how long an invalidation waits before it is left to the journal. The default is 1 s, or
   * ten round trips.
   */
  public MoltBuilder writeTimeout(Duration value) {
    writeTimeout = Checks.positive("redis.write-timeout", value);
    return this;
  }

  /** Keeps entries across a restart or failover of Redis, which can bring back evicted ones. */
  public MoltBuilder trustFailover(boolean value) {
    trustFailover = value;
    return this;
  }

  /**
   * Says that instances without Molt still use the caches' {@linkplain CacheBuilder#plain plain}
   * keys. Every invalidation then reaches those keys, and compact entries live 5 s at most.
   */
  public MoltBuilder migrating(boolean value) {
    migrating = value;
    return this;
  }

  /**
   * Lets Molt read values of the classes in these packages and those below them, before this
   * process has stored one. The package that builds Molt and those of the caches' value types are
   * allowed already.
   */
  public MoltBuilder allowedPackages(String... packages) {
    allowedPackages.addAll(List.of(packages));
    return this;
  }

  /** Sets the loader of the values' classes. The default is this thread's context class loader. */
  public MoltBuilder classLoader(ClassLoader value) {
    classLoader = value;
    return this;
  }

  /** Says what identifies keys of a class that has no stable text of its own. */
  public <T> MoltBuilder keyConverter(Class<T> type, Function<? super T, ?> converter) {
    keyConverters.put(type, key -> converter.apply(type.cast(key)));
    return this;
  }

  /** Sets the secret for {@link CacheBuilder#hashKeys}. It also hides all tags and scopes. */
  public MoltBuilder keySecret(String secret) {
    if (secret.strip().length() < SHORTEST_SECRET) {
      throw new SettingException(
          "key-secret", "must have at least " + SHORTEST_SECRET + " characters.");
    }
    keySecret = secret.strip();
    return this;
  }

  /** Sets the Base64 AES keys for {@link CacheBuilder#encrypt}. The first encrypts; all decrypt. */
  public MoltBuilder encryptionKeys(String... keys) {
    encryption = new Encryption(List.of(keys));
    return this;
  }

  /** Sets the receiver of timings and sizes. */
  public MoltBuilder observer(Observer value) {
    observer = value;
    return this;
  }

  /** Adds settings that every cache starts from. Caches share the load limits that are set here. */
  public MoltBuilder defaults(Consumer<CacheBuilder<?, ?>> settings) {
    defaults = defaults.andThen(settings);
    return this;
  }

  /** Adds settings that win over a cache's own, such as those from a configuration file. */
  public MoltBuilder overrides(Consumer<CacheBuilder<?, ?>> settings) {
    overrides = overrides.andThen(settings);
    return this;
  }

  /** Connects, waiting a few seconds at most. If Redis is down, Molt starts without it. */
  public Molt build() {
    return build(new SystemScheduler(loader()), this::openStore);
  }

  /** Lets tests bring their own clock, threads and store. */
  Molt build(Scheduler scheduler, Function<Scheduler, Store> stores) {

    CacheFactory.Shared shared =
        new CacheFactory.Shared(
            service,
            environment,
            new AllowedClasses(allowedPackages),
            loader(),
            keySecret != null,
            migrating,
            encryption,
            defaults,
            overrides);
    Store store = stores.apply(scheduler);
    LoggerFactory.getLogger(Molt.class)
        .info(
            "Molt uses the store {}, with compact entries under {}",
            store.describe(),
            namespace().head());
    KeyText keyText = new KeyText(keyConverters);
    var parts =
        new SharedParts(store, scheduler, namespace(), keyText, keySecret, readTimeout, observer);
    DefaultEngine engine =
        new DefaultEngine(
            parts, new LocalCaches(parts, new Popularity(scheduler.nanos()), loader()));
    return new DefaultMolt(engine, new CacheFactory(engine, shared));
  }

  Store openStore(Scheduler scheduler) {
    return endpoint == null
        ? new InProcessStore(scheduler, Runtime.getRuntime().maxMemory() / HEAP_SHARE)
        : RedisStore.open(
            new RedisOptions(
                endpoint, namespace(), readTimeout, writeTimeout, trustFailover, migrating),
            scheduler);
  }

  private Namespace namespace() {
    return Namespace.of(environment, service);
  }

  private ClassLoader loader() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return Objects.requireNonNullElse(
        classLoader, Objects.requireNonNullElse(context, Molt.class.getClassLoader()));
  }
}
