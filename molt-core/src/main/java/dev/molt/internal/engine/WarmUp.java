package dev.molt.internal.engine;

import dev.molt.internal.store.Scheduler;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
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

  private final CacheEngine cache;
  private final Scheduler scheduler;
  private final List<Key> keys;
  private final Function<Set<Object>, ? extends Map<?, ?>> loader;
  private final Pace pace;
  private final CompletableFuture<Integer> result = new CompletableFuture<>();
  private final AtomicInteger nextBatch = new AtomicInteger();
  private int done;
  private int loaded;

  private WarmUp(
      CacheEngine cache,
      List<Key> keys,
      Function<Set<Object>, ? extends Map<?, ?>> loader,
      Pace pace) {
    this.cache = cache;
    this.scheduler = cache.context().scheduler;
    this.keys = keys;
    this.loader = loader;
    this.pace = pace;
  }

  /** Completes with the number of keys that were loaded, or with the loader's first failure. */
  public static CompletableFuture<Integer> start(
      CacheEngine cache,
      List<Key> keys,
      Function<Set<Object>, ? extends Map<?, ?>> loader,
      Pace pace) {
    if (keys.isEmpty()) {
      return CompletableFuture.completedFuture(0);
    }
    WarmUp warmUp = new WarmUp(cache, keys, loader, pace);
    for (int lane = 0; lane < Math.min(pace.concurrency, keys.size()); lane++) {
      warmUp.continueLane();
    }
    return warmUp.result;
  }

  /** Warms with the cache's own loader. One that takes single keys gets batches of one. */
  public static CompletableFuture<Integer> start(CacheEngine cache, List<Key> keys, Pace pace) {
    CacheSpec.Hooks hooks = cache.spec().hooks();
    if (hooks.bulkLoader() != null) {
      return start(cache, keys, hooks.bulkLoader(), pace);
    }
    var loader = cache.loader();
    Function<Set<Object>, Map<?, ?>> oneByOne =
        batch -> {
          Object key = batch.iterator().next();
          return Collections.singletonMap(key, loader.apply(key));
        };
    return start(cache, keys, oneByOne, new Pace(1, pace.concurrency, pace.pause, pace.progress));
  }

  private void continueLane() {
    scheduler.background().execute(this::runBatch);
  }

  private void runBatch() {
    long from = (long) nextBatch.getAndIncrement() * pace.batchSize;
    if (!cache.context().store.isOpen()) {
      result.cancel(false);
    }
    if (from >= keys.size() || result.isDone()) {
      return;
    }
    List<Key> batch = keys.subList((int) from, (int) Math.min(from + pace.batchSize, keys.size()));
    try {
      finished(batch.size(), cache.bulk(cache.caller(), loader).warm(batch));
    } catch (Throwable failure) {
      result.completeExceptionally(failure);
      return;
    }
    scheduler.after(pace.pause.toNanos(), this::continueLane);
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
