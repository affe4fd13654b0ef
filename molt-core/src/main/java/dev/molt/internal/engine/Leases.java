package dev.molt.internal.engine;

import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Scheduler;
import dev.molt.spi.CacheSettings;
import java.util.concurrent.TimeUnit;

/** The terms on which one cache asks for leases, and whether a caller may fill under one. */
final class Leases {
  private static final long DEADLINE_MICROS = TimeUnit.SECONDS.toMicros(3);

  /** A lease outlives its deadline by far, so that a slow load still fills. */
  private static final long LIFE_MILLIS = TimeUnit.MINUTES.toMillis(5);

  private final Scheduler scheduler;
  private final long lagMicros;
  private final long maxWaitMicros;

  Leases(CacheSettings settings, Scheduler scheduler) {
    this.scheduler = scheduler;
    lagMicros = Lifetimes.micros(settings.sourceLag());
    maxWaitMicros = Lifetimes.micros(settings.maxWait());
  }

  long deadlineMicros() {
    return Math.min(DEADLINE_MICROS, maxWaitMicros);
  }

  LeaseRequest forLoad(Call call) {
    boolean waitedFor = call.caller.role().waits() && call.mode != Call.Mode.FOLLOW;
    return request(waitedFor ? deadlineMicros() : 0, call);
  }

  /** Nobody waits for a refresh, so it can hold the lease for as long as it is likely to take. */
  LeaseRequest forRefresh(Call call, long loadMicros) {
    return request(Math.max(deadlineMicros(), Math.min(2 * loadMicros, maxWaitMicros)), call);
  }

  LeaseRequest forFence(Call call) {
    return request(0, call);
  }

  LeaseRequest forPut() {
    return new LeaseRequest(scheduler.newId(), 0, life(), null, true);
  }

  private LeaseRequest request(long holdMicros, Call call) {
    return new LeaseRequest(scheduler.newId(), holdMicros, life(), call.rejected, false);
  }

  private long life() {
    return LIFE_MILLIS + lagMicros / 1000;
  }

  /** Says whether the caller may see the source as it was before the last invalidation (P2). */
  boolean isTooOld(Caller caller, Lease lease) {
    return (caller.snapshotNanos() != null || lagMicros > 0)
        && seesBefore(caller, lease.timeAt(scheduler.nanos()), lease.since());
  }

  /** Says whether the caller may see the source as it was before a time on the store's clock. */
  boolean seesBefore(Caller caller, long storeNow, long storeTime) {
    long now = scheduler.nanos();
    return storeNow - (now - caller.readsAsOf(now)) / 1000 - lagMicros < storeTime;
  }
}
