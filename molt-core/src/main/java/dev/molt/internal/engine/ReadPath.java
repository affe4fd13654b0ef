package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Admission.Pressure;
import dev.molt.internal.format.Entries;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Read;
import dev.molt.internal.store.Unavailable;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Observer;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The one read path: look up, acquire, then wait or load. {@link Load} and {@link Fill} do the
 * rest.
 *
 * <p>A hit is one read of the entry and its tokens. After a miss the caller asks for the key's
 * lease. Whoever gets it loads and the others wait, here or on other instances (P4). Every
 * invalidation ends the lease, and only an unbroken lease can fill, so a value that was loaded
 * before an invalidation is never stored after it (P2). A caller that cannot fill still loads: the
 * cache may cost a call some time, but never its answer.
 *
 * <p>Every step runs on the call's executor, which is the caller's own thread if it blocks.
 */
final class ReadPath {
  /** A caller waits for a second holder if the first fails it, but not for a third. */
  private static final int MOST_SETBACKS = 2;

  private final CacheContext cache;
  private final Admission admission;
  private final WithoutLease withoutLease;
  private final Refresh refresh;
  private final Audit audit;
  private final ForeignBytes foreign;
  private final LongConsumer onRecovery;

  ReadPath(
      CacheContext cache, Admission admission, WithoutLease withoutLease, LongConsumer onRecovery) {
    this.cache = cache;
    this.admission = admission;
    this.withoutLease = withoutLease;
    this.onRecovery = onRecovery;
    refresh = new Refresh(cache, admission);
    audit = new Audit(cache, admission);
    foreign = new ForeignBytes(cache);
  }

  /** Draws whether a read is audited, which takes it past the near cache. */
  boolean drawAudit() {
    return audit.wantsSample();
  }

  /** Returns a near hit, which needs no round trip and no future. */
  Optional<Hit> near(Key key, Caller caller, boolean mayDecode) {
    LocalCache local = cache.local;
    if (local == null || !key.isCacheable() || caller.bypassing()) {
      return Optional.empty();
    }
    Optional<Hit> hit = local.near(key, caller.type(), mayDecode, refresh);
    if (hit.isPresent()) {
      cache.report.hit(hit.get().value());
      cache.report.count(CacheEvent.NEAR_HIT);
    }
    return hit;
  }

  CompletableFuture<Lookup> lookUp(Call call) {
    if (!call.key.isCacheable() || call.caller.bypass() == Caller.Bypass.STORE) {
      return load(call, Destination.NOWHERE, Pressure.NORMAL);
    }
    return call.caller.bypassing()
        ? loadPastEntry(call)
        : read(call, read -> afterRead(call, read));
  }

  /** Returns the cached value without asking for a lease. */
  CompletableFuture<Optional<Hit>> peek(Call call) {
    if (!call.key.isCacheable() || call.caller.bypassing()) {
      return completedFuture(Optional.empty());
    }
    return read(
        call,
        read -> {
          if (read instanceof Read.Found found
              && use(call, found) instanceof Reading.Usable usable) {
            countHit(call, usable.value());
            return completedFuture(Optional.of(new Hit(usable.value())));
          }
          return foreignHit(call, read)
              .thenApply(hit -> read == Unavailable.OUTAGE ? withoutLease.copyByPolicy(call) : hit);
        });
  }

  private <T> CompletableFuture<T> read(Call call, Function<Read, CompletableFuture<T>> next) {
    Observer.Span span = cache.report.start(Observer.Operation.READ);
    return readOwnWrites(call)
        .thenComposeAsync(
            read -> {
              if (span != null) {
                span.end(read instanceof Unavailable);
              }
              return next.apply(read);
            },
            call.executor);
  }

  /** This instance's own invalidations count from the moment that they are made (P2). */
  private CompletableFuture<Read> readOwnWrites(Call call) {
    Engine engine = cache.engine;
    if (!engine.journal.covers(call.address())) {
      return cache.store.read(call.address());
    }
    return cache
        .scheduler
        .within(engine.readTimeoutNanos, engine.journal.acknowledged(call.address()), false)
        .thenCompose(
            landed ->
                landed ? cache.store.read(call.address()) : completedFuture(Unavailable.OUTAGE));
  }

