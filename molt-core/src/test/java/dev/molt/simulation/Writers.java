package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;

import dev.molt.Adapters;
import dev.molt.adapter.Change;
import dev.molt.adapter.Put;
import dev.molt.adapter.Receipt;
import dev.molt.adapter.Transaction;
import dev.molt.internal.write.DefaultTransaction;
import java.util.List;
import java.util.Map;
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
    invalidate(at, source.commit(key), () -> at.rows.eviction(at.rowKey(key)));
  }

  /** Invalidates by one of the tokens that the key depends on. */
  void clear(Instance at, int key) {
    String tenant = Setup.tenantOf(key);
    invalidate(
        at,
        source.commit(key),
        () ->
            switch (time.below(4)) {
              case 0 -> at.rows.clearing(Map.of());
              case 1 -> at.rows.clearing(Map.of("tenant", tenant));
              case 2 -> at.engine.scopeInvalidation("tenant", tenant);
              default -> at.engine.tagInvalidation(Setup.tagOf(key));
            });
  }

  void put(Instance at, int key) {
    time.note(at.name, "begins a put of key", key);
    Put put = beginPut(at, key, time.now());
    later(
        at,
        () -> {
          Row row = source.commit(key);
          Change change = prepare(put, row);
          invalidate(at, row, () -> change);
        });
  }

  /** Puts under a key that is known only when the method has run. */
  void putAfterwards(Instance at, int key) {
    long start = time.now();
    later(
        at,
        () -> {
          Row row = source.commit(key);
          invalidate(at, row, () -> prepare(beginPut(at, key, start), row));
        });
  }

  void rolledBackPut(Instance at, int key) {
    Transaction transaction = Adapters.begin(false, time.now());
    transaction.submit(
        List.of(beginPut(at, key, time.now()).of(source.asOf(key, time.now()).asSecret())));
    later(at, () -> at.when(transaction.end(false), (done, never) -> {}));
  }

  private static Put beginPut(Instance at, int key, long start) {
    return at.rows.beginPut(at.rowKey(key), Instance.ROWS, DefaultTransaction.NONE, start);
  }

  /** Invalidates the tag that loaders name, which reaches no row. */
  void namedTag(Instance at, int key) {
    Row row = source.commit(key);
    later(
        at,
        () -> {
          raise(at.ownTagFloor, row);
          Receipt receipt =
              DefaultTransaction.NONE.submit(
                  List.of(at.engine.tagInvalidation(Setup.namedTagOf(key))));
          at.when(
              receipt.answered(),
              (done, never) -> onceAcknowledged(at, List.of(receipt), source.tagFloor, row, "tag"));
        });
  }

  /** Changes a row behind the cache's back, so that only the TTL ends the old value. */
  void silent(int key) {
    source.commit(key);
  }

  private Change prepare(Put put, Row row) {
    source.wasPut(row);
    return put.of(row);
  }

  /** Invalidates a row and then its view: in one batch, or as a caller that waits in between. */
  private void invalidate(Instance at, Row row, Supplier<Change> change) {
    later(
        at,
        () -> {
          time.note(at.name, "invalidates for", row);
          raise(at.ownFloor, row);
          Change view = at.views.eviction(at.viewKey(row.key()));
          boolean together = time.chance(0.5);
          Receipt first =
              DefaultTransaction.NONE.submit(
                  together ? List.of(change.get(), view) : List.of(change.get()));
          at.when(
              first.answered(),
              (done, failure) -> {
                if (failure != null) {
                  throw new AssertionError("P5: an invalidation failed", failure);
                }
                onceAcknowledged(at, List.of(first), source.rowFloor, row, "row");
                Receipt second = together ? first : DefaultTransaction.NONE.submit(List.of(view));
                at.when(
                    second.answered(),
                    (present, never) ->
                        onceAcknowledged(
                            at, List.of(first, second), source.viewFloor, row, "view"));
              });
        });
  }

  private void onceAcknowledged(
      Instance at, List<Receipt> receipts, int[] floor, Row row, String what) {
    if (receipts.stream().allMatch(Receipt::isAcknowledged)) {
      time.note(at.name, "has the acknowledgement for the", what, "of", row);
      raise(floor, row);
    } else {
      at.threads.after(20 * MILLI, () -> onceAcknowledged(at, receipts, floor, row, what));
    }
  }

  private static void raise(int[] floor, Row row) {
    floor[row.key()] = Math.max(floor[row.key()], row.version());
  }

  private void later(Instance at, Runnable step) {
    at.threads.after(time.between(10 * MICRO, 50 * MILLI), step);
  }
}
