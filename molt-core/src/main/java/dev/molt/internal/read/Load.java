package dev.molt.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Hit;
import dev.molt.adapter.ValueSpec;
import dev.molt.adapter.Watcher;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.depend.Gathering;
import dev.molt.internal.format.Payload;
import dev.molt.internal.guard.Strain;
import dev.molt.internal.read.Admission.Permit;
import dev.molt.internal.read.Admission.Pressure;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.DefaultTransaction.OwnValue;
import dev.molt.internal.write.LeasedPut;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Observer;
import dev.molt.spi.PlainCache;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One key's turn at the source. A {@link RunningCall} runs the loader and then ends the load. Only
 * the first ending counts, and each gives back the permit and wakes the waiters.
 */
public final class Load {
  /**
   * What the read has found out.
   *
   * @param fence the id of the key's lease, which only an invalidation or a fill changes
   * @param changed whether the transaction had changed the key, so that the value is its own alone
   * @param uncached whether the value is not to be kept anywhere
   */
  record Origin(
      OpenCache cache,
      CacheKey key,
      ValueSpec spec,
      DefaultTransaction transaction,
      OptionalLong fence,
      boolean changed,
      boolean uncached) {}

  final Read read;
  final Origin origin;
  final Pressure pressure;
  private final OpenCache cache;
  private final Destination destination;
  private final @Nullable CacheEvent reason;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile Permit permit;
  private volatile boolean running;
  private volatile @Nullable Gathering gathering;
  private volatile Claims claims = Claims.NONE;
  private volatile Strain.@Nullable Start measured;
  private volatile long startNanos;
  private volatile Observer.@Nullable Span span;

  Load(
      Read read,
      Origin origin,
      Destination destination,
      Pressure pressure,
      Permit permit,
      @Nullable CacheEvent reason) {
    this.read = read;
    this.origin = origin;
    this.cache = origin.cache;
    this.destination = destination;
    this.pressure = pressure;
    this.permit = permit;
    this.reason = reason;
    startNanos = cache.scheduler.nanos();
  }

  public OptionalLong fence() {
    return origin.fence;
  }

  public boolean wasOff() {
    return read.wasOff();
  }

  /**
   * Says whether its value is only compared with a hit, and so must be seen even if it is not to be
   * stored.
   */
  boolean isAudit() {
    return reason == CacheEvent.AUDIT;
  }

  void admit(Permit granted) {
    permit = granted;
  }

  boolean canFill() {
    return destination.lease() != null;
  }

  boolean holdsPermit() {
    return !ended.get() && !permit.fixed().isEmpty();
  }

  boolean holds(Lease lease) {
    Lease own = destination.lease();
    return own != null && own.holder() == lease.holder() && !ended.get();
  }

  /** Takes what collects the dependencies of the value, before the loader starts. */
  void gatherIn(Gathering own) {
    gathering = own;
  }

  /** Notes that the loader starts on this thread, and returns what to run when it leaves it. */
  Runnable start(boolean observed) {
    running = true;
    if (read.isSingle() && permit.adaptive() != null) {
      measured = read.strain().start();
    }
    startNanos = cache.scheduler.nanos();
    cache.report.count(CacheEvent.LOAD);
    cache.trace.listener.accept(CacheEvent.LOAD, origin.key);
    if (reason != null) {
      cache.report.count(reason);
    }
    Observer.Span started = observed ? cache.report.start(Observer.Operation.LOAD) : null;
    span = started;
    return started == null ? () -> {} : started.enter();
  }

