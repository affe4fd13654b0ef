package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;
import static dev.molt.simulation.Timeline.SECOND;

import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Hit;
import dev.molt.internal.engine.Load;
import dev.molt.internal.engine.Role;
import dev.molt.internal.engine.Write;
import java.io.IOException;
import java.util.function.Consumer;

/** The ways in which an application reads, with every value checked. */
final class Readers {
  private final Timeline time;
  private final Source source;

  Readers(Timeline time, Source source) {
    this.time = time;
    this.source = source;
  }

  void plain(Instance at, int key) {
    read(at, key, at.rows.caller(), row -> {});
  }

  /** Reads in a transaction that sees the source as it was when it began. */
  void inSnapshot(Instance at, int key) {
    Caller caller = at.rows.caller().as(Role.READ_ONLY_TX).seeingSourceAsOf(time.now());
    at.threads.after(work(), () -> read(at, key, caller, row -> {}));
  }

  void inWritingTransaction(Instance at, int key) {
    Caller caller = at.rows.caller().as(Role.READ_WRITE_TX).seeingSourceAsOf(time.now());
    at.threads.after(work(), () -> read(at, key, caller, row -> {}));
  }

  /** Reads a value that is built from a cached row. */
  void view(Instance at, int key) {
    int floor = source.viewFloor[key];
    time.note(at.name, "reads view", key, "and is owed", floor);
    at.when(
        at.views.lookupAsync(at.viewKey(key), at.views.caller()),
        (lookup, refused) -> {
          if (lookup instanceof Hit hit && ((Row) hit.value()).version() < floor) {
            throw new AssertionError(
                "P2: %s got a view of %s after the acknowledged write of %d"
                    .formatted(at.name, hit.value(), floor));
          }
          if (lookup instanceof Load load) {
            Consumer<Row> build =
                row -> {
                  if (row == null) {
                    load.abandon();
                  } else {
                    load.fill(row);
                  }
                };
            read(at, key, load.run(at.rows::caller), build);
          }
        });
  }

  /** Gives {@code result} the row, or null if the read failed. */
  private void read(Instance at, int key, Caller caller, Consumer<Row> result) {
    Promise promise = new Promise(time, source, at, key);
    long call = time.newId();
    time.note(at.name, "call", call, "reads key", key, "as", caller.role());
    at.when(
        at.rows.lookupAsync(at.rowKey(key), caller),
        (lookup, failure) -> {
          promise.checkWait();
          if (lookup instanceof Hit hit) {
            time.note(at.name, "call", call, "gets", hit.value());
            promise.checkHit((Row) hit.value());
            result.accept((Row) hit.value());
          } else if (lookup instanceof Load load) {
            Row row = load.run(() -> source.asOf(key, asOf(at, caller)));
            time.note(at.name, "call", call, "loads", row);
            at.threads.after(work(), () -> result.accept(end(at, caller, load, row)));
          } else {
            promise.checkRefusal(failure);
            result.accept(null);
          }
        });
  }

  private long asOf(Instance at, Caller caller) {
    long lag = (long) (at.rows.settings().sourceLag().toNanos() * time.fraction());
    return (caller.snapshotNanos() == null ? time.now() : caller.snapshotNanos()) - lag;
  }

  private Row end(Instance at, Caller caller, Load load, Row row) {
    if (caller.role() == Role.READ_WRITE_TX) {
      boolean commits = time.chance(0.7);
      Write write = load.prepare(commits ? row : row.asSecret());
      at.threads.after(work(), () -> at.when(commits ? write.send() : write.drop(), (v, e) -> {}));
      return row;
    }
    switch (time.below(20)) {
      case 0 -> load.fail(new IOException("The source is down"));
      case 1 -> load.veto();
      case 2 -> load.abandon();
      default -> {
        load.fill(row);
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
