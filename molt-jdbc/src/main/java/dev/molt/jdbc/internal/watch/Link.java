package dev.molt.jdbc.internal.watch;

import dev.molt.adapter.Receipt;
import dev.molt.jdbc.internal.sql.Plan;
import dev.molt.jdbc.internal.sql.Sql;
import dev.molt.jdbc.internal.sql.Writes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows one borrowed connection's transactions, and has their writes invalidated when they end.
 */
final class Link {
  private static final Plan UNWRAPPED =
      Plan.ofAnyRows("(the driver's own API)", "it was used through unwrap or a cast");
  private static final Plan LOST = Plan.ofAnyRows("(a statement)", "Molt failed on it");

  private final Connection connection;
  private final Watch watch;
  private @Nullable Database database;
  private boolean identified;
  private volatile @Nullable Changed pending;

  /** When the transaction ran its first statement, or null outside one. */
  private @Nullable Long begunAt;

  /** Whether SQL has begun a transaction, or may have, whatever the driver says. */
  private boolean begunBySql;

  private boolean unsure;
  private boolean readsUncommitted;
  private boolean exposed;

  /** A statement's text, as one catalogue explains it. */
  record Analysed(Shape shape, Sql sql) {}

  Link(Connection connection, Watch watch) {
    this.connection = connection;
    this.watch = watch;
  }

  @Nullable Changed pending() {
    return pending;
  }

  /** A broken connection leaves it to the application's statement to fail. */
  private @Nullable Database database() {
    try {
      database = identified ? database : watch.databaseOf(connection);
      identified = true;
    } catch (SQLException broken) {
      return null;
    }
    return database;
  }

  private boolean isInTransaction() {
    try {
      return begunBySql || unsure || !connection.getAutoCommit();
    } catch (SQLException | RuntimeException broken) {
      return true;
    }
  }

  /** Returns null if the database cannot be watched. */
  @Nullable Analysed analyse(String text) {
    Database own = database();
    if (own == null) {
      watch.refuseLoad("Molt cannot watch its database");
      return null;
    }
    Shape shape = own.shape();
    Sql sql = shape.catalogue.analyse(text);
    if (begunAt == null && own.wantsReadBefore(sql.plan, System.nanoTime())) {
      // The catalogue's query takes the transaction's snapshot.
      begunAt = isInTransaction() ? System.nanoTime() : null;
      own.read(connection);
      shape = own.shape();
      sql = shape.catalogue.analyse(text);
    }
    return new Analysed(shape, sql);
  }

  /** Takes a statement that is about to run, and returns its read if it is one. */
  @Nullable Execution before(Analysed statement, @Nullable Object[] parameters) {
    Plan plan = statement.sql.plan;
    long now = System.nanoTime();
    readsUncommitted |= plan.readsUncommitted();
    if (begunAt == null
        && (plan.control() == Plan.Control.BEGIN
            || plan.control() == Plan.Control.UNKNOWN
            || isInTransaction())) {
      begunAt = now;
    }
    if (plan.problem() != null) {
      watch.statistics.notUnderstood(plan);
    }
    Execution read = null;
    if (plan.isRead() && (!plan.isWrite() || watch.load() != null)) {
      read =
          new Execution(
              statement.shape, statement.sql, parameters, now, begunAt == null ? now : begunAt);
      Changed own = pending;
      read.dirty =
          readsUncommitted || (own != null && (plan.readsAnyTable() || isReachedBy(own, read)));
      watch.note(read);
    }
    if (plan.isWrite()) {
      change(statement.shape, writes -> statement.sql.writeTo(writes, parameters));
    }
    return read;
  }

  private static boolean isReachedBy(Changed own, Execution read) {
    return read.reads().anyMatch(own::reaches);
  }

  /** Takes a failure of Molt's own before a statement, which runs all the same. */
  void loseTrack(RuntimeException failure) {
    watch.report(failure);
    watch.statistics.notUnderstood(LOST);
    watch.refuseLoad("Molt failed on one of its statements");
    unsure = true;
    addPending(null, writes -> writes.addEverything(LOST));
  }

  void change(Shape shape, Consumer<Writes> write) {
    addPending(shape, write);
    watch.caller().wrote.isNow();
  }

  private void addPending(@Nullable Shape shape, Consumer<Writes> write) {
    Changed own = pending;
    if (own == null) {
      own = new Changed();
      pending = own;
    }
    own.add(shape, write);
    watch.caller().wroteOn(this);
  }

  /** Takes the end of a statement, which may have had its effect even if it threw. */
  void after(Plan.Control control, boolean wrote) {
    if (control != Plan.Control.NONE) {
      partlyUndone();
    }
    unsure |= control == Plan.Control.UNKNOWN;
    begunBySql |= control == Plan.Control.BEGIN;
    if (!unsure && (control == Plan.Control.END || !isInTransaction())) {
      ended(receipt -> {});
    } else if (control != Plan.Control.NONE || (unsure && wrote)) {
      mayHaveCommitted();
    }
  }

  /** Takes a rollback to a savepoint, or what may be one. */
  void partlyUndone() {
    watch.caller().changes++;
  }

  void mayHaveCommitted() {
    Changed own = pending;
    if (own != null) {
      watch.send(own, receipt -> {});
    }
  }

  /** Returns what to hand to {@link #ended}. */
  Consumer<Receipt> beforeCommit() {
    Changed own = pending;
    return own == null || own.isEmpty() ? receipt -> {} : watch.writeToOutbox(own);
  }

  /** A rollback invalidates too, because some tables and some readers know no transactions. */
  void ended(Consumer<Receipt> outboxRow) {
    Changed own = take();
    if (own != null) {
      watch.send(own, outboxRow);
    }
    if (exposed) {
      expose();
    }
  }

  void closed() {
    Changed own = take();
    if (own != null) {
      watch.sendAlsoLater(own);
    }
  }

  private @Nullable Changed take() {
    Changed own = pending;
    pending = null;
    begunBySql = false;
    begunAt = unsure ? begunAt : null;
    return own;
  }

  void setIsolation(int level) {
    readsUncommitted = level == Connection.TRANSACTION_READ_UNCOMMITTED;
    mayHaveCommitted();
  }

  /** Notes that the application can now use the connection unseen, until it closes it. */
  void expose() {
    exposed = true;
    watch.refuseLoad("it used the driver's own API");
    try {
      if (database() != null) {
        watch.statistics.notUnderstood(UNWRAPPED);
        addPending(null, writes -> writes.addEverything(UNWRAPPED));
      }
    } catch (RuntimeException failure) {
      loseTrack(failure);
    }
  }
}