  /**
   * Encodes the value, then stores and shares it, or leaves it to a read-write transaction.
   *
   * @param asPut whether the value was given rather than loaded, so that it lives its full TTL
   * @return completes with whether it was stored, once Redis has answered what was sent now
   */
  public CompletableFuture<Boolean> fill(@Nullable Object value, boolean asPut) {
    long took = cache.scheduler.nanos() - startNanos;

    if (!end(false)) {
      return completedFuture(false);
    }
    if (measured != null) {
      cache.leases.loaded(took);
    }
    DefaultTransaction transaction = origin.transaction;
    boolean held = origin.changed || transaction.kind() == DefaultTransaction.Kind.READ_WRITE;
    Payload payload = null;
    try {
      if (!origin.uncached
          && claims.canBeListed()
          && (held || !destination.equals(Destination.NOWHERE))) {
        payload = encode(value, asPut);
      }
    } finally {
      if (payload == null) {
        destination.giveUp(Lease.Ending.VETOED);
      }
    }
    if (payload == null) {
      if (claims.canBeListed()) {
        destination.unstorable();
      }
      tell(
          origin.uncached
              ? ""
              : destination.equals(Destination.NOWHERE)
                  ? ", not stored: " + whyNowhere()
                  : claims.canBeListed()
                      ? ", not stored: the cache does not take this value"
                      : ", not stored: Molt cannot tell what it was built from");
      return completedFuture(false);
    }
    cache.trace.listener.accept(CacheEvent.FILL, origin.key);
    if (held) {
      tell(", kept for its transaction");
      return hold(payload, readAt(), took);
    }
    CompletableFuture<Boolean> stored = destination.deliver(payload, claims, readAt(), took);
    return cache.trace.isOn()
        ? stored.whenComplete(
            (yes, never) ->
                tell(
                    isAudit()
                        ? ""
                        : yes
                            ? ", stored"
                            : ", not stored: it may be older than an invalidation, or Redis refused it"))
        : stored;
  }

  private String whyNowhere() {
    return origin.fence.isEmpty()
        ? "Redis gave no lease"
        : "its transaction began before the last invalidation, or its entries keep going before a hit";
  }

  /** Writes the call's one DEBUG line. */
  private void tell(String ending) {
    if (cache.trace.isOn()) {
      String start =
          reason == CacheEvent.AUDIT
              ? "hit (audited)"
              : reason == CacheEvent.REFRESH ? "hit (due for a refresh)" : read.whyNoHit();
      String load =
          running
              ? ", loaded in %d ms".formatted((cache.scheduler.nanos() - startNanos) / 1_000_000)
              : "";
      cache.trace.tell(origin.key, start + load + ending);
    }
  }

  /** A serializer can run SQL too, when it comes to a lazy association. */
  private @Nullable Payload encode(@Nullable Object value, boolean asPut) {
    Gathering own = gathering;
    if (own == null || !isWatchedIn(cache)) {
      return cache.payloads.encode(origin.key, value, origin.spec, asPut);
    }
    Gathering more = own.sequel(cache);
    Payload payload =
        RunningCall.within(
            more, () -> cache.payloads.encode(origin.key, value, origin.spec, asPut));
    claims = claims.and(more.end());
    return claims.canBeListed() ? payload : null;
  }

  boolean isWatchedIn(OpenCache other) {
    return cache.equals(other) && cache.autoEvicts() && !origin.spec.sourceless();
  }

  private long readAt() {
    return origin.spec.sourceless() ? startNanos : origin.transaction.readsAsOf(startNanos);
  }

  /** A store's value cannot be loaded again, so it does not go with what it was built from. */
  boolean tracksNested() {
    return cache.settings.trackNested() && !origin.spec.sourceless() && !cache.settings.store();
  }

  /**
   * Comes before {@link #fill}. Even a value that is not stored passes its tags on to the loads
   * around it.
   */
  void learnClaims(@Nullable Object value) {
    Gathering own = gathering;
    if (own != null) {
      claims = own.end(cache, origin.spec, origin.key, value);
    }
  }

