package dev.molt.spring.internal.tx;

import dev.molt.Adapters;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.support.ResourceHolder;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Mono;

/**
 * Follows the transactions that travel in a Reactor context. Spring tells a listener when one
 * begins or rolls back, but not in which context.
 */
final class ReactiveTransactions extends Listening {
  /** Weak, because a transaction that is cancelled while it begins is never reported again. */
  private final Map<TransactionExecution, Long> open = new WeakHashMap<>();

  /** The same times, by the holder of the connection or session that each transaction has bound. */
  private final Map<Object, Long> byResource = new WeakHashMap<>();

  /** Rollbacks that no exception tells the caller of: to a savepoint, or asked for in code. */
  private final AtomicLong quietRollbacks = new AtomicLong();

  private final AtomicLong commits = new AtomicLong();

  void attachTo(Object bean) {
    if (bean instanceof ConfigurableTransactionManager manager
        && bean instanceof ReactiveTransactionManager) {
      listenTo(manager);
    }
  }

  /** Starts watching. Any subscriber's transaction counts, which can only cause a miss. */
  Consumer<SourceCall> watch(boolean inTransaction) {
    long commitsBefore = commits.get();
    long rollbacksBefore = quietRollbacks.get();
    return call -> {
      if (!inTransaction && commits.get() != commitsBefore) {
        call.noteCommit();
      }
      if (quietRollbacks.get() != rollbacksBefore) {
        call.distrust();
      }
    };
  }

  Transaction in(TransactionContext context) {
    // One transaction can run several cached calls side by side.
    synchronized (context) {
      Set<TransactionSynchronization> registered = context.getSynchronizations();
      if (registered == null) {
        return Adapters.autoCommit(longAgo(), true);
      }
      for (TransactionSynchronization synchronization : registered) {
        if (synchronization instanceof Bound known && known.owner().equals(this)) {
          known.noticeRollbacks();
          return known.transaction;
        }
      }
      Bound created =
          new Bound(
              Adapters.begin(
                  context.isCurrentTransactionReadOnly(),
                  snapshot(startOf(context), context.getCurrentTransactionIsolationLevel())));
      new TransactionSynchronizationManager(context).registerSynchronization(created);
      return created.transaction;
    }
  }

  /** If its connection is not known, the oldest open transaction of its name began no later. */
  private long startOf(TransactionContext context) {
    synchronized (open) {
      Optional<Long> own =
          context.getResources().values().stream()
              .map(byResource::get)
              .filter(Objects::nonNull)
              .min((a, b) -> Long.signum(a - b));
      if (own.isPresent()) {
        return own.get();
      }
    }
    String name = Objects.requireNonNullElse(context.getCurrentTransactionName(), "");
    Optional<Long> oldest;
    synchronized (open) {
      oldest =
          open.entrySet().stream()
              .filter(began -> began.getKey().getTransactionName().equals(name))
              .map(Map.Entry::getValue)
              .min((a, b) -> Long.signum(a - b));
    }
    return oldest.orElseGet(this::unknownStart);
  }

  @Override
  public void beforeBegin(TransactionExecution execution) {
    synchronized (open) {
      open.put(execution, System.nanoTime());
    }
  }

  @Override
  public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
    if (failure != null) {
      forget(execution);
    } else if (execution instanceof GenericReactiveTransaction began && began.hasTransaction()) {
      Object state = began.getTransaction();
      ReflectionUtils.doWithFields(
          state.getClass(),
          field -> {
            ReflectionUtils.makeAccessible(field);
            note(field.get(state), execution);
          },
          field -> ResourceHolder.class.isAssignableFrom(field.getType()));
    }
  }

  private void note(@Nullable Object resource, TransactionExecution execution) {
    synchronized (open) {
      Long start = open.get(execution);
      if (resource != null && start != null) {
        byResource.putIfAbsent(resource, start);
      }
    }
  }

  @Override
  public void beforeCommit(TransactionExecution execution) {
    if (!execution.isReadOnly()) {
      commits.incrementAndGet();
    }
  }

  @Override
  public void beforeRollback(TransactionExecution execution) {
    if (execution.isNested() || execution.isRollbackOnly()) {
      quietRollbacks.incrementAndGet();
    }
  }

  @Override
  public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
    forget(execution);
  }

  @Override
  public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
    forget(execution);
  }

  private void forget(TransactionExecution execution) {
    synchronized (open) {
      open.remove(execution);
    }
  }

  /** It runs first, so that every other callback finds the caches up to date. */
  private final class Bound implements TransactionSynchronization, Ordered {
    final Transaction transaction;
    private final AtomicLong rollbacksSeen = new AtomicLong(quietRollbacks.get());

    Bound(Transaction transaction) {
      this.transaction = transaction;
    }

    ReactiveTransactions owner() {
      return ReactiveTransactions.this;
    }

    void noticeRollbacks() {
      long now = quietRollbacks.get();
      if (rollbacksSeen.getAndSet(now) != now) {
        transaction.discardValues();
      }
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> afterCommit() {
      return afterCompletion(STATUS_COMMITTED);
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
      return Mono.defer(
          () -> {
            noticeRollbacks();
            return Mono.fromFuture(transaction.end(status == STATUS_COMMITTED), true).then();
          });
    }
  }
}
