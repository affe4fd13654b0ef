package dev.molt.shop;

import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** The shop's own cache manager. Molt adopts it when it is on the class path. */
@Configuration(proxyBeanMethods = false)
@Profile("!in-process")
class CacheConfiguration {
  @Bean
  RedisCacheManager cacheManager(
      RedisConnectionFactory redis, @Value("${spring.cache.redis.time-to-live}") Duration ttl) {
    // DevTools loads the shop's classes with a loader that the serializer would not find by itself.
    ClassLoader classes = getClass().getClassLoader();
    return RedisCacheManager.builder(redis)
        .cacheDefaults(RedisCacheConfiguration.defaultCacheConfig(classes).entryTtl(ttl))
        .build();
  }
}
