package dev.molt.benchmarks;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An open cache, as an application would use it. */
interface Client extends AutoCloseable {

  static Client open(CacheSetup setup) {
    return switch (setup.contender()) {
      case MOLT, NEAR -> new MoltClient(setup);
      case SPRING, JACKSON, TUNED, SCAN -> SpringClient.on(setup, Managers.springData(setup));
      case REDISSON -> SpringClient.on(setup, Managers.redisson(setup));
      case JETCACHE -> new JetCacheClient(setup);
      case RAW -> new RawClient(setup);
      case MOLT_CACHEABLE, MOLT_METRICS, MOLT_OBSERVED -> CacheableClient.onStarter(setup);
      case IN_PLACE, UNADOPTED, SWITCHED -> new OwnManagerClient(setup);
      case SPRING_CACHEABLE, TUNED_CACHEABLE ->
          CacheableClient.on(setup, Managers.springData(setup));
    };
  }

  /** Returns the cached value, or loads and stores it. */
  @Nullable Object get(Long key);

  /** Reads and checks each key, in the quickest way that the library has. */
  default void getAll(List<Long> keys) {
    keys.forEach(key -> Value.check(key, get(key)));
  }

  default CompletableFuture<@Nullable Object> getAsync(Long key) {
    throw new UnsupportedOperationException("This contender has no async load.");
  }

  default void put(Long key, Object value) {
    throw new UnsupportedOperationException("This contender has no load with puts.");
  }

  default void clear() {
    throw new UnsupportedOperationException("This contender is not cleared.");
  }

  /** Surrounds one thread's whole turn. */
  default void around(Runnable turn) {
    turn.run();
  }

  Counts counts();

  @Override
  void close();
}
