package dev.molt.spring.internal.outbox;

import dev.molt.internal.engine.Engine;
import dev.molt.internal.store.Invalidation;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Outbox;
import dev.molt.spring.internal.tx.Transactions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Writes one row for a transaction's invalidations on each Molt, and runs the relays. */
final class JdbcOutbox implements Outbox, SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(JdbcOutbox.class);

  private final List<Mailbox> mailboxes;
  private final DataSource database;
  private final Transactions transactions;
  private final Duration interval;
  private final Table table;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile Map<Mailbox, Relay> relays = Map.of();

  /** Takes each engine with the name of its {@link Mailbox#manager}. */
  JdbcOutbox(
      Map<Engine, String> engines,
      DataSource database,
      Transactions transactions,
      Duration interval) {
    mailboxes =
        engines.entrySet().stream().map(one -> new Mailbox(one.getKey(), one.getValue())).toList();
    this.database = database;
    this.transactions = transactions;
    this.interval = interval;
    table = new Table(database);
  }

  @Override
  public Runnable write(List<Change> changes) {
    List<Runnable> receipts = mailboxes.stream().map(mailbox -> write(mailbox, changes)).toList();
    return () -> receipts.forEach(Runnable::run);
  }

  private Runnable write(Mailbox mailbox, List<Change> changes) {
    Engine engine = mailbox.engine();
    List<Invalidation> invalidations =
        changes.stream()
            .filter(change -> change.engine().equals(engine))
            .flatMap(change -> change.invalidations().stream())
            .toList();
    if (invalidations.isEmpty() || !isInTransactionOfDatabase()) {
      return () -> {};
    }
    String id = table.insert(mailbox.namespaceOf(invalidations), RowText.of(invalidations));
    return () -> {
      Relay running = relays.get(mailbox);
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
    relays =
        mailboxes.stream()
            .collect(
                Collectors.toMap(
                    mailbox -> mailbox, mailbox -> new Relay(mailbox, table, interval)));
    transactions.use(this);
  }

  @Override
  public void stop() {
    Map<Mailbox, Relay> running = relays;
    relays = Map.of();
    running.values().forEach(Relay::close);
  }

  @Override
  public boolean isRunning() {
    return !relays.isEmpty();
  }

  @Override
  public int getPhase() {
    return -1;
  }
}
