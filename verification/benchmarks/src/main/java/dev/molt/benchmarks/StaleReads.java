package dev.molt.benchmarks;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;

/** Counts the reads that began after an evict had returned, and still got an older version. */
final class StaleReads {
  /** For each key, the newest version whose evict has returned. */
  private final AtomicIntegerArray promised;

  private final LongAdder count = new LongAdder();

  StaleReads(int keys) {
    promised = new AtomicIntegerArray(keys);
  }

  void evicted(int key, int version) {
    promised.accumulateAndGet(key, version, Math::max);
  }

  void read(Client client, int key) {
    int oldestAllowed = promised.get(key);
    if (Value.check(key, client.get((long) key)) < oldestAllowed) {
      count.increment();
    }
  }

  long count() {
    return count.sum();
  }
}
