package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Admission.Permit;
import dev.molt.internal.engine.Admission.Pressure;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Unavailable;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.OnOutage;
import dev.molt.spi.SourceOverloadedException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The read path when Redis gives no lease (P5). Nothing fences a load then, so it is not stored,
 * and it is shared only with callers that arrived before it started: those that queued with it.
 */
final class WithoutLease {
  private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

  private final CacheContext cache;
  private final Admission admission;
  private final Map<Key, CompletableFuture<Optional<Payload>>> queued = new ConcurrentHashMap<>();

  WithoutLease(CacheContext cache, Admission admission) {
    this.cache = cache;
    this.admission = admission;
  }

  CompletableFuture<Lookup> lookUp(Call call, Unavailable why) {
    if (call.mode == Call.Mode.WARM) {
      return completedFuture(Busy.NO_LEASE);
    }
    Pressure pressure = why == Unavailable.OUTAGE ? Pressure.OUTAGE : Pressure.DEGRADED;
    if (why == Unavailable.OUTAGE) {
      Optional<Hit> copy = copyByPolicy(call);
      if (copy.isPresent()) {
        return completedFuture(copy.get());
      }
      OnOutage policy = cache.settings.onOutage();
      if (!call.caller.role().isBare() && policy == OnOutage.FALLBACK) {
        return completedFuture(overloaded(call));
      }
      if (!call.caller.role().isBare() && policy == OnOutage.FAIL) {
        throw refusal("Redis is unavailable, and on-outage is 'fail'.");
      }
    }
    Optional<Permit> permit =
        call.mode == Call.Mode.SINGLE
            ? admission.tryAdmit(call.caller, pressure)
            : Optional.of(Permit.NONE);
    return permit.isPresent()
        ? completedFuture(load(call, Destination.NOWHERE, pressure, permit.get()))
        : queue(call, pressure);
  }

  private CompletableFuture<Lookup> queue(Call call, Pressure pressure) {
    CompletableFuture<Optional<Payload>> own = new CompletableFuture<>();
    // A caller with a snapshot may load what the source held before the others arrived.
    boolean canLead = call.caller.role() == Role.NORMAL && call.caller.snapshotNanos() == null;
    CompletableFuture<Optional<Payload>> ahead =
        canLead ? queued.putIfAbsent(call.key, own) : queued.get(call.key);
    if (ahead == null && canLead) {
      return lead(call, pressure, own);
    }
    if (ahead == null || !call.caller.role().waits()) {
      return lead(call, pressure, new CompletableFuture<>());
    }
    cache.report.count(CacheEvent.WAIT);
    return cache
        .scheduler
        .within(cache.patience(call.caller), ahead, Optional.empty())
        .thenComposeAsync(
            shared ->
                shared
                    .flatMap(payload -> cache.values.decode(call.key, payload, call.caller.type()))
                    .map(CompletableFuture::<Lookup>completedFuture)
                    .orElseGet(() -> lead(call, pressure, new CompletableFuture<>())),
            call.executor);
  }

  private CompletableFuture<Lookup> lead(
      Call call, Pressure pressure, CompletableFuture<Optional<Payload>> followers) {
    return admission
        .admit(call.caller, pressure)
        .thenApplyAsync(
            permit -> {
              boolean followed = queued.remove(call.key, followers);
              if (permit.isEmpty()) {
                followers.complete(Optional.empty());
                return overloaded(call);
              }
              Destination destination = followed ? new Followers(followers) : Destination.NOWHERE;
              return load(call, destination, pressure, permit.get());
            },
            call.executor);
  }

  private Load load(Call call, Destination destination, Pressure pressure, Permit permit) {
    return new Load(cache, call, destination, pressure, CacheEvent.DEGRADED_LOAD).admitted(permit);
  }

  /** Returns the outage copy, unless the cache prefers the source while that has room. */
  Optional<Hit> copyByPolicy(Call call) {
    return cache.settings.onOutage() == OnOutage.LOAD ? Optional.empty() : copy(call);
  }

  private Optional<Hit> copy(Call call) {
    Optional<Hit> copy =
        cache.local == null || !call.key.isCacheable() || call.caller.bypassing()
            ? Optional.empty()
            : cache.local.outageCopy(call.key, call.caller.type());
    copy.ifPresent(hit -> cache.report.count(CacheEvent.OUTAGE_COPY));
    return copy;
  }

  /** Answers a call that must not reach the source, or refuses it. */
  Hit overloaded(Call call) {
    Optional<Hit> copy = copy(call);
    if (copy.isPresent()) {
      return copy.get();
    }
    var fallback = cache.spec.hooks().fallback();
    if (fallback == null || call.caller.bypassing()) {
      throw refusal(
          "Redis is unavailable, and the %d loads that max-loads-degraded allows stayed busy. Give the cache a fallback or an outage copy, or raise the limit if the source has room."
              .formatted(cache.spec.degradedLimit().limit()));
    }
    cache.report.count(CacheEvent.FALLBACK);
    return new Hit(fallback.apply(call.key.user()));
  }

  private SourceOverloadedException refusal(String causeAndFix) {
    cache.report.count(CacheEvent.REFUSAL);
    return new SourceOverloadedException(cache.settings.name(), causeAndFix, RETRY_AFTER);
  }

  private record Followers(CompletableFuture<Optional<Payload>> result) implements Destination {
    @Override
    public CompletableFuture<Boolean> deliver(Payload value, long startNanos, long tookNanos) {
      result.complete(Optional.of(value));
      return completedFuture(false);
    }

    @Override
    public void giveUp(Lease.Ending ending) {
      result.complete(Optional.empty());
    }
  }
}
