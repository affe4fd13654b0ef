package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.engine.Admission.Permit;
import dev.molt.internal.engine.Admission.Pressure;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Read;
import dev.molt.spi.CacheEvent;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reloads a value before it expires. The lease elects one caller across all instances, and every
 * other caller gets the present value. Only a valid entry gets here, never an invalidated one.
 */
final class Refresh {
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(50);
  private static final int MOST_IN_BACKGROUND = 16;

  /**
   * An early refresh further than this many load times from the expiry has a chance below 1e-17.
   */
  private static final int HORIZON = 40;

  private final CacheContext cache;
  private final Admission admission;
  private final long refreshAfterMicros;
  private final Map<String, Boolean> attempts;
  private final Semaphore inBackground = new Semaphore(MOST_IN_BACKGROUND);
  private volatile boolean keysNeedCaller;

  Refresh(CacheContext cache, Admission admission) {
    this.cache = cache;
    this.admission = admission;
    refreshAfterMicros = Lifetimes.micros(cache.settings.refreshAfter());
    attempts =
        Caffeine.newBuilder()
            .ticker(cache.scheduler::nanos)
            .executor(Runnable::run)
            .expireAfterWrite(BETWEEN_ATTEMPTS)
            .maximumSize(10_000)
            .<String, Boolean>build()
            .asMap();
  }

  boolean isDue(Payload payload, long now) {
    long age = now - payload.loadedAt();
    if (refreshAfterMicros > 0 && age >= refreshAfterMicros) {
      return true;
    }
    long left = payload.expiresAt() - now;
    // XFetch with beta 1. It waits for half the TTL, or a slow load would be refreshed all the
    // time.
    return cache.settings.earlyRefresh()
        && !payload.is(Payload.PUT)
        && age >= left
        && left < (long) HORIZON * payload.loadMicros()
        && -payload.loadMicros() * Math.log(1 - cache.scheduler.random()) >= left;
  }

  /** Says whether this caller should try to refresh. An instance tries a key only now and then. */
  boolean isFor(Call call, Payload payload, long now) {
    return isDue(payload, now)
        && !call.caller.role().isBare()
        && attempts.putIfAbsent(call.address().entryKey(), true) == null;
  }

  CompletableFuture<Lookup> start(Call call, Read.Found found, Reading.Usable usable) {
    Hit present = new Hit(usable.value());
    Function<Object, ? extends @Nullable Object> loader = cache.spec.hooks().loader();
    // The cache's loader gets only the key, so it cannot load for a scope, a variant or a tenant
    // that the key is spelt with.
    if (loader == null
        || !cache.settings.scopes().isEmpty()
        || !cache.settings.variants().isEmpty()
        || keysNeedCaller) {
      return elect(call, found, usable).thenApply(load -> load.isPresent() ? load.get() : present);
    }
    if (inBackground.tryAcquire()) {
      Caller nobody = Caller.plain(call.caller.type()).withTtl(call.caller.ttl());
      Call detached = new Call(call.key, nobody, cache.scheduler.background(), Call.Mode.SINGLE);
      Futures.detach(
          elect(detached, found, usable)
              .thenAcceptAsync(
                  load -> load.ifPresent(own -> reload(own, loader)), cache.scheduler.background())
              .whenComplete((done, failure) -> inBackground.release()));
    }
    return completedFuture(present);
  }

  private void reload(Load load, Function<Object, ? extends @Nullable Object> loader) {
    if (cache.keys.isSameHere(load.call.key)) {
      load.complete(() -> loader.apply(load.call.key.user()));
    } else {
      keysNeedCaller = true;
      load.abandon();
    }
  }

  private CompletableFuture<Optional<Load>> elect(
      Call call, Read.Found found, Reading.Usable usable) {
    call.present = new Hit(usable.value());
    call.rejected = Entries.signature(found.entry());
    call.foreign = usable.foreign();
    LeaseRequest request = cache.leases.forRefresh(call, usable.payload().loadMicros());
    return cache
        .store
        .acquire(call.address(), request)
        .thenApplyAsync(acquired -> elected(call, request, acquired), call.executor);
  }

  private Optional<Load> elected(Call call, LeaseRequest request, Acquired acquired) {
    if (!(acquired instanceof Lease lease) || lease.holder() != request.id()) {
      return Optional.empty();
    }
    Pressure pressure = lease.recovering() ? Pressure.DEGRADED : Pressure.NORMAL;
    Optional<Permit> permit;
    if (cache.leases.isTooOld(call.caller, lease)) {
      permit = Optional.empty();
    } else if (call.mode == Call.Mode.SINGLE) {
      permit = admission.tryAdmit(call.caller, pressure);
    } else {
      permit = Optional.of(Permit.NONE);
    }
    if (permit.isEmpty()) {
      cache.store.release(call.address(), lease.holder(), Lease.Ending.PASSED);
      return Optional.empty();
    }
    Fill fill = new Fill(cache, call, lease, true);
    return Optional.of(
        new Load(cache, call, fill, pressure, CacheEvent.REFRESH).admitted(permit.get()));
  }
}
