package dev.molt.spring.internal.tx;

import dev.molt.spring.internal.compat.ClassPath;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Follows the transactions that are bound to a thread: JDBC, JPA, JTA and the like. */
@SuppressWarnings("ThreadLocalUsage") // Each application context has its own, so two share nothing.
final class ThreadTransactions extends Listening {

  /** How the class names begin of callbacks that only release resources. */
  private static final List<String> HOUSEKEEPING =
      List.of(
          ThreadTransactions.class.getName(),
          "org.springframework.jdbc.",
          "org.springframework.orm.",
          "org.mybatis.");

  private record Beginning(long snapshotNanos, @Nullable Beginning outer) {}

  private final ThreadLocal<Beginning> beginning = new ThreadLocal<>();
  private final ThreadLocal<Bound> bound = new ThreadLocal<>();

  private final Watches watches = new Watches();
  private volatile @Nullable Outbox outbox;

  private final @Nullable PersistenceContexts persistence =
      ClassPath.has("org.springframework.orm.jpa.EntityManagerHolder")
              && ClassPath.has("jakarta.persistence.EntityManager")
          ? new PersistenceContexts()
          : null;

  void attachTo(Object bean) {
    if (bean instanceof ConfigurableTransactionManager manager
        && bean instanceof PlatformTransactionManager) {
      listenTo(manager);
    }
    if (persistence != null) {
      persistence.attachTo(bean);
    }
  }

  Situation current() {
    if (!TransactionSynchronizationManager.isActualTransactionActive()) {
      Long snapshot = persistence == null ? null : persistence.oldestSnapshot();
      return snapshot == null ? Situation.PLAIN : new Situation(null, snapshot);
    }
    Bound known = bound.get();
    if (!TransactionSynchronizationManager.isSynchronizationActive()) {
      // The transaction has ended and its listeners are running, still on its connection.
      return known == null ? new Situation(null, Situation.longAgo()) : known.situation;
    }
    if (known != null && !known.completed) {
      return known.situation;
    }
    return bind(null, known == null ? unknownStart() : Situation.longAgo()).situation;
  }

  Watch watch(Intent intent) {
    return watches.start(intent, TransactionSynchronizationManager.isActualTransactionActive());
  }

  void use(Outbox chosen) {
    outbox = chosen;
  }

  private Bound bind(@Nullable TransactionExecution execution, long start) {
    Transaction transaction =
        new Transaction(TransactionSynchronizationManager.isCurrentTransactionReadOnly());
    long snapshot =
        snapshot(start, TransactionSynchronizationManager.getCurrentTransactionIsolationLevel());
    Bound created = new Bound(execution, transaction, snapshot);
    TransactionSynchronizationManager.registerSynchronization(created);
    bound.set(created);
    return created;
  }

  @Override
  public void beforeBegin(TransactionExecution execution) {
    // A persistence context that is open already keeps its entities in the new transaction.
    Long older = persistence == null ? null : persistence.oldestSnapshot();
    beginning.set(new Beginning(older == null ? System.nanoTime() : older, beginning.get()));
  }

  @Override
  public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
    Beginning own = beginning.get();
    if (own == null) {
      return;
    }
    if (own.outer() == null) {
      beginning.remove();
    } else {
      beginning.set(own.outer());
    }
    if (failure == null
        && execution instanceof DefaultTransactionStatus status
        && status.isNewSynchronization()) {
      bind(execution, own.snapshotNanos());
    }
  }

  @Override
  public void beforeCommit(TransactionExecution execution) {
    if (!execution.isReadOnly()) {
      watches.noteCommit();
    }
  }

  @Override
  public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
    if (failure != null) {
      noteRollback(execution);
    }
    unbind(execution);
  }

  @Override
  public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
    noteRollback(execution);
    Bound known = bound.get();
    if (known != null && execution.isNested()) {
      known.transaction.forgetValues();
    }
    unbind(execution);
  }

  private void noteRollback(TransactionExecution execution) {
    if (!execution.isReadOnly()) {
      watches.noteRollback();
    }
  }

  private void unbind(TransactionExecution execution) {
    Bound known = bound.get();
    if (known != null && execution.equals(known.execution)) {
      bound.remove();
    }
  }

  /** It runs first, so that every other callback finds the caches up to date. */
  private final class Bound implements TransactionSynchronization {
    /** Null if the beginning was not reported, and so the end will not be. */
    final @Nullable TransactionExecution execution;

    final Transaction transaction;
    final Situation situation;

    /** JTA may complete a transaction on another thread. */
    volatile boolean completed;

    Bound(@Nullable TransactionExecution execution, Transaction transaction, long snapshotNanos) {
      this.execution = execution;
      this.transaction = transaction;
      situation = new Situation(transaction, snapshotNanos);
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
      bound.remove();
    }

    @Override
    public void resume() {
      bound.set(this);
    }

    /** Spring 6.2 and later call this for the savepoints that an application manages itself. */
    @SuppressWarnings({"unused", "MissingOverride", "EffectivelyPrivate"})
    public void savepointRollback(Object savepoint) {
      transaction.forgetValues();
      watches.noteRollback();
    }

    @Override
    public void beforeCommit(boolean readOnly) {
      Outbox chosen = outbox;
      if (chosen != null && !readOnly) {
        transaction.writeTo(chosen);
        watches.writeTo(chosen);
      }
    }

    @Override
    public void afterCommit() {
      // Spring also calls this where it only takes part in a transaction that goes on.
      if (execution == null) {
        return;
      }
      transaction.end(true).join();
      if (!transaction.isReadOnly() && hasCallbacks()) {
        // They run before the cache's advice around the transaction does, and may read or announce.
        Delivery.of(watches.known()).join();
      }
    }

    private boolean hasCallbacks() {
      return TransactionSynchronizationManager.getSynchronizations().stream()
          .map(callback -> callback.getClass().getName())
          .anyMatch(name -> HOUSEKEEPING.stream().noneMatch(name::startsWith));
    }

    @Override
    public void afterCompletion(int status) {
      completed = true;
      if (execution == null && equals(bound.get())) {
        bound.remove();
      }
      transaction.end(status == STATUS_COMMITTED).join();
    }
  }
}
