package dev.molt.spring.internal.tx;

import dev.molt.Adapters;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.adapter.Watcher;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;

/** Spring's two kinds of transaction: bound to a thread, and reactive. */
final class SpringTransactions implements Transactions {
  private final ThreadTransactions threads = new ThreadTransactions();
  private final ReactiveTransactions reactive = new ReactiveTransactions();

  @Override
  public Transaction onThisThread() {
    return threads.current();
  }

  @Override
  public Transaction ofSubscriber(Function<Class<?>, Optional<Object>> context) {
    return context
        .apply(TransactionContext.class)
        .map(TransactionContext.class::cast)
        .filter(TransactionContext::isActualTransactionActive)
        .map(reactive::in)
        .orElseGet(threads::current);
  }

  @Override
  public Consumer<SourceCall> watchSubscribers(Transaction own) {
    return reactive.watch(own.isActive());
  }

  @Override
  public Demarcation ahead(MethodInvocation invocation) {
    return TransactionAdvice.ahead(invocation);
  }

  /** Entities with changes that may never be saved must not reach the cache. */
  @Override
  public void beforeLoad() {
    if (threads.holdsUnsavedChanges()) {
      Adapters.currentCall().storeNothing();
    }
  }

  @Override
  public Watcher.Session session() {
    return threads.session();
  }

  @Override
  public boolean holdsUnflushedChanges() {
    return threads.holdsUnflushedChanges();
  }

  @Override
  public @Nullable Outbox outboxOfThisThread() {
    return threads.outbox();
  }

  @Override
  public void use(Outbox outbox) {
    threads.use(outbox);
  }

  /** Boot would register a listener only with the transaction managers that it creates itself. */
  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    threads.attachTo(bean);
    reactive.attachTo(bean);
    return bean;
  }
}
