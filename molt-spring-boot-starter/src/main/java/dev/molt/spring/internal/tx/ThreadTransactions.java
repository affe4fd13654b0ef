package dev.molt.spring.internal.tx;

import dev.molt.Adapters;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.Transaction;
import dev.molt.adapter.Watcher;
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

  /** The outermost transaction that is suspended, with its connection. */
  private final ThreadLocal<Bound> suspended = new ThreadLocal<>();

  private final @Nullable BoundConnections connections =
      ClassPath.has("org.springframework.jdbc.datasource.ConnectionHolder")
          ? new BoundConnections()
          : null;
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

  Transaction current() {
    if (!TransactionSynchronizationManager.isActualTransactionActive()) {
      Transaction unit = Adapters.currentTransaction();
      return unit.isActive() ? unit : outside(unit);
    }
    Bound known = bound.get();
    if (!TransactionSynchronizationManager.isSynchronizationActive()) {
      // The transaction has ended and its listeners are running, still on its connection.
      return known == null ? Adapters.autoCommit(longAgo(), true) : known.transaction;
    }
    if (known != null && !known.completed) {
      return known.transaction;
    }
    return bind(null, known == null ? unknownStart() : longAgo()).transaction;
  }

  /** With no transaction, a thread can still hold a connection, a snapshot or entities. */
  private Transaction outside(Transaction plain) {
    Held held =
        held(TransactionSynchronizationManager.isSynchronizationActive() ? connections : null);
    boolean connected = held.connected() || suspended.get() != null;
    return held.snapshotNanos() == null && !connected
        ? plain
        : Adapters.autoCommit(held.snapshotNanos(), connected);
  }

  private Held held(@Nullable BoundConnections jdbc) {
    Held held = Held.NOTHING;
    for (var resource : TransactionSynchronizationManager.getResourceMap().entrySet()) {
      held = persistence == null ? held : persistence.add(resource.getValue(), held);
      held = jdbc == null ? held : jdbc.add(resource.getKey(), resource.getValue(), held);
    }
    return held;
  }

  /** A read-write transaction saves its changes, and what it loads waits for that. */
  boolean holdsUnsavedChanges() {
    return !isWriting() && holdsChanges();
  }

  boolean holdsUnflushedChanges() {
    return isWriting() && holdsChanges();
  }

  private static boolean isWriting() {
    return TransactionSynchronizationManager.isActualTransactionActive()
        && !TransactionSynchronizationManager.isCurrentTransactionReadOnly();
  }

  private boolean holdsChanges() {
    return persistence != null
        && TransactionSynchronizationManager.getResourceMap().values().stream()
            .anyMatch(persistence::holdsChanges);
  }

  Watcher.Session session() {
    if (holdsUnflushedChanges()) {
      return Watcher.Session.CHANGED;
    }
    boolean repeats =
        TransactionSynchronizationManager.getResourceMap().values().stream()
            .anyMatch(
                resource ->
                    Held.isOfMyBatis(resource)
                        || (persistence != null && persistence.mayHoldEntities(resource)));
    return repeats ? Watcher.Session.REPEATS : Watcher.Session.EMPTY;
  }

  @Nullable Outbox outbox() {
    return isWriting() ? outbox : null;
  }

  void use(Outbox chosen) {
    outbox = chosen;
  }

  private Bound bind(@Nullable TransactionExecution execution, long start) {

    long snapshot =
        snapshot(start, TransactionSynchronizationManager.getCurrentTransactionIsolationLevel());
    Bound created =
        new Bound(
            execution, TransactionSynchronizationManager.isCurrentTransactionReadOnly(), snapshot);
    TransactionSynchronizationManager.registerSynchronization(created);
    bound.set(created);
    return created;
  }

  @Override
  public void beforeBegin(TransactionExecution execution) {
    // A persistence context that is open already keeps its entities in the new transaction.
    Long older = held(null).snapshotNanos();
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
      if (readsUncommitted(
          TransactionSynchronizationManager.getCurrentTransactionIsolationLevel())) {
        Adapters.currentCall().distrust();
      }
    }
  }

  @Override
  public void beforeCommit(TransactionExecution execution) {
    if (!execution.isReadOnly()) {
      Adapters.currentCall().noteCommit();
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
      known.transaction.discardValues();
    }
    unbind(execution);
  }

  private void noteRollback(TransactionExecution execution) {
    if (!execution.isReadOnly()) {
      Adapters.currentCall().distrust();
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
    private final boolean readOnly;

    /** JTA may complete a transaction on another thread. */
    volatile boolean completed;

    Bound(@Nullable TransactionExecution execution, boolean readOnly, long snapshotNanos) {
      this.execution = execution;
      this.readOnly = readOnly;
      transaction = Adapters.begin(readOnly, snapshotNanos);
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    /** Whatever runs meanwhile commits by itself. */
    @Override
    public void suspend() {
      bound.remove();
      if (suspended.get() == null) {
        suspended.set(this);
      }
      Adapters.currentCall().noteCommit();
    }

    @Override
    public void resume() {
      bound.set(this);
      if (equals(suspended.get())) {
        suspended.remove();
      }
    }

    /** Spring 6.2 and later call this for the savepoints that an application manages itself. */
    @SuppressWarnings({"unused", "MissingOverride", "EffectivelyPrivate"})
    public void savepointRollback(Object savepoint) {
      transaction.discardValues();
      Adapters.currentCall().distrust();
    }

    @Override
    public void beforeCommit(boolean readOnly) {
      Outbox chosen = outbox;
      if (chosen != null && !readOnly) {
        transaction.writeTo(chosen);
        Adapters.currentCall().writeIntentsTo(chosen);
      }
    }

    @Override
    public void afterCommit() {
      // Spring also calls this where it only takes part in a transaction that goes on.
      if (execution == null) {
        return;
      }
      transaction.end(true).join();
      if (!readOnly && hasCallbacks()) {
        // They run before the cache's advice around the transaction does, and may read or announce.
        Adapters.currentCall().sendIntents().answered().join();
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
