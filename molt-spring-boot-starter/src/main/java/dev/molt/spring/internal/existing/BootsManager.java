package dev.molt.spring.internal.existing;

import dev.molt.spring.internal.compat.BootType;
import java.util.LinkedHashSet;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheManager.RedisCacheManagerBuilder;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Builds the manager that Boot would have, had the application no {@code MoltCacheManager}. */
public final class BootsManager {
  private BootsManager() {}

  public static RedisCacheManager build(
      ApplicationContext context, RedisConnectionFactory factory) {
    SpringCacheProperties properties = SpringCacheProperties.read(context.getEnvironment());
    RedisCacheManagerBuilder builder =
        RedisCacheManager.builder(factory)
            .cacheDefaults(
                context
                    .getBeanProvider(RedisCacheConfiguration.class)
                    .getIfAvailable(
                        () -> fromProperties(properties.redis(), context.getClassLoader())))
            .initialCacheNames(new LinkedHashSet<>(properties.cacheNames()));
    for (Object customizer : BootType.REDIS_BUILDER_CUSTOMIZER.beans(context)) {
      BootType.call(customizer, "customize", builder);
    }
    RedisCacheManager manager = builder.build();
    manager.afterPropertiesSet();
    return manager;
  }

  private static RedisCacheConfiguration fromProperties(
      SpringCacheProperties.Redis redis, @Nullable ClassLoader loader) {
    RedisCacheConfiguration configuration =
        RedisCacheConfiguration.defaultCacheConfig(loader).prefixCacheNameWith(redis.keyPrefix());
    if (redis.timeToLive() != null) {
      configuration = configuration.entryTtl(redis.timeToLive());
    }
    if (!redis.cacheNullValues()) {
      configuration = configuration.disableCachingNullValues();
    }
    return redis.useKeyPrefix() ? configuration : configuration.disableKeyPrefix();
  }
}
