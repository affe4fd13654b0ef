package dev.molt.benchmarks;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An open cache, as an application would use it. */
interface Client extends AutoCloseable {

  static Client open(CacheSetup setup, Source source) {
    return switch (setup.contender()) {
      case MOLT -> new MoltClient(setup, source);
      case SPRING, JACKSON, TUNED, SCAN ->
          SpringClient.on(setup, source, Managers.springData(setup));
      case REDISSON -> SpringClient.on(setup, source, Managers.redisson(setup));
      case JETCACHE -> new JetCacheClient(setup, source);
      case JETCACHE_CACHED, JETCACHE_BOTH -> new JetCachedClient(setup, source);
      case RAW -> new RawClient(setup, source);
      case MOLT_CACHEABLE, MOLT_METRICS, MOLT_OBSERVED -> CacheableClient.onStarter(setup, source);
      case DEFAULTS, DEFAULTS_COMPACT, IN_PLACE, UNADOPTED, SWITCHED ->
          new OwnManagerClient(setup, source);
      case SPRING_CACHEABLE, JACKSON_CACHEABLE, TUNED_CACHEABLE ->
          CacheableClient.on(setup, source, Managers.springData(setup));
      case REDISSON_CACHEABLE -> CacheableClient.on(setup, source, Managers.redisson(setup));
      case SHOP, SHOP_UNADOPTED -> new ShopClient(setup);
    };
  }

  /** Returns the cached value, or loads and stores it. */
  @Nullable Object get(Long key);

  /** Reads a key, and throws unless the answer is that key's. */
  default void read(long key) {
    Value.check(key, get(key));
  }

  /** Reads and checks each key, in the quickest way that the library has. */
  default void getAll(List<Long> keys) {
    keys.forEach(this::read);
  }

  default CompletableFuture<@Nullable Object> getAsync(Long key) {
    throw new UnsupportedOperationException("This contender has no async load.");
  }

  default void put(Long key, Object value) {
    throw new UnsupportedOperationException("This contender has no load with puts.");
  }

  default void evict(Long key) {
    throw new UnsupportedOperationException("This contender has no load with evicts.");
  }

  default void clear() {
    throw new UnsupportedOperationException("This contender is not cleared.");
  }

  /** Surrounds one thread's whole turn. */
  default void around(Runnable turn) {
    turn.run();
  }

  /** Returns the time so far of the JIT compiler in the JVM that holds the cache. */
  default long compilingMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }

  Counts counts();

  @Override
  void close();
}
