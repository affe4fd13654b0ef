package dev.molt.spring.internal.adopt;

import dev.molt.spring.internal.cache.SpringCache;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheWriter;

/**
 * Takes the place of a stock {@link RedisCache}, so that Molt sees keys and values as objects and
 * not only their bytes. While the cache is left alone, it is the stock cache.
 */
final class MoltRedisCache extends RedisCache {
  private final Supplier<@Nullable SpringCache> molt;

  MoltRedisCache(RedisCache stock, RedisCacheWriter writer, Supplier<@Nullable SpringCache> molt) {
    super(stock.getName(), writer, stock.getCacheConfiguration());
    this.molt = molt;
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    SpringCache cache = molt.get();
    return cache == null ? super.get(key) : cache.get(key);
  }

  @Override
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    SpringCache cache = molt.get();
    return cache == null ? super.get(key, type) : cache.get(key, type);
  }

  @Override
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    SpringCache cache = molt.get();
    return cache == null ? super.get(key, loader) : cache.get(key, loader);
  }

  @Override
  public CompletableFuture<ValueWrapper> retrieve(Object key) {
    SpringCache cache = molt.get();
    return cache == null ? super.retrieve(key) : cache.retrieve(key);
  }

  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    SpringCache cache = molt.get();
    return cache == null ? super.retrieve(key, loader) : cache.retrieve(key, loader);
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    SpringCache cache = molt.get();
    if (cache == null) {
      super.put(key, value);
    } else {
      cache.put(key, value);
    }
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    SpringCache cache = molt.get();
    return cache == null ? super.putIfAbsent(key, value) : cache.putIfAbsent(key, value);
  }

  @Override
  public void evict(Object key) {
    SpringCache cache = molt.get();
    if (cache == null) {
      super.evict(key);
    } else {
      cache.evict(key);
    }
  }

  @Override
  public boolean evictIfPresent(Object key) {
    SpringCache cache = molt.get();
    return cache == null ? super.evictIfPresent(key) : cache.evictIfPresent(key);
  }

  @Override
  public boolean invalidate() {
    SpringCache cache = molt.get();
    return cache == null ? super.invalidate() : cache.invalidate();
  }
}