  private CompletableFuture<Lookup> afterRead(Call call, Read read) {
    call.forgetEntry();
    if (read instanceof Read.Found found && use(call, found) instanceof Reading.Usable usable) {
      boolean first = countHit(call, usable.value());
      if (first && refresh.isFor(call, usable.payload(), found.now())) {
        return refresh.start(call, found, usable);
      }
      return completedFuture(
          first && call.audited ? audit.sample(call, found, usable) : new Hit(usable.value()));
    }
    if (read instanceof Unavailable why) {
      countMiss(call, read);
      return withoutLease.lookUp(call, why);
    }
    return foreignHit(call, read)
        .thenCompose(hit -> hit.isPresent() ? completedFuture(hit.get()) : acquire(call));
  }

  /** Settles whether a read that found no usable entry is a miss. */
  private CompletableFuture<Optional<Hit>> foreignHit(Call call, Read read) {
    return foreign
        .hit(call, read)
        .thenApply(
            hit -> {
              hit.ifPresentOrElse(
                  found -> countHit(call, found.value()), () -> countMiss(call, read));
              return hit;
            });
  }

  private Reading use(Call call, Read.Found found) {
    Reading reading =
        cache.values.read(call.key, found, call.caller.type(), call.caller.role().isBare());
    if (!(reading instanceof Reading.Usable)) {
      call.rejected = Entries.signature(found.entry());
      call.unmatched = reading instanceof Reading.Unmatched;
      call.foreign = reading.foreign();
      call.expired = reading instanceof Reading.Unusable unusable ? unusable.expired() : null;
    }
    return reading;
  }

  private CompletableFuture<Lookup> acquire(Call call) {
    LeaseRequest request = cache.leases.forLoad(call);
    return cache
        .store
        .acquire(call.address(), request)
        .thenComposeAsync(acquired -> afterAcquire(call, request, acquired), call.executor);
  }

  private CompletableFuture<Lookup> afterAcquire(Call call, LeaseRequest request, Acquired result) {
    if (result instanceof Unavailable why) {
      return withoutLease.lookUp(call, why);
    }
    if (result instanceof Read.Found found) {
      if (use(call, found) instanceof Reading.Usable usable) {
        return completedFuture(new Hit(usable.value()));
      }
      return ++call.setbacks > MOST_SETBACKS
          ? load(call, Destination.NOWHERE, Pressure.DEGRADED)
          : acquire(call);
    }
    Lease lease = (Lease) result;
    if (!lease.rejectedStands()) {
      call.forgetEntry();
    }
    if (lease.recovering()) {
      onRecovery.accept((lease.generationCreated() - lease.clockOffset()) * 1000);
    }
    boolean granted = lease.holder() == request.id();
    boolean heldElsewhere =
        !granted
            && (request.holdMicros() > 0
                || lease.deadline() > lease.timeAt(cache.scheduler.nanos()));
    if (heldElsewhere) {
      return waitOrLoad(call, lease);
    }
    boolean holding = granted && request.holdMicros() > 0;
    return holding && call.unmatched ? lookOnceMore(call, lease) : loadUnder(call, lease, holding);
  }

  /**
   * The last holder may have written the voucher's bytes between this caller's read and now (P4).
   */
  private CompletableFuture<Lookup> lookOnceMore(Call call, Lease lease) {
    return cache
        .store
        .read(call.address())
        .thenComposeAsync(
            read -> {
              if (read instanceof Read.Found found
                  && use(call, found) instanceof Reading.Usable usable) {
                cache.store.release(call.address(), lease.holder(), Lease.Ending.PASSED);
                return completedFuture(new Hit(usable.value()));
              }
              return loadUnder(call, lease, true);
            },
            call.executor);
  }

  private CompletableFuture<Lookup> loadUnder(Call call, Lease lease, boolean holding) {
    call.fence = OptionalLong.of(lease.id());
    if (cache.leases.isTooOld(call.caller, lease)) {
      if (holding) {
        cache.store.release(call.address(), lease.holder(), Lease.Ending.PASSED);
      }
      return load(call, Destination.NOWHERE, Pressure.DEGRADED);
    }
    boolean alone = holding && !lease.recovering();
    Pressure pressure = alone || wasVetoed(call, lease) ? Pressure.NORMAL : Pressure.DEGRADED;
    return load(call, new Fill(cache, call, lease, holding), pressure);
  }

