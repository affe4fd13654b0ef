package dev.molt.spring.internal.adopt;

import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheStats;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.data.redis.cache.CacheStatistics;

/** Molt's counts as Spring Data's statistics, which Boot's meters read too. */
record Statistics(String name, CacheStats now, Statistics.Start start) implements CacheStatistics {
  /** When the counting began, and the counts at the last reset. */
  record Start(Instant since, Instant reset, CacheStats counts) {}

  private long count(CacheEvent... events) {
    return Stream.of(events).mapToLong(event -> now.count(event) - start.counts.count(event)).sum();
  }

  @Override
  public String getCacheName() {
    return name;
  }

  @Override
  public long getPuts() {
    return count(CacheEvent.FILL, CacheEvent.PUT);
  }

  @Override
  public long getGets() {
    return count(CacheEvent.HIT, CacheEvent.MISS, CacheEvent.ERROR);
  }

  @Override
  public long getHits() {
    return count(CacheEvent.HIT);
  }

  @Override
  public long getMisses() {
    return count(CacheEvent.MISS);
  }

  @Override
  public long getPending() {
    return 0;
  }

  @Override
  public long getDeletes() {
    return count(CacheEvent.EVICT);
  }

  @Override
  public long getLockWaitDuration(TimeUnit unit) {
    return 0;
  }

  @Override
  public Instant getSince() {
    return start.since;
  }

  @Override
  public Instant getLastReset() {
    return start.reset;
  }
}
