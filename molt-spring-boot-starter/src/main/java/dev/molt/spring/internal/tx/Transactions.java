package dev.molt.spring.internal.tx;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The transactions of one application context. It works without {@code spring-tx} too. */
public final class Transactions {
  private final @Nullable ThreadTransactions threads;
  private final @Nullable ReactiveTransactions reactive;

  public Transactions() {
    boolean present = isPresent("org.springframework.transaction.TransactionExecutionListener");
    threads = present ? new ThreadTransactions() : null;
    reactive =
        present && isPresent("reactor.core.publisher.Mono") ? new ReactiveTransactions() : null;
  }

  static boolean isPresent(String className) {
    return ClassUtils.isPresent(className, Transactions.class.getClassLoader());
  }

  public Situation onThisThread() {
    return threads == null ? Situation.PLAIN : threads.current();
  }

  /** Starts watching the transactions that end on this thread. Ask it on this thread too. */
  public Supplier<Outcome> watchThisThread() {
    return threads == null ? () -> Outcome.NONE : threads.watch();
  }

  public @Nullable ReactiveTransactions reactive() {
    return reactive;
  }

  /** Listens to a bean if it is a transaction manager or opens persistence contexts. */
  void attachTo(Object bean) {
    if (threads != null) {
      threads.attachTo(bean);
    }
    if (reactive != null) {
      reactive.attachTo(bean);
    }
  }
}
