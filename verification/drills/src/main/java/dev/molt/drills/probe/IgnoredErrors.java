package dev.molt.drills.probe;

import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.LoggingCacheErrorHandler;
import org.springframework.context.annotation.Configuration;

/** The usual hardening of {@code RedisCacheManager}: log a Redis error and go to the database. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty("probe.ignore-cache-errors")
class IgnoredErrors implements CachingConfigurer {
  @Override
  public CacheErrorHandler errorHandler() {
    return new LoggingCacheErrorHandler();
  }
}
