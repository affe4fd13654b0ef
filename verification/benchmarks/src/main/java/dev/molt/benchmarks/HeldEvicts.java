package dev.molt.benchmarks;

import java.time.Duration;
import java.util.stream.DoubleStream;

/** Times evicts of keys that another instance is holding in its near cache. */
final class HeldEvicts {
  /** So many that the key is plainly a much-read one, and stays worth holding after a change. */
  private static final int NEAR_HITS = 1_000;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private int evicts;

  /** Returns the milliseconds of each evict. The keys take turns, so none is written often. */
  double[] run(Instances instances, Trial trial, double seconds) {
    instances.writer();
    DoubleStream.Builder millis = DoubleStream.builder();
    long end = System.nanoTime() + (long) (seconds * 1e9);
    do {
      int key = evicts++ % trial.keys();
      hold(instances.reader, key);
      millis.add(instances.change(key) / 1e6);
      instances.staleReads.read(instances.reader, key);
    } while (System.nanoTime() - end < 0);
    return millis.build().toArray();
  }

  /** Returns straight after a read that was a near hit. */
  private static void hold(Client reader, int key) {
    long start = System.nanoTime();
    long first = reader.counts().nearHits();
    for (long before = first; System.nanoTime() - start < PATIENCE.toNanos(); ) {
      reader.read(key);
      long after = reader.counts().nearHits();
      if (after > before && after - first >= NEAR_HITS) {
        return;
      }
      before = after;
    }
    throw new IllegalStateException(
        "The near cache did not hold key "
            + key
            + " after "
            + PATIENCE.toSeconds()
            + " s of reads.");
  }
}
