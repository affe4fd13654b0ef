package dev.molt.spring.internal.adopt;

import static java.util.Objects.requireNonNullElse;

import dev.molt.spring.internal.cache.SpringCache;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheWriter;

/**
 * Takes the place of a stock {@link RedisCache}, so that Molt sees keys and values as objects and
 * not only their bytes. While the cache is left alone, it is the stock cache.
 */
final class MoltRedisCache extends RedisCache {
  private final RedisCache stock;
  private final Supplier<@Nullable SpringCache> molt;

  MoltRedisCache(RedisCache stock, RedisCacheWriter writer, Supplier<@Nullable SpringCache> molt) {
    super(stock.getName(), writer, stock.getCacheConfiguration());
    this.stock = stock;
    this.molt = molt;
  }

  private Cache target() {
    return requireNonNullElse(molt.get(), stock);
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    return target().get(key);
  }

  @Override
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    return target().get(key, type);
  }

  @Override
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    return target().get(key, loader);
  }

  @Override
  public CompletableFuture<ValueWrapper> retrieve(Object key) {
    SpringCache cache = molt.get();
    return (cache == null ? stock.retrieve(key) : cache.retrieve(key));
  }

  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    return target().retrieve(key, loader);
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    target().put(key, value);
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    return target().putIfAbsent(key, value);
  }

  @Override
  public void evict(Object key) {
    target().evict(key);
  }

  @Override
  public boolean evictIfPresent(Object key) {
    return target().evictIfPresent(key);
  }

  @Override
  public boolean invalidate() {
    return target().invalidate();
  }
}
