package dev.molt.spring.internal.existing;

import dev.molt.spring.internal.compat.BootType;
import dev.molt.spring.internal.existing.ExistingCaching.Layout;
import dev.molt.spring.internal.settings.BadSettingException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.cache.FixedDurationTtlFunction;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheManager.RedisCacheManagerBuilder;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.cache.RedisCacheWriter.TtlFunction;

/** Runs the application's customizers on a {@code RedisCacheManager} builder and reads it back. */
final class RedisCacheTakeover {
  private final String keyPrefix;
  private final boolean migrating;

  private RedisCacheTakeover(String keyPrefix, boolean migrating) {
    this.keyPrefix = keyPrefix;
    this.migrating = migrating;
  }

  static ExistingCaching read(
      ApplicationContext context, SpringCacheProperties properties, boolean migrating) {
    RedisCacheManagerBuilder builder =
        RedisCacheManager.builder()
            .cacheDefaults(
                context
                    .getBeanProvider(RedisCacheConfiguration.class)
                    .getIfAvailable(() -> fromProperties(properties)))
            .initialCacheNames(new LinkedHashSet<>(properties.cacheNames()));
    for (Object customizer : BootType.REDIS_BUILDER_CUSTOMIZER.beans(context)) {
      BootType.call(customizer, "customize", builder);
    }

    RedisCacheConfiguration defaults = builder.cacheDefaults();
    String keyPrefix = Objects.requireNonNullElse(RedisCacheKeys.constantPrefix(defaults), "");
    RedisCacheTakeover takeover = new RedisCacheTakeover(keyPrefix, migrating);
    // The builder has no getters for these two.
    DirectFieldAccessor fields = new DirectFieldAccessor(builder);
    Layout layout =
        new Layout(
            List.copyOf(builder.getConfiguredCaches()),
            Boolean.TRUE.equals(fields.getPropertyValue("allowRuntimeCacheCreation")),
            keyPrefix,
            connectionFactoryOf(fields.getPropertyValue("cacheWriter")));
    return new ExistingCaching(
        takeover.inherited("*", defaults),
        name -> takeover.inherited(name, builder.getCacheConfigurationFor(name).orElse(defaults)),
        layout);
  }

  private static RedisCacheConfiguration fromProperties(SpringCacheProperties properties) {
    SpringCacheProperties.Redis redis = properties.redis();
    RedisCacheConfiguration configuration =
        RedisCacheConfiguration.defaultCacheConfig().prefixCacheNameWith(redis.keyPrefix());
    if (redis.timeToLive() != null) {
      configuration = configuration.entryTtl(redis.timeToLive());
    }
    if (!redis.cacheNullValues()) {
      configuration = configuration.disableCachingNullValues();
    }
    return redis.useKeyPrefix() ? configuration : configuration.disableKeyPrefix();
  }

  /** Spring's own writer differs only in locking and in how it clears, and Molt needs neither. */
  private static @Nullable Object connectionFactoryOf(@Nullable Object writer) {
    if (writer == null) {
      return null;
    }
    if (!writer.getClass().getPackageName().equals(RedisCacheWriter.class.getPackageName())) {
      throw new BadSettingException(
          "A RedisCacheManagerBuilderCustomizer sets the cache writer %s, which Molt cannot call. Remove the cacheWriter(...) call; for compression, encryption and TTL jitter Molt has settings."
              .formatted(writer.getClass().getName()));
    }
    return new DirectFieldAccessor(writer).getPropertyValue("connectionFactory");
  }

  private Inherited inherited(String name, RedisCacheConfiguration configuration) {
    if (configuration.isTimeToIdleEnabled()) {
      throw new BadSettingException(
          "The RedisCacheConfiguration of cache '%s' has enableTimeToIdle(), but in Molt the TTL bounds staleness and no read extends it. Remove that call; hot keys are reloaded before they expire."
              .formatted(name));
    }
    RedisCacheKeys keys = new RedisCacheKeys(name, configuration);
    if (migrating && !keys.writesPlainKeys()) {
      throw new BadSettingException(
          "Property 'molt.migrating' needs keys in plain UTF-8, but cache '%s' has another key serializer. Remove the property, and stop all old instances before the new ones start."
              .formatted(name));
    }
    TtlFunction ttl = configuration.getTtlFunction();
    return new Inherited(
        ttl instanceof FixedDurationTtlFunction fixed ? Inherited.bounded(fixed.duration()) : null,
        ttl instanceof FixedDurationTtlFunction ? null : new TtlOf(ttl),
        configuration.getAllowCacheNullValues(),
        PairCodec.unlessJdk(configuration.getValueSerializationPair()).orElse(null),
        keys.keyOf(keyPrefix),
        migrating ? keys::redisKey : null);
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
