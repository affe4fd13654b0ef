package dev.molt.spring.internal.tx;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.transaction.reactive.TransactionContext;

/** Spring's two kinds of transaction: bound to a thread, and reactive. */
final class SpringTransactions implements Transactions {
  private final ThreadTransactions threads = new ThreadTransactions();
  private final ReactiveTransactions reactive = new ReactiveTransactions();

  @Override
  public Situation onThisThread() {
    return threads.current();
  }

  @Override
  public Situation ofSubscriber(Function<Class<?>, Optional<Object>> context) {
    return context
        .apply(TransactionContext.class)
        .map(TransactionContext.class::cast)
        .filter(TransactionContext::isActualTransactionActive)
        .map(reactive::in)
        .orElseGet(threads::current);
  }

  @Override
  public Watch watchThisThread(Intent intent) {
    return threads.watch(intent);
  }

  @Override
  public Supplier<Outcome> watchSubscribers() {
    return reactive.watch();
  }

  @Override
  public void use(Outbox outbox) {
    threads.use(outbox);
  }

  @Override
  public void attachTo(Object bean) {
    threads.attachTo(bean);
    reactive.attachTo(bean);
  }
}
