package dev.molt.internal.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.spi.CacheSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Remembers the keys that are read most, and loads them at start-up and when the cache was emptied.
 * The set outlives Redis in this process, and outlives this process in its {@link HotSetArchive}.
 */
public final class HotSet implements CacheEngine.Listener, AutoCloseable {
  private static final double SAMPLE = 0.25;
  private static final long SAVE_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final CacheEngine cache;
  private final Scheduler scheduler;
  private final HotSetArchive archive;
  private final int size;
  private final Cache<Key, Key> keys;
  private final AtomicLong warmedAt;
  private final AtomicReference<CompletableFuture<Integer>> running =
      new AtomicReference<>(CompletableFuture.completedFuture(0));
  private final CompletableFuture<Void> ready;
  private volatile Runnable cancelSave = () -> {};
  private volatile boolean closed;

  /** {@code shelf} is a cache of its own that holds the saved keys. */
  public HotSet(CacheEngine cache, CacheEngine shelf) {
    CacheSettings.HotSet settings = Objects.requireNonNull(cache.settings().hotSet());
    this.cache = cache;
    scheduler = cache.context().scheduler;
    size = settings.size();
    archive = new HotSetArchive(cache, shelf, settings.file());
    keys = Caffeine.newBuilder().executor(Runnable::run).maximumSize(size).build();
    warmedAt = new AtomicLong(scheduler.nanos());
    archive.readFile().forEach(this::add);
    cache.listen(this);
    ready =
        CompletableFuture.runAsync(
                () -> archive.readShelf().forEach(this::add), scheduler.background())
            .thenCompose(read -> warm())
            .handle((loaded, failure) -> null);
    saveLater();
  }

  /** Completes when the warm-up at start-up has ended, in whatever way. */
  public CompletableFuture<Void> ready() {
    return ready.copy();
  }

  private void add(Object user) {
    Key key = cache.key(user, Map.of(), List.of());
    keys.put(key, key);
  }

  @Override
  public void read(Key key) {
    if (scheduler.random() < SAMPLE && key.isCacheable() && keys.getIfPresent(key) == null) {
      keys.put(key, key);
    }
  }

  @Override
  public void emptied(boolean certainly) {
    long now = scheduler.nanos();
    long last = warmedAt.get();
    // Every miss says "refilling" for a while, which is worth one warm-up.
    if ((certainly || now - last > Store.RECOVERY_MICROS * 1000)
        && warmedAt.compareAndSet(last, now)) {
      scheduler.background().execute(() -> Futures.detach(warm()));
    }
  }

  private List<Key> hottest() {
    return List.copyOf(keys.policy().eviction().orElseThrow().hottest(size).values());
  }

  private CompletableFuture<Integer> warm() {
    CompletableFuture<Integer> next =
        WarmUp.start(cache, closed ? List.of() : hottest(), WarmUp.Pace.DEFAULT);
    running.getAndSet(next).cancel(false);
    return next.exceptionally(
        failure -> {
          Throwable cause = Futures.causeOf(failure);
          if (!(cause instanceof CancellationException)) {
            cache.context().report.warn("stopped warming up after " + cause.getClass().getName());
          }
          return 0;
        });
  }

  private void saveLater() {
    cancelSave =
        scheduler.after(
            SAVE_NANOS,
            () -> {
              if (!closed) {
                scheduler.background().execute(() -> archive.save(hottest()));
                saveLater();
              }
            });
  }

  @Override
  public void close() {
    closed = true;
    cancelSave.run();
    running.get().cancel(false);
    archive.save(hottest());
  }
}
