package dev.molt.spring.internal.outbox;

import dev.molt.adapter.Change;
import dev.molt.adapter.Mailbox;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.Receipt;
import dev.molt.spring.internal.tx.Transactions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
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

  JdbcOutbox(
      List<Mailbox> mailboxes, DataSource database, Transactions transactions, Duration interval) {
    this.mailboxes = mailboxes;
    this.database = database;
    this.transactions = transactions;
    this.interval = interval;
    table = new Table(database);
  }

  @Override
  public Consumer<Receipt> write(List<Change> changes, BooleanSupplier provisional) {
    List<Consumer<Receipt>> rows = new ArrayList<>(1);
    for (Mailbox mailbox : mailboxes) {
      Optional<String> id =
          mailbox
              .rowOf(changes)
              .filter(row -> isInTransactionOfDatabase())
              .map(row -> table.insert(row.namespace(), row.text()));
      Relay relay = relays.get(mailbox);
      if (id.isPresent() && relay != null) {
        rows.add(relay.written(id.get(), provisional));
      }
    }
    return receipt -> rows.forEach(row -> row.accept(receipt));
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
