package dev.molt;

import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.CacheEvent;
import dev.molt.testkit.CountingSource;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Two instances that read and update 200 keys until closed, and note every stale read. */
final class Traffic implements AutoCloseable {
  static final int KEYS = 200;

  final List<Molt> instances;
  final List<MoltCache<Object, String>> caches;

  private final Fleet fleet;
  private final AtomicIntegerArray acknowledged = new AtomicIntegerArray(KEYS);
  private final AtomicBoolean done = new AtomicBoolean();
  private final AtomicLong writes = new AtomicLong();
  private final AtomicLong staleReads = new AtomicLong();
  private final List<CompletableFuture<Boolean>> threads;

  Traffic(Fleet fleet) {
    this.fleet = fleet;
    instances = List.of(fleet.instance(), fleet.instance());
    caches = instances.stream().map(molt -> Fleet.open(molt, "items", c -> {})).toList();
    threads = fleet.start(4, this::run);
    awaitFlow();
  }

  private boolean run(int thread) {
    for (int step = thread; !done.get(); step += 7) {
      int key = step % KEYS;
      if (thread < 2) {
        read(caches.get(thread), key);
      } else {
        update(thread - 2, key);
      }
      LockSupport.parkNanos(Duration.ofMillis(thread < 2 ? 1 : 10).toNanos());
    }
    return true;
  }

  private void read(MoltCache<Object, String> cache, int key) {
    int atLeast = acknowledged.get(key);
    if (CountingSource.versionOf(cache.get(key, fleet.source::load)) < atLeast) {
      staleReads.incrementAndGet();
    }
  }

  private void update(int instance, int key) {
    int version = CountingSource.versionOf(fleet.source.update(key));
    if (Fleet.send(
            Adapters.engineOf(caches.get(instance)).eviction(Fleet.key(caches.get(instance), key)))
        .isAcknowledged()) {
      acknowledged.accumulateAndGet(key, version, Math::max);
      writes.incrementAndGet();
    }
  }

  /** Returns when Redis is fully in use, and both hits and updates have gone through it. */
  void awaitFlow() {
    until(
        () ->
            instances.stream()
                .allMatch(molt -> molt.stats().healthy() && molt.stats().journalDepth() == 0));
    long hits = Fleet.count(CacheEvent.HIT, caches);
    long written = writes.get();
    until(() -> Fleet.count(CacheEvent.HIT, caches) > hits + 200 && writes.get() > written + 20);
  }

  long staleReads() {
    return staleReads.get();
  }

  /** Also checks that no call has failed, and that every key ends up right. */
  @Override
  public void close() {
    done.set(true);
    Fleet.results(threads);
    until(() -> instances.stream().allMatch(molt -> molt.stats().journalDepth() == 0));
    for (int key = 0; key < KEYS; key++) {
      assertThat(fleet.read(caches.get(key % 2), key)).isEqualTo(fleet.source.current(key));
    }
  }
}
