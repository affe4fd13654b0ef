package dev.molt.internal.engine;

import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.Observer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The parts of one cache that its read path and write path share. */
final class CacheContext {
  final Engine engine;
  final Store store;
  final Scheduler scheduler;
  final CacheSpec spec;
  final CacheSettings settings;
  final Report report;
  final Lifetimes lifetimes;
  final Values values;
  final Leases leases;
  final Flights flights;
  final @Nullable LocalCache local;
  final Keys keys;

  CacheContext(Engine engine, CacheSpec spec) {
    this.engine = engine;
    this.spec = spec;
    store = engine.store;
    scheduler = engine.scheduler;
    settings = spec.settings();
    report = new Report(settings.name(), engine.observer, scheduler.workers());
    lifetimes = new Lifetimes(spec, scheduler);
    values = new Values(spec, lifetimes, report);
    leases = new Leases(settings, scheduler);
    flights = new Flights(store, scheduler);
    local =
        settings.near() == null && settings.outageCopy() == null
            ? null
            : new LocalCache(engine, settings, values);
    keys = new Keys(engine, spec, report, local);
  }

  /** Returns the longest that the caller waits for a load or a permit, in nanoseconds. */
  long patience(Caller caller) {
    // A caller that holds a connection or another lease may be what the holder is waiting for.
    return caller.role() == Role.NORMAL && caller.parent() == null
        ? settings.maxWait().toNanos()
        : leases.deadlineMicros() * 1000;
  }

  CompletableFuture<Invalidation.Result> observe(
      Observer.Operation operation, CompletableFuture<Invalidation.Result> sent) {
    return report.observe(operation, sent, result -> result.failed() != 0);
  }
}
