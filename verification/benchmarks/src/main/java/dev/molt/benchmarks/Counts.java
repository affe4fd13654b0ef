package dev.molt.benchmarks;

import dev.molt.MoltCache;
import dev.molt.spi.CacheEvent;
import java.util.Collection;

/** What tells a real hit from something else: loader calls, failed reads and near hits. */
record Counts(long loads, long errors, long nearHits) {

  static Counts of(Source source, Collection<MoltCache<?, ?>> caches) {
    return new Counts(
        source.loads(), sum(caches, CacheEvent.ERROR), sum(caches, CacheEvent.NEAR_HIT));
  }

  Counts since(Counts earlier) {
    return new Counts(loads - earlier.loads, errors - earlier.errors, nearHits - earlier.nearHits);
  }

  /** For measures that have no {@link Series} to flag a near hit. */
  void requireNoNearHit(Contender contender) {
    if (nearHits > 0) {
      throw new IllegalStateException(
          contender + " must have its near cache off, but had " + nearHits + " near hits.");
    }
  }

  private static long sum(Collection<MoltCache<?, ?>> caches, CacheEvent event) {
    return caches.stream().mapToLong(cache -> cache.stats().count(event)).sum();
  }
}
