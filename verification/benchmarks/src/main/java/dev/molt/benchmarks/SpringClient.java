package dev.molt.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** A Spring {@link Cache}, called as plain {@code @Cacheable} calls it: get, and put on a miss. */
record SpringClient(Cache cache, Source source, Runnable shutDown) implements Client {

  static Client on(CacheSetup setup, Source source, Managers.Managed managed) {
    Cache cache = requireNonNull(managed.manager().getCache(setup.cacheName()));
    return new SpringClient(cache, source, managed.shutDown());
  }

  @Override
  public @Nullable Object get(Long key) {
    Cache.ValueWrapper hit = cache.get(key);
    if (hit != null) {
      return hit.get();
    }
    Object value = source.load(key);
    cache.put(key, value);
    return value;
  }

  @Override
  public void put(Long key, Object value) {
    cache.put(key, value);
  }

  @Override
  public void clear() {
    cache.clear();
  }

  @Override
  public Counts counts() {
    return Counts.of(source, List.of());
  }

  @Override
  public void close() {
    shutDown.run();
  }
}
