package dev.molt.simulation;

import dev.molt.Adapters;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.engine.DefaultCacheEngine;
import dev.molt.internal.engine.DefaultEngine;
import dev.molt.internal.format.KeyText;
import dev.molt.internal.guard.LoadLimit;
import dev.molt.internal.local.LocalCaches;
import dev.molt.internal.local.Popularity;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.CacheStats;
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
  final SharedParts parts;
  final DefaultEngine engine;
  final DefaultCacheEngine rows;
  final DefaultCacheEngine views;
  final DefaultCacheEngine pages;
  final LoadLimit limit;
  static final ValueSpec ROWS = new ValueSpec(Row.class, null, false);

  /** The newest version of each key that this instance has begun to invalidate. */
  final int[] ownFloor = new int[Source.KEYS];

  final int[] ownTagFloor = new int[Source.KEYS];

  private int callsUnderWay;

  Instance(String name, Timeline time, Server server, Setup setup) {
    this.name = name;
    threads = new Threads(time);
    store = new RemoteStore(name, time, threads, server, setup);
    limit = new LoadLimit(DEGRADED_LOADS, threads);
    parts =
        new SharedParts(
            store,
            threads,
            setup.rows().namespace(),
            new KeyText(Map.of()),
            null,
            Duration.ofNanos(Connection.READ_TIMEOUT),
            new Observer() {});
    // Every key is held from its second read, however often it changes.
    engine =
        new DefaultEngine(
            parts,
            new LocalCaches(parts, new Popularity(1, 1, time.now()), getClass().getClassLoader()));
    rows = open(setup.rows());
    views = open(setup.views());
    pages = open(setup.pages());
  }

  private DefaultCacheEngine open(CacheSpec spec) {
    return engine.open(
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

  CacheKey rowKey(int key) {
    return rows.key(key, Map.of("tenant", Setup.tenantOf(key)), List.of());
  }

  CacheKey viewKey(int key) {
    return views.key(key, Map.of(), List.of());
  }

  CacheSettings settings() {
    return rows.reads().cache.settings;
  }

  CacheStats stats() {
    return rows.reads().cache.report.stats();
  }

  SourceCall readRow(int key, Transaction transaction, SourceCall around) {
    SourceCall call = Adapters.call(transaction, around);
    rows.readIn(call, rowKey(key), ROWS, row -> true);
    return call;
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
    return parts.stats().journalDepth() == 0;
  }
}
