package dev.molt.spring.internal.outbox;

import dev.molt.internal.engine.Engine;
import dev.molt.internal.store.Invalidation;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Outbox;
import dev.molt.spring.internal.tx.Transactions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes one row for a transaction's invalidations, and runs the relay. */
final class JdbcOutbox implements Outbox, SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(JdbcOutbox.class);

  private final Engine engine;
  private final DataSource database;
  private final Transactions transactions;
  private final Duration interval;
  private final Table table;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile @Nullable Relay relay;

  JdbcOutbox(Engine engine, DataSource database, Transactions transactions, Duration interval) {
    this.engine = engine;
    this.database = database;
    this.transactions = transactions;
    this.interval = interval;
    table = new Table(database);
  }

  @Override
  public Runnable write(List<Change> changes) {
    List<Invalidation> invalidations =
        changes.stream().flatMap(change -> change.invalidations().stream()).toList();
    if (invalidations.isEmpty() || !isInTransactionOfDatabase()) {
      return () -> {};
    }
    String id = table.insert(invalidations.get(0).parent().head(), RowText.of(invalidations));
    return () -> {
      Relay running = relay;
      // What the journal holds would be lost with this instance, so then the row stays.
      if (running != null && engine.stats().journalDepth() == 0) {
        running.delete(id);
      }
    };
  }

  private boolean isInTransactionOfDatabase() {
    boolean bound = TransactionSynchronizationManager.hasResource(database);
    if (!bound && !warned.getAndSet(true)) {
      log.warn(
          "A transaction invalidated a cache, but it is not on the outbox's DataSource, so the outbox does not cover it. A JpaTransactionManager needs that DataSource and a JpaDialect.");
    }
    return bound;
  }

  /** Runs after the schema has been migrated, and before the web server takes requests. */
  @Override
  public void start() {
    table.checkExists();
    relay = new Relay(engine, table, interval);
    transactions.use(this);
  }

  @Override
  public void stop() {
    Relay running = relay;
    relay = null;
    if (running != null) {
      running.close();
    }
  }

  @Override
  public boolean isRunning() {
    return relay != null;
  }

  @Override
  public int getPhase() {
    return -1;
  }
}