  private CompletableFuture<Lookup> waitOrLoad(Call call, Lease lease) {
    Caller caller = call.caller;
    if (!caller.role().waits() || (caller.parent() != null && caller.parent().holds(lease))) {
      return loadUnder(call, lease, false);
    }
    if (call.mode == Call.Mode.CLAIM || call.mode == Call.Mode.WARM) {
      return completedFuture(Busy.ELSEWHERE);
    }
    long now = cache.scheduler.nanos();
    Lease before = call.awaited;
    if (before == null) {
      call.waitingSince = now;
      cache.report.count(CacheEvent.WAIT);
    } else {
      call.setbacks += before.id() == lease.id() ? lease.failures() - before.failures() : 1;
    }
    long left = cache.patience(caller) - (now - call.waitingSince);
    if (left <= 0 || call.setbacks >= MOST_SETBACKS || wasVetoed(call, lease)) {
      return loadUnder(call, lease, false);
    }
    call.awaited = lease;
    return cache
        .flights
        .await(call.address(), lease, left)
        .thenComposeAsync(landing -> afterWait(call, landing), call.executor);
  }

  private static boolean wasVetoed(Call call, Lease lease) {
    Lease before = call.awaited;
    return before != null && before.id() == lease.id() && lease.vetoes() > before.vetoes();
  }

  private CompletableFuture<Lookup> afterWait(Call call, Flights.Landing landing) {
    if (landing instanceof Flights.Lost lost) {
      return withoutLease.lookUp(call, lost.why());
    }
    // A very slow holder's value may have been older than its TTL when this caller came (P7).
    if (landing instanceof Flights.Shared shared
        && shared.payload().expiresAt()
            > Objects.requireNonNull(call.awaited).timeAt(call.waitingSince)) {
      Optional<Hit> copy = cache.values.decode(call.key, shared.payload(), call.caller.type());
      if (copy.isPresent()) {
        return completedFuture(copy.get());
      }
    }
    return lookUp(call);
  }

  /** Rejects whatever entry there is, to get at the lease. Without one the load has no fence. */
  private CompletableFuture<Lookup> loadPastEntry(Call call) {
    if (call.setbacks > MOST_SETBACKS || cache.engine.journal.covers(call.address())) {
      return load(call, Destination.NOWHERE, Pressure.NORMAL);
    }
    return cache
        .store
        .acquire(call.address(), cache.leases.forFence(call))
        .thenComposeAsync(
            result -> {
              if (result instanceof Read.Found found) {
                call.rejected = Entries.signature(found.entry());
                call.setbacks++;
                return loadPastEntry(call);
              }
              if (result instanceof Lease lease) {
                call.fence = OptionalLong.of(lease.id());
                return load(call, new Fill(cache, call, lease, false), Pressure.NORMAL);
              }
              return load(call, Destination.NOWHERE, Pressure.NORMAL);
            },
            call.executor);
  }

  private CompletableFuture<Lookup> load(Call call, Destination destination, Pressure pressure) {
    Load load = new Load(cache, call, destination, pressure, null);
    if (call.mode != Call.Mode.SINGLE) {
      return completedFuture(load);
    }
    return admission
        .admit(call.caller, pressure)
        .thenApplyAsync(permit -> load.admitted(permit.orElseThrow()), call.executor);
  }

  private boolean countHit(Call call, @Nullable Object value) {
    boolean first = !call.counted;
    if (first) {
      cache.report.hit(value);
    }
    call.counted = true;
    return first;
  }

  private void countMiss(Call call, Read read) {
    if (read == Read.Missing.GARBAGE) {
      cache.report.count(CacheEvent.CORRUPT);
    }
    if (!call.counted) {
      cache.report.count(read instanceof Unavailable ? CacheEvent.ERROR : CacheEvent.MISS);
    }
    call.counted = true;
  }
}