  private CompletableFuture<Boolean> hold(Payload payload, long readAt, long took) {
    PlainCache plain = cache.spec.inPlace();
    boolean visible =
        !origin.changed
            && plain != null
            && !plain.waitsForCommit()
            && claims.canBeStored()
            && !origin.transaction.hasChanged(claims.dependencies());
    var announced = visible ? destination.announce(payload, readAt) : completedFuture(null);
    Supplier<CompletableFuture<?>> send =
        () -> cache.shared.handOff(landed(destination.deliver(payload, claims, readAt, took)));
    origin.transaction.keepLoad(
        new OwnValue(cache, origin.key, payload, origin.fence, claims),
        origin.changed
            ? null
            : new DefaultTransaction.HeldFill(origin.key, claims, send, this::drop));
    return announced.thenApply(sent -> false);
  }

  /**
   * Returns what the caller must wait for. In place that is the fill: no lease fences the caller's
   * next delete of the plain key, so the fill must not come after it (P8). So it is for a value
   * with dependencies, whose fill is sent a round trip later than the caller's next read could be.
   * It may complete on the I/O thread.
   */
  CompletableFuture<?> landed(CompletableFuture<?> fill) {
    if (cache.spec.inPlace() != null || !claims.isEmpty()) {
      return fill;
    }
    Futures.detach(fill);
    return completedFuture(null);
  }

  /** Begins the put that follows a bare miss. It evicts if the key was invalidated in between. */
  public LeasedPut asPut(Contest contest) {
    var lease = completedFuture(destination.lease());
    Long snapshot = read.snapshotNanos();
    return new LeasedPut(cache, origin.key, origin.spec, snapshot, lease, origin.fence, contest);
  }

  /** Has the source watched after a bare miss, because the caller may now load by hand. */
  public void watchCaller() {
    if (cache.autoEvicts() && cache.shared.watching.get() != null) {
      gathering = Gathering.afterMiss(cache, origin.transaction.readsAsOf(startNanos));
    }
  }

  /** Returns what the value of the put was built from, or null if the caller has not loaded it. */
  public @Nullable Claims loadedByHand() {
    Gathering own = gathering;
    return own != null && own.reading() instanceof Watcher.AfterMiss seen && seen.wasLoad()
        ? own.end()
        : null;
  }

  /** Ends a load whose value must be neither stored nor handed to another caller. */
  void veto() {
    if (end(false)) {
      destination.giveUp(Lease.Ending.VETOED);
      tell(
          running
              ? ", not stored: 'unless' held, or its call rolled back or used an old value"
              : "");
    }
  }

  /** Ends a load that was cancelled or never run. */
  public void abandon() {
    if (end(false)) {
      destination.giveUp(running ? Lease.Ending.FAILED : Lease.Ending.PASSED);
      tell(running ? ", cancelled" : "");
    }
  }

  /** Ends a load that failed, and returns what to serve instead of the failure, if anything. */
  Optional<Hit> fail(Throwable failure) {
    if (!end(true)) {
      return Optional.empty();
    }
    cache.report.count(CacheEvent.LOAD_FAILURE);
    destination.giveUp(Lease.Ending.FAILED);
    destination.failed(failure);
    Optional<Hit> instead =
        failure instanceof Exception ? read.insteadOf(failure) : Optional.empty();
    tell(
        ", threw "
            + failure.getClass().getName()
            + (instead.isPresent() ? ", served the last good value" : ""));
    return instead;
  }

  private boolean end(boolean failed) {
    if (!ended.compareAndSet(false, true)) {
      return false;
    }
    Optional.ofNullable(measured).ifPresent(read.strain()::end);
    permit.release();
    read.tellOuterLoad(destination, readAt());
    if (running) {
      cache.report.loaded(cache.scheduler.nanos() - startNanos);
    }
    Observer.Span current = span;
    if (current != null) {
      current.end(failed);
    }
    return true;
  }

  private void drop(boolean rolledBack) {
    if (rolledBack) {
      destination.retract();
    }
    destination.giveUp(rolledBack ? Lease.Ending.FAILED : Lease.Ending.PASSED);
  }
}
