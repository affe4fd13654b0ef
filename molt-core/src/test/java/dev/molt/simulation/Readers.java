package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;
import static dev.molt.simulation.Timeline.SECOND;

import dev.molt.Adapters;
import dev.molt.adapter.SourceCall;
import dev.molt.internal.read.RunningCall;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.DefaultTransaction.Kind;
import dev.molt.spi.CacheEvent;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The ways in which an application reads, with every value checked. */
final class Readers {
  private final Timeline time;
  private final Source source;

  Readers(Timeline time, Source source) {
    this.time = time;
    this.source = source;
  }

  void plain(Instance at, int key) {
    read(at, key, DefaultTransaction.NONE, RunningCall.NONE, row -> {});
  }

  /** Reads in a transaction that sees the source as it was when it began. */
  void inTransaction(Instance at, int key, Kind kind) {
    DefaultTransaction transaction = new DefaultTransaction(kind, time.now());
    at.threads.after(work(), () -> read(at, key, transaction, RunningCall.NONE, row -> {}));
  }

  /** Reads a value that is built from a cached row. */
  void view(Instance at, int key) {
    int floor = source.viewFloor[key];
    LongSupplier outageCopies = () -> at.views.reads().cache.report.countOf(CacheEvent.OUTAGE_COPY);
    long copiesBefore = outageCopies.getAsLong();
    time.note(at.name, "reads view", key, "and is owed", floor);
    SourceCall call = Adapters.call(DefaultTransaction.NONE, RunningCall.NONE);
    at.views.readIn(call, at.viewKey(key), Instance.ROWS, row -> true);
    at.when(
        call.lookUpAsync(),
        (hit, refused) -> {
          if (refused != null) {
            return;
          }
          if (hit.isEmpty()) {
            Consumer<Row> build =
                row -> {
                  if (row == null) {
                    call.close();
                  } else {
                    at.when(call.returned(row, true), (stored, never) -> {});
                  }
                };
            read(at, key, DefaultTransaction.NONE, call.run(Adapters::currentCall), build);
          } else if (((Row) hit.get().value()).version() < floor
              && outageCopies.getAsLong() == copiesBefore) {
            throw new AssertionError(
                "P2: %s got a view of %s after the acknowledged write of %d"
                    .formatted(at.name, hit.get().value(), floor));
          }
        });
  }

  /** What a page is built from. */
  enum Page {
    ROW,
    PAGE_OF_ROW,
    TAG,
    PAGE_OF_TAG;

    boolean isOfRow() {
      return this == ROW || this == PAGE_OF_ROW;
    }
  }

  /** Reads a value that only the invalidations of its dependencies reach. */
  void page(Instance at, int key, Page kind) {
    page(at, key, kind, RunningCall.NONE, row -> {});
  }

  private void page(Instance at, int key, Page kind, SourceCall around, Consumer<Row> result) {
    int acknowledged = (kind.isOfRow() ? source.rowFloor : source.tagFloor)[key];
    int own = (kind.isOfRow() ? at.ownFloor : at.ownTagFloor)[key];
    LongSupplier outageCopies = () -> at.pages.reads().cache.report.countOf(CacheEvent.OUTAGE_COPY);
    long copiesBefore = outageCopies.getAsLong();
    time.note(at.name, "reads page", kind, key, "and is owed", acknowledged, own);
    SourceCall call = Adapters.call(DefaultTransaction.NONE, around);
    at.pages.readIn(
        call, at.pages.key(kind + ":" + key, Map.of(), List.of()), Instance.ROWS, row -> true);
    at.when(
        call.lookUpAsync(),
        (hit, refused) -> {
          if (refused != null) {
            result.accept(null);
          } else if (hit.isEmpty()) {
            build(at, key, kind, call, result);
          } else {
            Row row = (Row) hit.get().value();
            boolean copy = outageCopies.getAsLong() > copiesBefore;
            if (row.secret() || row.version() < own || (row.version() < acknowledged && !copy)) {
              throw new AssertionError(
                  "P2: %s got the page %s of %s after the writes of %d and its own of %d"
                      .formatted(at.name, kind, row, acknowledged, own));
            }
            result.accept(row);
          }
        });
  }

  private void build(Instance at, int key, Page kind, SourceCall call, Consumer<Row> result) {
    RunningCall inside = call.run(RunningCall::onThisThread);
    Consumer<Row> built =
        row ->
            at.threads.after(
                time.chance(0.5) ? 0 : work(),
                () -> {
                  if (row == null) {
                    call.close();
                  } else {
                    if (kind == Page.TAG) {
                      inside.dependOnTag(Setup.namedTagOf(key));
                    }
                    at.when(call.returned(row, true), (stored, never) -> {});
                  }
                  result.accept(row);
                });
    switch (kind) {
      case ROW -> read(at, key, DefaultTransaction.NONE, inside, built);
      case TAG -> built.accept(source.asOf(key, time.now()));
      case PAGE_OF_ROW -> page(at, key, Page.ROW, inside, built);
      case PAGE_OF_TAG -> page(at, key, Page.TAG, inside, built);
    }
  }

  /** Gives {@code result} the row, or null if the read failed. */
  private void read(
      Instance at,
      int key,
      DefaultTransaction transaction,
      SourceCall around,
      Consumer<Row> result) {
    Promise promise = new Promise(time, source, at, key);
    long id = time.newId();
    time.note(at.name, "call", id, "reads key", key, "in", transaction.kind());
    SourceCall call = at.readRow(key, transaction, around);
    at.when(
        call.lookUpAsync(),
        (hit, failure) -> {
          promise.checkWait();
          if (failure != null) {
            promise.checkRefusal(failure);
            result.accept(null);
          } else if (hit.isPresent()) {
            time.note(at.name, "call", id, "gets", hit.get().value());
            promise.checkHit((Row) hit.get().value());
            result.accept((Row) hit.get().value());
          } else {
            Row row = call.run(() -> source.asOf(key, asOf(at, transaction)));
            time.note(at.name, "call", id, "loads", row);
            at.threads.after(work(), () -> result.accept(end(at, transaction, call, row)));
          }
        });
  }

  private long asOf(Instance at, DefaultTransaction transaction) {
    long lag = (long) (at.settings().sourceLag().toNanos() * time.fraction());
    return transaction.readsAsOf(time.now()) - lag;
  }

  private Row end(Instance at, DefaultTransaction transaction, SourceCall call, Row row) {
    if (transaction.kind() == Kind.READ_WRITE) {
      boolean commits = time.chance(0.7);
      at.when(call.returned(commits ? row : row.asSecret(), true), (held, never) -> {});
      at.threads.after(work(), () -> at.when(transaction.end(commits), (sent, never) -> {}));
      return row;
    }
    switch (time.below(20)) {
      case 0 -> call.threw(new IOException("The source is down"));
      case 1 -> {
        call.distrust();
        at.when(call.returned(row.asSecret(), true), (vetoed, never) -> {});
      }
      case 2 -> call.close();
      default -> {
        at.when(call.returned(row, true), (stored, never) -> {});
        return row;
      }
    }
    return null;
  }

  /**
   * Most work is quick, and some outlasts a lease's deadline, the TTL and even the longest wait.
   */
  private long work() {
    return time.chance(0.04)
        ? time.between(SECOND, 15 * SECOND)
        : time.between(10 * MICRO, 100 * MILLI);
  }
}
