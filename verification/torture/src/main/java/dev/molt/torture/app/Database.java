package dev.molt.torture.app;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.stream.Collectors.toMap;

import dev.molt.torture.ledger.Arrivals.Sender;
import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Ledger.Stage;
import dev.molt.torture.ledger.Row;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The rows in PostgreSQL. Some statements return late, which is when caches go wrong. */
final class Database {
  private static final RowMapper<Row> ROW =
      (result, number) -> new Row(result.getInt(1), result.getLong(2), result.getBoolean(3));

  private final JdbcTemplate jdbc;
  private final Ledger ledger;
  private final Assignment assignment;

  @SuppressWarnings("ThreadLocalUsage") // There is one of these beans in a context.
  private final ThreadLocal<Runnable> rivals = new ThreadLocal<>();

  @SuppressWarnings("ThreadLocalUsage") // As above.
  private final ThreadLocal<Row> written = new ThreadLocal<>();

  Database(JdbcTemplate jdbc, Ledger ledger, Assignment assignment) {
    this.assignment = assignment;
    this.jdbc = jdbc;
    this.ledger = ledger;
  }

  Row find(int id) {
    if (!assignment.isPlainProcess()) {
      ledger.add(Count.LOADS, 1);
    }
    Row row = one("select * from item where id = ?", id);
    if (assignment.mode() == Mode.MIXED
        && !row.doomed()
        && TransactionSynchronizationManager.isSynchronizationActive()) {
      pendUntilCompletion(row);
    }
    return row;
  }

  /** A transaction's load ends with the transaction, which may read the value again until then. */
  private void pendUntilCompletion(Row row) {
    ledger.arrivals().sending(row, Sender.MOLT);
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            ledger.arrivals().arrived(row, Sender.MOLT);
          }
        });
  }

  Map<Integer, Row> findAll(Collection<Integer> ids) {
    ledger.add(Count.LOADS, ids.size());
    String places = String.join(", ", Collections.nCopies(ids.size(), "?"));
    var rows = jdbc.query("select * from item where id in (" + places + ")", ROW, ids.toArray());
    dawdle();
    return rows.stream().collect(toMap(Row::id, row -> row));
  }

  Row update(int id, boolean doomed) {
    Row row =
        one(
            "update item set version = version + 1, doomed = ? where id = ? returning *",
            doomed,
            id);
    if (!doomed) {
      ledger.enter(row, Stage.WRITTEN, ledger.millis());
      written.set(row);
    }
    return row;
  }

  /** Returns what this thread has last written, once. A call that throws does not return it. */
  Optional<Row> takeWritten() {
    Optional<Row> row = Optional.ofNullable(written.get());
    written.remove();
    return row;
  }

  boolean isInTransaction() {
    return TransactionSynchronizationManager.hasResource(
        Objects.requireNonNull(jdbc.getDataSource()));
  }

  /** PostgreSQL takes a transaction's snapshot at its first statement. */
  void takeSnapshot() {
    one("select * from item where id = ?", 0);
  }

  /** Runs a call, and the rival between the call's first statement and its return. */
  void overtaken(Runnable call, Runnable rival) {
    rivals.set(rival);
    try {
      call.run();
    } finally {
      rivals.remove();
    }
  }

  private Row one(String sql, Object... arguments) {
    Row row = Objects.requireNonNull(jdbc.queryForObject(sql, ROW, arguments));
    Runnable rival = rivals.get();
    if (rival != null) {
      rivals.remove();
      rival.run();
    }
    dawdle();
    return row;
  }

  static void dawdle() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    if (random.nextInt(8) == 0) {
      LockSupport.parkNanos(MICROSECONDS.toNanos(1L << random.nextInt(7, 16)));
    }
  }
}
