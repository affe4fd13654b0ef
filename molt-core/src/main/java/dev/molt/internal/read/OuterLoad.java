package dev.molt.internal.read;

import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.depend.Gathering;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Entries;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * The load around one read, which depends on what that read returns (P10). Each way in which a read
 * can end has a method here, which gives the best proof that the value was current.
 *
 * @param startNanos when the read began
 */
record OuterLoad(Gathering gathering, OpenCache cache, Address address, long startNanos) {
  /** Returns null if no load wants to know of the read. */
  static @Nullable OuterLoad of(RunningCall around, OpenCache cache, CacheKey key) {
    Gathering gathering = key.isCacheable() ? around.tracking() : null;
    return gathering == null
        ? null
        : new OuterLoad(gathering, cache, key.address(), cache.scheduler.nanos());
  }

  void hit(byte[] entry, Dependencies listed) {
    gathering.read(
        cache.shared, address, Entries.stamp(entry), 0, Entries.loadedAt(entry), startNanos);
    gathering.inherit(cache.shared, listed, startNanos);
  }

  /**
   * Takes a value that was loaded under a lease, by this caller or by the one that it waited for.
   */
  void leased(Lease lease, long loadedAt, boolean mayBeStored) {
    gathering.read(cache.shared, address, lease.stamp(), lease.id(), loadedAt, startNanos);
    if (!mayBeStored) {
      gathering.sawOldView();
    }
  }

  /**
   * Takes an outcome that came from no entry and under no lease, with the caller's snapshot if it
   * has one.
   */
  void unfenced(@Nullable Long snapshotNanos) {
    gathering.readSource(
        cache,
        address,
        snapshotNanos == null ? startNanos : Scheduler.earlier(startNanos, snapshotNanos));
  }
}
