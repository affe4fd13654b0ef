package dev.molt.simulation;

import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.engine.CacheSpec;
import dev.molt.internal.engine.Engine;
import dev.molt.internal.engine.Key;
import dev.molt.internal.format.KeyText;
import dev.molt.internal.guard.LoadLimit;
import dev.molt.spi.Observer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** One application process: the real engine on simulated threads and connections. */
final class Instance {
  /** So few that callers queue, share and are refused. */
  static final int DEGRADED_LOADS = 2;

  final String name;
  final Threads threads;
  final RemoteStore store;
  final Engine engine;
  final CacheEngine rows;
  final CacheEngine views;
  final LoadLimit limit;

  /** The newest version of each key that this instance has begun to invalidate. */
  final int[] ownFloor = new int[Source.KEYS];

  private int callsUnderWay;

  Instance(String name, Timeline time, Server server, Setup setup) {
    this.name = name;
    threads = new Threads(time);
    store = new RemoteStore(name, time, threads, server, setup);
    limit = new LoadLimit(DEGRADED_LOADS, threads);
    engine =
        new Engine(
            store,
            threads,
            setup.rows().namespace(),
            new KeyText(Map.of()),
            null,
            Duration.ofNanos(Connection.READ_TIMEOUT),
            new Observer() {});
    rows = open(setup.rows());
    views = open(setup.views());
  }

  private CacheEngine open(CacheSpec spec) {
    return new CacheEngine(
        engine,
        new CacheSpec(
            spec.settings(),
            spec.namespace(),
            spec.type(),
            spec.codec(),
            spec.allowed(),
            null,
            null,
            limit,
            false,
            spec.hooks()));
  }

  Key rowKey(int key) {
    return rows.key(key, Map.of("tenant", Setup.tenantOf(key)), List.of());
  }

  Key viewKey(int key) {
    return views.key(key, Map.of(), List.of());
  }

  /** Goes on in a step of its own, so that no future swallows a failed assertion. */
  <T> void when(CompletableFuture<T> future, BiConsumer<T, Throwable> next) {
    callsUnderWay++;
    var unused =
        future.whenComplete(
            (value, failure) ->
                threads.after(
                    0,
                    () -> {
                      callsUnderWay--;
                      next.accept(value, failure);
                    }));
  }

  int callsUnderWay() {
    return callsUnderWay;
  }

  boolean hasEmptyJournal() {
    return engine.stats().journalDepth() == 0;
  }
}
