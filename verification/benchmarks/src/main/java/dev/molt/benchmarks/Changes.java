package dev.molt.benchmarks;

import dev.molt.testkit.Zipf;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Changes and evicts Zipf keys at a fixed rate during a turn. */
final class Changes {
  static final int PER_SECOND = 20;

  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(1) / PER_SECOND;

  private final Instances instances;
  private final Zipf keys;
  private final SplittableRandom random;

  Changes(Instances instances, Zipf keys, SplittableRandom random) {
    this.instances = instances;
    this.keys = keys;
    this.random = random;
    // Starting the second instance must not fall into the turn.
    instances.writer();
  }

  /**
   * Returns how many evicts began before the end. Each has a thread, so that a contender whose
   * evicts are slow does not get fewer.
   */
  long makeUntil(long end, Executor threads) {
    List<CompletableFuture<Boolean>> evicts = new ArrayList<>();
    for (long due = System.nanoTime(); due - end < 0; due += INTERVAL) {
      Pace.until(due);
      int key = keys.next(random);
      evicts.add(
          CompletableFuture.supplyAsync(
              () -> {
                boolean inTime = System.nanoTime() - end < 0;
                instances.change(key);
                return inTime;
              },
              threads));
    }
    return evicts.stream().filter(CompletableFuture::join).count();
  }
}
