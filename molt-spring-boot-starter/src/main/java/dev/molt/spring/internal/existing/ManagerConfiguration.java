package dev.molt.spring.internal.existing;

import dev.molt.CacheBuilder;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.Layout;
import dev.molt.spring.internal.compat.Fields;
import dev.molt.spring.internal.settings.MoltSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.convert.ConversionService;
import org.springframework.data.redis.cache.FixedDurationTtlFunction;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.cache.RedisCacheWriter.TtlFunction;
import org.springframework.util.ConcurrentReferenceHashMap;

/** Turns the configuration of one {@code RedisCacheManager} into the settings of Molt's caches. */
public final class ManagerConfiguration {
  private final RedisCacheManager manager;
  private final RedisCacheConfiguration defaults;
  private final Map<?, ?> initial;
  private final RedisCacheWriter writer;
  private final String keyPrefix;
  private final RedisCache stock;
  private final Map<ConversionService, Boolean> ownConverters = new ConcurrentReferenceHashMap<>();

  /** With {@code namespaced}, the manager's constant key prefix is Molt's environment. */
  public ManagerConfiguration(RedisCacheManager manager, boolean namespaced) {
    this.manager = manager;
    defaults =
        (RedisCacheConfiguration)
            Fields.read(manager, RedisCacheManager.class, "defaultCacheConfiguration");
    initial =
        (Map<?, ?>) Fields.read(manager, RedisCacheManager.class, "initialCacheConfiguration");
    writer = (RedisCacheWriter) Fields.read(manager, RedisCacheManager.class, "cacheWriter");
    keyPrefix =
        namespaced ? Objects.requireNonNullElse(RedisCacheAccess.constantPrefix(defaults), "") : "";
    stock = cache("", RedisCacheConfiguration.defaultCacheConfig());
  }

  /** Returns the writer that the manager had without Molt. */
  public RedisCacheWriter writer() {
    return writer;
  }

  /** Returns the connection factory of a writer, or null if the writer is the application's own. */
  public static @Nullable Object factoryOf(RedisCacheWriter writer) {
    return writer
            .getClass()
            .getName()
            .equals("org.springframework.data.redis.cache.DefaultRedisCacheWriter")
        ? new DirectFieldAccessor(writer).getPropertyValue("connectionFactory")
        : null;
  }

  /** Returns a cache as the manager would make it if it had no overrides. */
  public RedisCache cacheNamed(String name) {
    return cache(name, initial.get(name) instanceof RedisCacheConfiguration own ? own : defaults);
  }

  private RedisCache cache(String name, RedisCacheConfiguration configuration) {
    return new RedisCache(name, writer, configuration) {};
  }

  public RedisCacheAccess access(RedisCache cache) {
    boolean converts =
        ownConverters.computeIfAbsent(
            cache.getCacheConfiguration().getConversionService(),
            service ->
                !listing(service)
                    .equals(listing(stock.getCacheConfiguration().getConversionService())));
    return new RedisCacheAccess(
        cache, writer, converts ? stock : null, manager::isTransactionAware);
  }

  /** A conversion service shows its converters only in its text. */
  private static String listing(ConversionService service) {
    return service.toString().replaceAll("@\\p{XDigit}+", "");
  }

  /** Returns what the caches that the core API opens inherit. */
  public ExistingCaching existing(@Nullable Object connectionFactory) {
    return new ExistingCaching(
        (cache, settings) -> compact(access(cacheNamed(cache.name())), cache, settings),
        new ExistingCaching.Shared(keyPrefix, connectionFactory));
  }

  /** Applies the settings of a cache in the compact layout. */
  public void compact(
      RedisCacheAccess access, CacheBuilder<Object, Object> cache, MoltSettings settings) {
    inherited(access.configuration()).applyTo(cache, inherited(defaults), settings);
    cache.keyOf(access.compactKey(keyPrefix)).plain(access).layout(Layout.COMPACT);
  }

  /**
   * Applies the settings of a cache in place. As ever, {@code molt.defaults} yields to the cache's
   * own TTL.
   */
  public void inPlace(
      RedisCacheAccess access, CacheBuilder<Object, Object> cache, MoltSettings settings) {
    RedisCacheConfiguration own = access.configuration();
    Duration fixed = fixedTtl(own);
    cache.ttl(Objects.requireNonNullElse(fixed, CacheSettings.LONGEST)).plain(access);
    if (own.getTtlFunction().equals(defaults.getTtlFunction())
        || CacheSettings.LONGEST.equals(fixed)) {
      settings.defaults().get("ttl").ifPresent(given -> cache.ttl(given.as(Duration.class)));
    }
    if (!own.getAllowCacheNullValues()) {
      cache.cacheAbsent(false);
    }
  }

  /** Returns the longest TTL for none, and null for one that is computed. */
  public static @Nullable Duration fixedTtl(RedisCacheConfiguration configuration) {
    return configuration.getTtlFunction() instanceof FixedDurationTtlFunction fixed
        ? Objects.requireNonNullElse(Inherited.bounded(fixed.duration()), CacheSettings.LONGEST)
        : null;
  }

  private static Inherited inherited(RedisCacheConfiguration configuration) {
    TtlFunction ttl = configuration.getTtlFunction();
    return new Inherited(
        ttl instanceof FixedDurationTtlFunction fixed ? Inherited.bounded(fixed.duration()) : null,
        ttl instanceof FixedDurationTtlFunction ? null : new TtlOf(ttl),
        configuration.getAllowCacheNullValues(),
        PairCodec.unlessJdk(configuration.getValueSerializationPair()).orElse(null));
  }

  /** A record, so that caches with the same function compare as equal. */
  private record TtlOf(TtlFunction function)
      implements BiFunction<Object, Object, @Nullable Duration> {
    @Override
    public @Nullable Duration apply(Object key, Object value) {
      return Inherited.bounded(function.getTimeToLive(key, value));
    }
  }
}
