package dev.molt.spring.internal.existing;

import dev.molt.CacheBuilder;
import dev.molt.spring.internal.connection.ApplicationRedis;
import dev.molt.spring.internal.settings.BadSettingException;
import dev.molt.spring.internal.settings.CacheOptions;
import dev.molt.spring.internal.settings.MoltSettings;
import java.time.Duration;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;

/** How the application configured caching before it had Molt. */
public final class ExistingCaching {
  private final Inherited defaults;
  private final Function<String, Inherited> byName;
  private final Layout layout;

  /**
   * What concerns all caches together.
   *
   * @param keyPrefix what stood before every cache's name; empty if nothing
   * @param connectionFactory the factory of a cache writer that a customizer set
   */
  public record Layout(
      List<String> names,
      boolean createsMissing,
      String keyPrefix,
      @Nullable Object connectionFactory) {}

  ExistingCaching(Inherited defaults, Function<String, Inherited> byName, Layout layout) {
    this.defaults = defaults;
    this.byName = byName;
    this.layout = layout;
  }

  /** For when Molt does not supply the cache manager, and so has nothing to take over. */
  public static ExistingCaching none() {
    return of(null, true, new Layout(List.of(), true, "", null));
  }

  /** Reads properties, configuration beans and customizers as Boot would have. */
  public static ExistingCaching read(ApplicationContext context, boolean migrating) {
    SpringCacheProperties properties = SpringCacheProperties.read(context.getEnvironment());
    if (ApplicationRedis.SPRING_DATA) {
      return RedisCacheTakeover.read(context, properties, migrating);
    }
    if (migrating) {
      throw new BadSettingException(
          "Property 'molt.migrating' needs Spring Data Redis, which spells the old keys. Keep"
              + " spring-boot-starter-data-redis until the move is over.");
    }
    SpringCacheProperties.Redis redis = properties.redis();
    Duration ttl = redis.timeToLive() != null ? redis.timeToLive() : properties.caffeine().ttl();
    String prefix = redis.useKeyPrefix() ? redis.keyPrefix() : "";
    return of(
        ttl, redis.cacheNullValues(), new Layout(properties.cacheNames(), true, prefix, null));
  }

  private static ExistingCaching of(@Nullable Duration ttl, boolean cacheNulls, Layout layout) {
    Inherited all = new Inherited(Inherited.bounded(ttl), null, cacheNulls, null, null, null);
    return new ExistingCaching(all, name -> all, layout);
  }

  /** Returns what concerns all caches together. */
  public Layout layout() {
    return layout;
  }

  /**
   * Applies what a cache inherits. A {@code molt.*} property wins over it, except that {@code
   * molt.defaults} yields to what was configured for just this cache.
   */
  public void applyTo(CacheBuilder<Object, Object> cache, MoltSettings settings) {
    Inherited own = byName.apply(cache.name());
    CacheOptions forCache = settings.forCache(cache.name());
    BiPredicate<String, Boolean> applies =
        (setting, specific) ->
            !forCache.has(setting) && (specific || !settings.defaults().has(setting));

    if (own.ttl() != null) {
      if (applies.test("ttl", !own.ttl().equals(defaults.ttl()))) {
        cache.ttl(own.ttl());
      }
    } else if (own.ttlOf() != null && applies.test("ttl", !own.ttlOf().equals(defaults.ttlOf()))) {
      cache.ttlOf(own.ttlOf());
    }
    if (!own.cacheNulls() && applies.test("cache-absent", defaults.cacheNulls())) {
      cache.cacheAbsent(false);
    }
    if (own.codec() != null && applies.test("codec", !own.codec().equals(defaults.codec()))) {
      cache.codec(own.codec());
    }
    if (own.keyOf() != null) {
      cache.keyOf(own.keyOf());
    }
    if (own.legacyKey() != null) {
      cache.legacyKey(own.legacyKey());
    }
  }
}
