package dev.molt.benchmarks;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.CacheEvent;
import io.lettuce.core.RedisClient;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/** How long a near cache goes on serving a value after another instance's evict has returned. */
record Staleness(
    long evicts, long staleAfter, double p99Micros, double maxMicros, double roundTripMicros) {
  private static final int KEYS = 1_000;
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(30);

  static Staleness measure(CacheSetup setup, double seconds) {
    try (Molt reading = Molt.builder("staleness").redis(setup.url()).build();
        Molt writing = Molt.builder("staleness").redis(setup.url()).build();
        RedisClient redis = RedisClient.create(setup.url())) {
      MoltCache<Long, Product> reader =
          reading.cache("items", Product.class, c -> c.nearMaxSize(KEYS));
      MoltCache<Long, Product> writer = writing.cache("items", Product.class);
      var commands = redis.connect().sync();
      Histogram stale = new Histogram(3);
      Histogram roundTrips = new Histogram(3);
      // The first pass is the warm-up.
      for (int pass = 0; pass < 2; pass++) {
        stale.reset();
        roundTrips.reset();
        long end = System.nanoTime() + (long) (seconds * 1e9);
        for (long i = 0; System.nanoTime() - end < 0; i++) {
          stale.recordValue(staleNanos(reader, writer, i % KEYS));
          long start = System.nanoTime();
          commands.ping();
          roundTrips.recordValue(System.nanoTime() - start);
        }
      }
      return new Staleness(
          stale.getTotalCount(),
          stale.getTotalCount() - stale.getCountAtValue(0),
          stale.getValueAtPercentile(99) / 1e3,
          stale.getMaxValue() / 1e3,
          roundTrips.getValueAtPercentile(50) / 1e3);
    }
  }

  /** Returns the time to the start of the first read that misses, or 0 if the very first does. */
  private static long staleNanos(
      MoltCache<Long, Product> reader, MoltCache<Long, Product> writer, long key) {
    long start = System.nanoTime();
    long nearHits = reader.stats().count(CacheEvent.NEAR_HIT);
    while (reader.stats().count(CacheEvent.NEAR_HIT) == nearHits) {
      reader.get(key, Product::of);
      giveUpIfLate(start, "The near cache did not keep the value.");
    }
    writer.evict(key);
    long evicted = System.nanoTime();
    long readAt = evicted;
    while (reader.getIfPresent(key) != null) {
      giveUpIfLate(evicted, "The near cache never dropped an evicted value.");
      // Spinning would take the core from the thread that brings the news.
      LockSupport.parkNanos(1_000);
      readAt = System.nanoTime();
    }
    return readAt - evicted;
  }

  private static void giveUpIfLate(long since, String problem) {
    if (System.nanoTime() - since > PATIENCE) {
      throw new IllegalStateException(problem);
    }
  }
}
