package dev.molt.internal.warm;

import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.read.BulkRead;
import dev.molt.internal.read.ReadPath;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.write.DefaultTransaction;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * Loads keys in the background, a batch at a time in each of a few lanes. It skips what is present
 * or being loaded, keeps to the load limits, and stops when its future is cancelled.
 */
public final class WarmUp {

  /** How hard to go at the source. {@code progress} gets the number of keys dealt with so far. */
  public record Pace(int batchSize, int concurrency, Duration pause, IntConsumer progress) {
    public static final Pace DEFAULT = new Pace(100, 10, Duration.ZERO, done -> {});
  }

  private static final int ATTEMPTS = 5;
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** The lanes are for the source. They take turns at Redis, so as not to time readers out. */
  private final Semaphore asking = new Semaphore(1);

  private final ReadPath reads;
  private final Scheduler scheduler;
  private final List<CacheKey> keys;
  private final Function<Set<Object>, ? extends Map<?, ?>> loader;
  private final Pace pace;
  private final CompletableFuture<Integer> result = new CompletableFuture<>();
  private final AtomicInteger nextBatch = new AtomicInteger();
  private int done;
  private int loaded;

  private WarmUp(
      ReadPath reads,
      List<CacheKey> keys,
      Function<Set<Object>, ? extends Map<?, ?>> loader,
      Pace pace) {
    this.reads = reads;
    this.scheduler = reads.cache.scheduler;
    this.keys = keys;
    this.loader = loader;
    this.pace = pace;
  }

  /** Completes with the number of keys that were loaded, or with the loader's first failure. */
  public static CompletableFuture<Integer> start(
      ReadPath reads,
      List<CacheKey> keys,
      Function<Set<Object>, ? extends Map<?, ?>> loader,
      Pace pace) {
    if (keys.isEmpty()) {
      return CompletableFuture.completedFuture(0);
    }
    WarmUp warmUp = new WarmUp(reads, keys, loader, pace);
    for (int lane = 0; lane < Math.min(pace.concurrency, keys.size()); lane++) {
      warmUp.continueLane();
    }
    return warmUp.result;
  }

  /** Warms with the cache's own loader. One that takes single keys gets batches of one. */
  public static CompletableFuture<Integer> start(ReadPath reads, List<CacheKey> keys, Pace pace) {
    CacheSpec.Hooks hooks = reads.cache.spec.hooks();
    if (hooks.bulkLoader() != null) {
      return start(reads, keys, hooks.bulkLoader(), pace);
    }
    var loader = reads.cache.loader();
    Function<Set<Object>, Map<?, ?>> oneByOne =
        batch -> {
          Object key = batch.iterator().next();
          return Collections.singletonMap(key, loader.apply(key));
        };
    return start(reads, keys, oneByOne, new Pace(1, pace.concurrency, pace.pause, pace.progress));
  }

  private void continueLane() {
    long from = (long) nextBatch.getAndIncrement() * pace.batchSize;
    if (from < keys.size()) {
      List<CacheKey> batch =
          keys.subList((int) from, (int) Math.min(from + pace.batchSize, keys.size()));
      scheduler.background().execute(() -> run(batch, ATTEMPTS));
    }
  }

  private void run(List<CacheKey> batch, int attempts) {
    Store store = reads.cache.store;
    if (!store.isOpen()) {
      result.cancel(false);
    }
    if (result.isDone()) {
      return;
    }
    try {
      BulkRead bulk = new BulkRead(reads, reads.cache.declared, DefaultTransaction.NONE, loader);
      asking.acquireUninterruptibly();
      List<CacheKey> unanswered = bulk.warm(batch, asking::release);
      List<CacheKey> again = attempts > 1 && store.isHealthy() ? unanswered : List.of();
      finished(batch.size() - again.size(), bulk.loaded());
      if (again.isEmpty()) {
        scheduler.after(pace.pause.toNanos(), this::continueLane);
      } else {
        scheduler.after(
            RETRY_NANOS, () -> scheduler.background().execute(() -> run(again, attempts - 1)));
      }
    } catch (Throwable failure) {
      result.completeExceptionally(failure);
    }
  }

  private synchronized void finished(int batchSize, int loadedInBatch) {
    done += batchSize;
    loaded += loadedInBatch;
    pace.progress.accept(done);
    if (done == keys.size()) {
      result.complete(loaded);
    }
  }
}
