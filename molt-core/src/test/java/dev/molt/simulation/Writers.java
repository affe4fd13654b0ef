package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;

import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Put;
import dev.molt.internal.engine.Write;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The ways in which an application changes a row and tells the cache. */
final class Writers {
  private final Timeline time;
  private final Source source;

  Writers(Timeline time, Source source) {
    this.time = time;
    this.source = source;
  }

  void evict(Instance at, int key) {
    invalidate(at, source.commit(key), () -> at.rows.evict(at.rowKey(key)));
  }

  /** Invalidates by one of the tokens that the key depends on. */
  void clear(Instance at, int key) {
    String tenant = Setup.tenantOf(key);
    invalidate(
        at,
        source.commit(key),
        () ->
            switch (time.below(4)) {
              case 0 -> at.rows.clear(at.rows.clearing(Map.of()));
              case 1 -> at.rows.clear(at.rows.clearing(Map.of("tenant", tenant)));
              case 2 -> at.engine.deliver(at.engine.invalidationOfScope("tenant", tenant));
              default -> at.engine.deliver(at.engine.invalidationOfTag(Setup.tagOf(key)));
            });
  }

  void put(Instance at, int key) {
    time.note(at.name, "begins a put of key", key);
    Put put = at.rows.beginPut(at.rowKey(key), at.rows.caller().seeingSourceAsOf(time.now()));
    later(
        at,
        () -> {
          Row row = source.commit(key);
          invalidate(at, row, prepare(put, row)::send);
        });
  }

  /** Puts under a key that is known only when the method has run. */
  void putAfterwards(Instance at, int key) {
    Caller caller = at.rows.caller().seeingSourceAsOf(time.now());
    later(
        at,
        () -> {
          Row row = source.commit(key);
          invalidate(at, row, () -> prepare(at.rows.beginPut(at.rowKey(key), caller), row).send());
        });
  }

  void rolledBackPut(Instance at, int key) {
    Put put = at.rows.beginPut(at.rowKey(key), at.rows.caller());
    Write write = put.prepare(source.asOf(key, time.now()).asSecret());
    later(at, () -> at.when(write.drop(), (done, never) -> {}));
  }

  /** Changes a row behind the cache's back, so that only the TTL ends the old value. */
  void silent(int key) {
    source.commit(key);
  }

  private Write prepare(Put put, Row row) {
    source.wasPut(row);
    return put.prepare(row);
  }

  private void invalidate(Instance at, Row row, Supplier<CompletableFuture<?>> invalidation) {
    later(
        at,
        () -> {
          time.note(at.name, "invalidates for", row);
          raise(at.ownFloor, row);
          at.when(
              invalidation.get(),
              (done, failure) -> {
                if (failure != null) {
                  throw new AssertionError("P5: an invalidation failed", failure);
                }
                onceAcknowledged(at, source.rowFloor, row, "row");
                at.when(
                    at.views.evict(at.viewKey(row.key())),
                    (present, never) -> onceAcknowledged(at, source.viewFloor, row, "view"));
              });
        });
  }

  private void onceAcknowledged(Instance at, int[] floor, Row row, String what) {
    if (at.hasEmptyJournal()) {
      time.note(at.name, "has the acknowledgement for the", what, "of", row);
      raise(floor, row);
    } else {
      at.threads.after(20 * MILLI, () -> onceAcknowledged(at, floor, row, what));
    }
  }

  private static void raise(int[] floor, Row row) {
    floor[row.key()] = Math.max(floor[row.key()], row.version());
  }

  private void later(Instance at, Runnable step) {
    at.threads.after(time.between(10 * MICRO, 50 * MILLI), step);
  }
}
