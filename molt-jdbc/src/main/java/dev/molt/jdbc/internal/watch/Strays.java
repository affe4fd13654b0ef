package dev.molt.jdbc.internal.watch;

import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicLong;

/** What threads do outside any load. One of them may be working for a load all the same. */
final class Strays {
  final Trail reads = new Trail();
  private final AtomicLong loads = new AtomicLong();

  /** The last load that had begun when any of them, or one of a fork-join pool, read a cache. */
  private final AtomicLong anyAt = new AtomicLong();

  private final AtomicLong poolAt = new AtomicLong();

  long nextLoad() {
    return loads.incrementAndGet();
  }

  /** It writes only once for each load, so that hits share no changing memory. */
  void usedCache() {
    long last = loads.get();
    raise(anyAt, last);
    if (Thread.currentThread() instanceof ForkJoinWorkerThread) {
      raise(poolAt, last);
    }
  }

  private static void raise(AtomicLong mark, long to) {
    if (mark.get() < to) {
      mark.accumulateAndGet(to, Math::max);
    }
  }

  boolean usedCacheSince(long load) {
    return anyAt.get() >= load;
  }

  boolean poolUsedCacheSince(long load) {
    return poolAt.get() >= load;
  }
}
