package dev.molt.internal.cache;

import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Scheduler;
import dev.molt.spi.CacheSettings;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The terms on which one cache asks for leases, and whether a caller may fill under one. */
public final class LeaseTerms {
  private static final long DEADLINE_MICROS = TimeUnit.SECONDS.toMicros(3);

  /** A lease outlives its deadline by far, so that a slow load still fills. */
  private static final long LIFE_MILLIS = TimeUnit.MINUTES.toMillis(5);

  private final Scheduler scheduler;
  private final long lagMicros;
  private final long maxWaitMicros;
  private volatile long loadMicros;

  LeaseTerms(CacheSettings settings, Scheduler scheduler) {
    this.scheduler = scheduler;
    lagMicros = Lifetimes.micros(settings.sourceLag());
    maxWaitMicros = Lifetimes.micros(settings.maxWait());
  }

  /** Returns how long others wait for a holder before one of them loads too. */
  public long deadlineMicros() {
    return Math.min(DEADLINE_MICROS, maxWaitMicros);
  }

  /**
   * Returns how long others are to wait for a caller. They wait longer if loads have been slow, or
   * if this caller has itself waited in vain, because a further load would only end later.
   */
  public long holdMicros(long waitedNanos) {
    long likely = Math.max(loadMicros + loadMicros / 2, 4 * (waitedNanos / 1000));
    return Math.min(Math.max(DEADLINE_MICROS, likely), maxWaitMicros);
  }

  /** Notes how long the latest load took. */
  public void loaded(long nanos) {
    loadMicros = nanos / 1000;
  }

  /** Nobody waits for a refresh, so it can hold the lease for as long as it is likely to take. */
  public long refreshMicros(long lastMicros) {
    return Math.max(deadlineMicros(), Math.min(2 * lastMicros, maxWaitMicros));
  }

  public LeaseRequest forLoad(long holdMicros, byte @Nullable [] rejected) {
    return new LeaseRequest(scheduler.newId(), holdMicros, life(), rejected, false, lagMicros > 0);
  }

  public LeaseRequest forPut() {
    return new LeaseRequest(scheduler.newId(), 0, life(), null, true, false);
  }

  private long life() {
    return LIFE_MILLIS + lagMicros / 1000;
  }

  /** Says whether a caller may see the source as it was before the last invalidation (P2). */
  public boolean isTooOld(@Nullable Long snapshotNanos, Lease lease) {
    return (snapshotNanos != null || lagMicros > 0)
        && seesBefore(snapshotNanos, lease.timeAt(scheduler.nanos()), lease.since());
  }

  /** Says whether a caller may see the source as it was before a time on the store's clock. */
  public boolean seesBefore(@Nullable Long snapshotNanos, long storeNow, long storeTime) {
    long age = snapshotNanos == null ? 0 : Math.max(0, scheduler.nanos() - snapshotNanos);
    return storeNow - age / 1000 - lagMicros < storeTime;
  }
}
