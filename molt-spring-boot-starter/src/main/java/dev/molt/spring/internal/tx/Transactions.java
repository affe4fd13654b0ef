package dev.molt.spring.internal.tx;

import dev.molt.spring.internal.compat.ClassPath;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The transactions of one application context. The default methods are for an application without
 * {@code spring-tx}, so no signature may name one of its types.
 */
public interface Transactions {

  static Transactions create() {
    return ClassPath.has("org.springframework.transaction.TransactionExecutionListener")
        ? new SpringTransactions()
        : new Transactions() {};
  }

  default Situation onThisThread() {
    return Situation.PLAIN;
  }

  /**
   * Takes a way to look into a Reactor context. Without a transaction there, the thread's counts.
   */
  default Situation ofSubscriber(Function<Class<?>, Optional<Object>> context) {
    return Situation.PLAIN;
  }

  /** Returns a watch of the transactions that end inside a method on this thread. */
  default Watch watchThisThread(Intent intent) {
    return Watch.NONE;
  }

  /** Starts watching how reactive transactions end. */
  default Supplier<Outcome> watchSubscribers() {
    return () -> Outcome.NONE;
  }

  /** Has each read-write transaction write its changes to the outbox before it commits. */
  default void use(Outbox outbox) {}

  /** Listens to a bean if it is a transaction manager or opens persistence contexts. */
  default void attachTo(Object bean) {}
}
