package dev.molt.internal.local;

import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.codec.AllowedClasses;
import dev.molt.internal.codec.DefaultCodec;
import dev.molt.internal.store.InProcessStore;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Window;
import dev.molt.spi.CacheSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What the local caches of one Molt share. It passes Redis's reports on to them. */
public final class LocalCaches implements Tracker {
  private static final CacheSettings.Near OUTAGE_COPY_BOUNDS =
      new CacheSettings.Near(10_000, CacheSpec.COUNTED_BYTES);

  final Holds holds;
  final TokenViews tokens;
  final Popularity popularity;

  private final Store store;
  private final List<Pool> pools = new CopyOnWriteArrayList<>();
  private final Map<CacheSettings.Near, Pool> sharedPools = new ConcurrentHashMap<>();
  private final AtomicInteger otherWrites = new AtomicInteger();

  private final ClassLoader loader;
  private final AtomicReference<DefaultCodec> packer = new AtomicReference<>();

  public LocalCaches(SharedParts shared, Popularity popularity, ClassLoader loader) {
    this.popularity = popularity;
    this.loader = loader;
    store = shared.store;
    holds = new Holds(store, shared.scheduler);
    tokens = new TokenViews(store, shared.scheduler.nanos());
    store.track(this);
    shared.journal.afterEachAttempt(this::invalidate);
  }

  /** Returns a cache's local copies, or null if it keeps none. */
  public @Nullable LocalCache open(OpenCache cache) {
    CacheSettings.Near near = cache.settings.near();
    boolean outage = cache.settings.outageCopy() != null;
    Pool pool;
    if (near != null && near.maxSize() != CacheSpec.ANY_NUMBER) {
      pool = newPool(near);
    } else if (outage) {
      pool = newPool(OUTAGE_COPY_BOUNDS);
    } else if (near != null && !(store instanceof InProcessStore)) {
      pool = sharedPools.computeIfAbsent(near, this::newPool);
    } else {
      return null;
    }
    LocalCache local = new LocalCache(cache, this, pool);
    cache.witness = local;
    return local;
  }

  private Pool newPool(CacheSettings.Near bounds) {
    Pool pool = new Pool(bounds);
    pools.add(pool);
    return pool;
  }

  /**
   * Notes that another client in this process may be changing plain keys, and returns what says
   * that it is done. It will not wait, so the copies must (P8).
   */
  public Runnable beginOtherWrite() {
    otherWrites.incrementAndGet();
    return () -> {
      store.shutWindows(null);
      otherWrites.decrementAndGet();
    };
  }

  boolean isOtherWriteUnderWay() {
    return otherWrites.get() != 0;
  }

  /**
   * Returns the codec that packs copies. It has its own list of classes, which must not come to
   * allow for Redis's bytes what the application's serializer has read from there.
   */
  DefaultCodec packer() {
    return Objects.requireNonNull(
        packer.updateAndGet(
            known ->
                known == null ? new DefaultCodec(new AllowedClasses(List.of()), loader) : known));
  }

  /** Applies this instance's own invalidation, without waiting for Redis to report it. */
  private void invalidate(Invalidation invalidation) {
    if (pools.isEmpty() || invalidation.kind() == Invalidation.Kind.FOREIGN) {
      return;
    }
    for (long rest = invalidation.stripes(); rest != 0; rest &= rest - 1) {
      String key = invalidation.name().in(Long.numberOfTrailingZeros(rest));
      if (invalidation.kind() == Invalidation.Kind.EVICT) {
        entryChanged(key);
        tokens.see(invalidation.name().lease().in(invalidation.stripe()), 0, null);
      } else {
        tokens.see(key, 0, null);
      }
    }
  }

  @Override
  public void changed(String key) {
    entryChanged(key);
    holds.changed(key);
    tokens.changed(key);
  }

  @Override
  public void tokenIs(String key, long id, Window window) {
    tokens.see(key, id, window);
  }

  private void entryChanged(String key) {
    for (Pool pool : pools) {
      Copy copy = pool.remove(key);
      if (copy != null) {
        copy.owner.written(copy);
      }
    }
  }

  @Override
  public void plainKeyChanged(String voucherKey) {
    for (Pool pool : pools) {
      Copy copy = pool.remove(voucherKey);
      if (copy != null) {
        copy.owner.changed(copy);
        copy.owner.otherClients.lookFor(copy);
      }
    }
  }
}
