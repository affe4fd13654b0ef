package dev.molt.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.guard.LoadLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Applies one cache's load limits (P5). */
final class Admission {
  private static final long QUEUE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** How much the source needs protecting from a load. */
  enum Pressure {
    /** The one load of a key: only {@code max-loads} applies. */
    NORMAL,
    /** One of possibly many: {@code max-loads-degraded} delays it, but never refuses it. */
    DEGRADED,
    /** Redis is down: it queues briefly and may be refused. */
    OUTAGE
  }

  /** The permits that a load holds. */
  record Permit(List<LoadLimit> held) {
    static final Permit NONE = new Permit(List.of());

    Permit and(LoadLimit limit) {
      List<LoadLimit> more = new ArrayList<>(held);
      more.add(limit);
      return new Permit(more);
    }

    Optional<Permit> refuse() {
      release();
      return Optional.empty();
    }

    void release() {
      held.forEach(LoadLimit::release);
    }
  }

  private final OpenCache cache;

  Admission(OpenCache cache) {
    this.cache = cache;
  }

  /** Returns the longest that a caller waits for a load or a permit, in nanoseconds. */
  long patience(Role role, RunningCall around) {
    // A caller that holds a connection or another lease may be what the holder is waiting for.
    return role == Role.NORMAL && !around.isLoading()
        ? cache.settings.maxWait().toNanos()
        : cache.leases.deadlineMicros() * 1000;
  }

  private List<LoadLimit> limits(Role role, RunningCall around, Pressure pressure) {
    // A nested load that queued behind its own caller would never get a turn.
    if (role.isBare() || around.holdsPermit()) {
      return List.of();
    }
    LoadLimit normal = cache.spec.limit();
    LoadLimit degraded = cache.spec.degradedLimit();
    // A read-write transaction may hold the very lock that the admitted loads are waiting for.
    if (pressure == Pressure.NORMAL
        || (pressure == Pressure.DEGRADED && role == Role.READ_WRITE_TX)) {
      return normal == null ? List.of() : List.of(normal);
    }
    return normal == null ? List.of(degraded) : List.of(degraded, normal);
  }

  /** Returns a permit if there is one without waiting. */
  Optional<Permit> tryAdmit(Role role, RunningCall around, Pressure pressure) {
    Permit permit = Permit.NONE;
    for (LoadLimit limit : limits(role, around, pressure)) {
      if (!limit.tryAcquire()) {
        return permit.refuse();
      }
      permit = permit.and(limit);
    }
    return Optional.of(permit);
  }

  /** Completes with a permit after a bounded wait. Only in an outage can there be none. */
  CompletableFuture<Optional<Permit>> admit(Role role, RunningCall around, Pressure pressure) {
    boolean refusable = pressure == Pressure.OUTAGE;
    long wait = Math.min(patience(role, around), refusable ? QUEUE_NANOS : Long.MAX_VALUE);
    long until = cache.scheduler.nanos() + wait;
    CompletableFuture<Optional<Permit>> permit = completedFuture(Optional.of(Permit.NONE));
    for (LoadLimit limit : limits(role, around, pressure)) {
      permit = permit.thenCompose(held -> add(held, limit, until, refusable));
    }
    return permit;
  }

  private CompletableFuture<Optional<Permit>> add(
      Optional<Permit> held, LoadLimit limit, long until, boolean refusable) {
    if (held.isEmpty()) {
      return completedFuture(held);
    }
    long wait = refusable && limit.isSwamped() ? 0 : until - cache.scheduler.nanos();
    return limit
        .acquire(wait)
        .thenApply(
            granted ->
                granted
                    ? Optional.of(held.get().and(limit))
                    : refusable ? held.get().refuse() : held);
  }
}
