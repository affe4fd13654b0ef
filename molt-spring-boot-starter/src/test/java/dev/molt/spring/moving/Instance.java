package dev.molt.spring.moving;

import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

/** A running application. */
record Instance(Mode mode, ConfigurableApplicationContext context) implements AutoCloseable {
  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  Catalog catalog() {
    return bean(Catalog.class);
  }

  Cache cache(String name) {
    return context.getBean("cacheManager", CacheManager.class).getCache(name);
  }

  StringRedisTemplate template() {
    return bean(StringRedisTemplate.class);
  }

  @Override
  public void close() {
    context.close();
  }
}
