package dev.molt.spi;

import java.time.Duration;
import java.util.Map;

/**
 * One cache's figures on this instance since it was opened.
 *
 * <pre>{@code
 * CacheStats stats = products.stats();
 * log.info("hit ratio {}, loads {}", stats.hitRatio(), stats.count(CacheEvent.LOAD));
 * }</pre>
 *
 * @param counts how often each event happened
 * @param loadTime the time spent in loaders
 * @param encodedBytes the total size of the values that were encoded for storing
 */
public record CacheStats(Map<CacheEvent, Long> counts, Duration loadTime, long encodedBytes) {

  /** Returns how often the event happened. */
  public long count(CacheEvent event) {
    return counts.getOrDefault(event, 0L);
  }

  /** Returns the share of reads that were hits, or 0 before the first read. */
  public double hitRatio() {
    long hits = count(CacheEvent.HIT);
    long reads = hits + count(CacheEvent.MISS) + count(CacheEvent.ERROR);
    return reads == 0 ? 0 : (double) hits / reads;
  }
}
