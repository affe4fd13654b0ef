package dev.molt.benchmarks;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One turn of evicts of cached keys that nobody holds, while another instance reads other keys.
 *
 * @param reads the other instance's reads meanwhile
 * @param reader what those reads were
 * @param writerErrors the evicts that Redis did not take
 */
record UnheldEvicts(double seconds, long reads, Counts reader, long writerErrors) {
  static final int EVICTS = 10_000;
  static final int HOT_KEYS = 100;

  /** A fixed rate gives both sides the same work beside their evicts. */
  static final int READS_PER_SECOND = 2_000;

  private static final int READS_TO_HOLD = 20;
  private static final int FILL_THREADS = 16;

  static UnheldEvicts measure(Instances instances, Driver driver) {
    Client reader = instances.reader;
    Client writer = instances.writer();
    // Each of these is read just once, which caches it and is too little for a hold.
    long first = driver.takeUnusedKeys(EVICTS);
    driver.forEach(EVICTS, FILL_THREADS, i -> writer.read(first + i));
    driver.forEach(HOT_KEYS * READS_TO_HOLD, 1, i -> reader.read(i / READS_TO_HOLD));

    Counts read = reader.counts();
    Counts written = writer.counts();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Long> reads =
        CompletableFuture.supplyAsync(
            () -> readUntil(done, reader), task -> new Thread(task).start());
    long start = System.nanoTime();
    try {
      for (int i = 0; i < EVICTS; i++) {
        writer.evict(first + i);
      }
    } finally {
      done.set(true);
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    UnheldEvicts turn =
        new UnheldEvicts(
            seconds,
            reads.join(),
            reader.counts().since(read),
            writer.counts().since(written).errors());
    long loads = instances.source.loads();
    writer.read(first + EVICTS - 1);
    if (instances.source.loads() == loads) {
      throw new IllegalStateException("An evicted key was still cached.");
    }
    return turn;
  }

  private static long readUntil(AtomicBoolean done, Client reader) {
    long start = System.nanoTime();
    long reads = 0;
    while (!done.get()) {
      reader.read(reads++ % HOT_KEYS);
      Pace.until(start + reads * TimeUnit.SECONDS.toNanos(1) / READS_PER_SECOND);
    }
    return reads;
  }

  /** Returns whether the reader kept its pace, and mostly held its keys if it has a near cache. */
  boolean asIntendedFor(Contender contender) {
    return reads >= 0.9 * READS_PER_SECOND * seconds
        && (contender.hasNearCache() ? 2 * reader.nearHits() > reads : reader.nearHits() == 0)
        && reader.loads() + reader.errors() + writerErrors <= Series.TOLERANCE * EVICTS;
  }
}
