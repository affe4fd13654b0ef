package dev.molt.adapter;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The overrides of one service. Every method blocks, and throws {@link IllegalStateException} if
 * Redis does not answer.
 */
public interface Overrides {
  /** Returns those that are in force. */
  List<CacheOverride> inForce();

  /** Stores one, in place of the last for its cache and setting. */
  void post(CacheOverride override);

  /** Names the instances that have the cache and have applied an override which was just posted. */
  List<String> reached(CacheOverride override);

  /** Posts one or more, gives them time to spread, and names the instances that have the last. */
  default List<String> spread(List<CacheOverride> overrides) {
    overrides.forEach(this::post);
    new CompletableFuture<>()
        .completeOnTimeout(true, CacheOverride.SPREAD.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    return reached(overrides.get(overrides.size() - 1));
  }
}
