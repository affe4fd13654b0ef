package dev.molt.benchmarks;

import dev.molt.Molt;
import dev.molt.MoltCache;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Molt without Spring, and so compact. It has a TTL and no near cache. */
final class MoltClient implements Client {
  private final Molt molt;
  private final MoltCache<Long, Object> cache;
  private final Source source;
  private final Function<Long, Object> loader;

  MoltClient(CacheSetup setup, Source source) {
    this.source = source;
    loader = source::load;
    molt = Molt.builder("catalog").redis(setup.url()).build();
    cache =
        molt.cache(
            setup.cacheName(),
            setup.value().type(),
            settings -> settings.ttl(CacheSetup.TTL).noNearCache());
  }

  @Override
  public @Nullable Object get(Long key) {
    return cache.get(key, loader);
  }

  @Override
  public void getAll(List<Long> keys) {
    Map<Long, Object> found = cache.getAll(keys, source::loadAll);
    keys.forEach(key -> Value.check(key, found.get(key)));
  }

  @Override
  public CompletableFuture<@Nullable Object> getAsync(Long key) {
    return cache.getAsync(key, missed -> CompletableFuture.completedFuture(source.load(missed)));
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
    return Counts.of(source, molt.caches());
  }

  @Override
  public void close() {
    molt.close();
  }
}
