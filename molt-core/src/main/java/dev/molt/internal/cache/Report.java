package dev.molt.internal.cache;

import dev.molt.adapter.Printable;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheStats;
import dev.molt.spi.Observer;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts, observes and logs what happens in one cache. */
public final class Report {
  private static final Logger log = LoggerFactory.getLogger("dev.molt.MoltCache");
  private static final int MOST_WARNINGS = 100;

  private final String cache;
  private final Observer observer;
  private final Executor workers;
  private final Map<CacheEvent, LongAdder> counts = new EnumMap<>(CacheEvent.class);
  private final LongAdder loadNanos = new LongAdder();
  private final LongAdder encodedBytes = new LongAdder();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  public Report(String cache, Observer observer, Executor workers) {
    this.cache = cache;
    this.observer = observer;
    this.workers = workers;
    for (CacheEvent event : CacheEvent.values()) {
      counts.put(event, new LongAdder());
    }
  }

  @SuppressWarnings("NullAway") // The map has every event.
  public void count(CacheEvent event) {
    counts.get(event).increment();
  }

  @SuppressWarnings("NullAway") // The map has every event.
  public long countOf(CacheEvent event) {
    return counts.get(event).sum();
  }

  public void hit(@Nullable Object value) {
    count(CacheEvent.HIT);
    if (value == null) {
      count(CacheEvent.ABSENT_HIT);
    }
  }

  public void loaded(long nanos) {
    loadNanos.add(nanos);
  }

  void encoded(int bytes) {
    encodedBytes.add(bytes);
    observer.encoded(cache, bytes);
  }

  public Observer.@Nullable Span start(Observer.Operation operation) {
    return observer.start(cache, operation);
  }

  /** Counts and observes a change, which ends on the I/O thread. */
  public void change(
      CacheEvent event, Observer.Operation operation, CompletableFuture<Invalidation.Result> sent) {
    count(event);
    Observer.Span span = start(operation);
    if (span != null) {
      Futures.detach(sent.thenAcceptAsync(result -> span.end(result.failed() != 0), workers));
    }
  }

  public void uncacheable(CacheEvent event, String consequence, @Nullable String causeAndFix) {
    count(event);
    warnOnce(consequence + ": " + causeAndFix);
  }

  /** Logs "Cache 'name'" and the rest of the sentence, unless that was logged before. */
  public void warnOnce(String rest) {
    if (warned.size() < MOST_WARNINGS && warned.add(rest)) {
      warn(rest);
    }
  }

  /** Does the same for something that costs speed and needs no fix. */
  public void noteOnce(String rest) {
    noteOnce(rest, rest);
  }

  /** Logs once for each subject, whatever the words. */
  void noteOnce(Object subject, String rest) {
    if (warned.size() < MOST_WARNINGS && warned.add(subject.toString())) {
      log.info("Cache '{}' {}", cache, Printable.of(rest));
    }
  }

  public void warn(String rest) {
    log.warn("Cache '{}' {}", cache, Printable.of(rest));
  }

  public CacheStats stats() {
    Map<CacheEvent, Long> sums = new EnumMap<>(CacheEvent.class);
    counts.forEach((event, count) -> sums.put(event, count.sum()));
    return new CacheStats(
        Collections.unmodifiableMap(sums), Duration.ofNanos(loadNanos.sum()), encodedBytes.sum());
  }
}
