package dev.molt.internal.warm;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.read.ReadPath;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import dev.molt.spi.CacheSettings;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the keys that are read most, and loads them at start-up and when the cache was emptied.
 * The set outlives Redis in this process, and outlives this process in its {@link HotSetArchive}.
 */
public final class HotSet implements OpenCache.Listener, AutoCloseable {
  private static final double SAMPLE = 0.25;
  private static final long SAVE_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final ReadPath reads;
  private final OpenCache cache;
  private final Scheduler scheduler;
  private final HotSetArchive archive;
  private final int size;
  private final Cache<CacheKey, CacheKey> keys;
  private final AtomicBoolean due = new AtomicBoolean(true);
  private volatile long startedAt;
  private volatile CompletableFuture<Void> latest = CompletableFuture.completedFuture(null);
  private final CompletableFuture<Void> ready;
  private volatile Runnable cancelSave = () -> {};
  private volatile boolean closed;

  /** {@code shelf} is a cache of its own that holds the saved keys. */
  public HotSet(ReadPath reads, ReadPath shelf) {
    this.reads = reads;
    cache = reads.cache;
    CacheSettings.HotSet settings = Objects.requireNonNull(cache.settings.hotSet());

    scheduler = cache.scheduler;
    size = settings.size();
    archive = new HotSetArchive(reads, shelf, settings.file());
    keys = Caffeine.newBuilder().executor(Runnable::run).maximumSize(size).build();
    archive.readFile().forEach(this::add);
    cache.listener = this;
    ready =
        warmAfter(
            CompletableFuture.runAsync(
                () -> archive.readShelf().forEach(this::add), scheduler.background()));
    saveLater();
  }

  /** Completes when the warm-up at start-up has ended, in whatever way. */
  public CompletableFuture<Void> ready() {
    return ready.copy();
  }

  private void add(Object user) {
    CacheKey key = cache.keys.of(user);
    keys.put(key, key);
  }

  @Override
  public void read(CacheKey key) {
    if (scheduler.random() < SAMPLE && key.isCacheable() && keys.getIfPresent(key) == null) {
      keys.put(key, key);
    }
  }

  @Override
  public void emptied(long nanos) {
    // A warm-up that started later has seen the cache empty. One that is running is followed.
    if (nanos - startedAt > 0 && due.compareAndSet(false, true)) {
      Futures.detach(warmAfter(latest));
    }
  }

  private List<CacheKey> hottest() {
    return List.copyOf(keys.policy().eviction().orElseThrow().hottest(size).values());
  }

  private CompletableFuture<Void> warmAfter(CompletableFuture<Void> earlier) {
    CompletableFuture<Void> next = new CompletableFuture<>();
    latest = next;
    var warmed = earlier.thenComposeAsync(ended -> warm(), scheduler.background());
    var unused = warmed.handle((loaded, failure) -> end(next, failure));
    return next;
  }

  private boolean end(CompletableFuture<Void> warmUp, @Nullable Throwable failure) {
    if (failure != null && !closed) {
      cache.report.warn(
          "stopped warming up after " + Futures.causeOf(failure).getClass().getName());
    }
    return warmUp.complete(null);
  }

  private CompletableFuture<Integer> warm() {
    startedAt = scheduler.nanos();
    due.set(false);
    return WarmUp.start(
        reads, hottest().stream().filter(cache.keys::isSameHere).toList(), WarmUp.Pace.DEFAULT);
  }

  private void saveLater() {
    cancelSave = scheduler.after(SAVE_NANOS, this::save);
  }

  private void save() {
    if (!closed) {
      scheduler.background().execute(() -> archive.save(hottest()));
      saveLater();
    }
  }

  @Override
  public void close() {
    closed = true;
    cancelSave.run();
    archive.save(hottest());
  }
}
