package dev.molt.spring.internal.tx;

import dev.molt.Adapters;
import dev.molt.adapter.Outbox;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Surroundings;
import dev.molt.adapter.Transaction;
import dev.molt.spring.internal.compat.ClassPath;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;

/**
 * The transactions of one application context. The default methods are for an application without
 * {@code spring-tx}, so no signature may name one of its types.
 */
public interface Transactions extends Surroundings, BeanPostProcessor, PriorityOrdered {
  static Transactions create() {
    return ClassPath.has("org.springframework.transaction.TransactionExecutionListener")
        ? new SpringTransactions()
        : new Transactions() {};
  }

  @Override
  default Transaction onThisThread() {
    return Adapters.currentTransaction();
  }

  /**
   * Takes a way to look into a Reactor context. Without a transaction there, the thread's counts.
   */
  default Transaction ofSubscriber(Function<Class<?>, Optional<Object>> context) {
    return onThisThread();
  }

  /** Says what transaction advice between the running advice and the method is going to do. */
  default Demarcation ahead(MethodInvocation invocation) {
    return Demarcation.NONE;
  }

  /** Returns the transaction in which an advised method runs, as far as that has begun. */
  default Transaction of(MethodInvocation invocation, Transaction callers) {
    // The caller's transaction keeps its connection while it is suspended.
    return callers.isActive() && ahead(invocation).apart()
        ? Adapters.autoCommit(null, true)
        : callers;
  }

  /** Returns what later tells a call how the reactive transactions since now have ended. */
  default Consumer<SourceCall> watchSubscribers(Transaction own) {
    return call -> {};
  }

  /** Has each read-write transaction write its changes to the outbox before it commits. */
  default void use(Outbox outbox) {}

  /** Returns the outbox if there is one and the thread is in a read-write transaction. */
  default @Nullable Outbox outboxOfThisThread() {
    return null;
  }

  @Override
  default int getOrder() {
    return LOWEST_PRECEDENCE;
  }
}
