package dev.molt.spring.internal.existing;

import dev.molt.CacheBuilder;
import dev.molt.spring.internal.settings.BadSettingException;
import dev.molt.spring.internal.settings.MoltSettings;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/**
 * What the application's cache configuration means for the caches that no adopted manager opens.
 */
public final class ExistingCaching {
  private final BiConsumer<CacheBuilder<Object, Object>, MoltSettings> inherit;
  private final Shared shared;
  private final Set<String> adopted = ConcurrentHashMap.newKeySet();

  /**
   * What concerns all caches together.
   *
   * @param keyPrefix what stood before every cache's name; empty if nothing
   * @param connectionFactory the factory that the caches use, if that is known
   */
  public record Shared(String keyPrefix, @Nullable Object connectionFactory) {}

  ExistingCaching(BiConsumer<CacheBuilder<Object, Object>, MoltSettings> inherit, Shared shared) {
    this.inherit = inherit;
    this.shared = shared;
  }

  /** For a Molt that takes the place of no configuration. */
  public static ExistingCaching none(@Nullable Object connectionFactory) {
    return new ExistingCaching((cache, settings) -> {}, new Shared("", connectionFactory));
  }

  /** Reads {@code spring.cache.*}, for an application without Spring Data Redis. */
  public static ExistingCaching fromProperties(Environment environment, boolean migrating) {
    if (migrating) {
      throw new BadSettingException(
          "Property 'molt.migrating' needs Spring Data Redis, which spells the old keys. Keep"
              + " spring-boot-starter-data-redis until the move is over.");
    }
    SpringCacheProperties properties = SpringCacheProperties.read(environment);
    SpringCacheProperties.Redis redis = properties.redis();
    Duration ttl = redis.timeToLive() != null ? redis.timeToLive() : properties.caffeine().ttl();
    Inherited all = new Inherited(Inherited.bounded(ttl), null, redis.cacheNullValues(), null);
    return new ExistingCaching(
        (cache, settings) -> all.applyTo(cache, all, settings),
        new Shared(redis.useKeyPrefix() ? redis.keyPrefix() : "", null));
  }

  public Shared shared() {
    return shared;
  }

  /** Says that an adopted manager gives this cache its settings. */
  public void leaveOut(String cache) {
    adopted.add(cache);
  }

  public void applyTo(CacheBuilder<Object, Object> cache, MoltSettings settings) {
    if (!adopted.contains(cache.name())) {
      inherit.accept(cache, settings);
    }
  }
}
