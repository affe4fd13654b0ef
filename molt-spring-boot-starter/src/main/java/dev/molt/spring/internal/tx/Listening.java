package dev.molt.spring.internal.tx;

import dev.molt.spi.CacheSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecutionListener;

/** What the listeners to blocking and to reactive transaction managers have in common. */
abstract class Listening implements TransactionExecutionListener {
  private static final Logger log = LoggerFactory.getLogger(Listening.class);

  private final AtomicBoolean warned = new AtomicBoolean();

  final void listenTo(ConfigurableTransactionManager manager) {
    // The collection that the application set may be immutable.
    List<TransactionExecutionListener> listeners =
        new ArrayList<>(manager.getTransactionExecutionListeners());
    if (!listeners.contains(this)) {
      listeners.add(this);
      manager.setTransactionExecutionListeners(listeners);
    }
  }

  /** Returns the snapshot time of a transaction whose beginning was not reported. */
  final long unknownStart() {
    if (!warned.getAndSet(true)) {
      log.warn(
          "A cache was used in a transaction that Molt did not see begin. Its snapshot may be old, so it stores nothing and its puts evict. Make its transaction manager a bean.");
    }
    return longAgo();
  }

  /** A transaction that reads uncommitted rows must store none of them. */
  static long snapshot(long start, @Nullable Integer isolation) {
    return readsUncommitted(isolation) ? longAgo() : start;
  }

  static boolean readsUncommitted(@Nullable Integer isolation) {
    return Objects.equals(isolation, TransactionDefinition.ISOLATION_READ_UNCOMMITTED);
  }

  /** Returns the time of a snapshot of unknown age, from which nothing is ever stored. */
  static long longAgo() {
    return System.nanoTime() - CacheSettings.LONGEST.toNanos();
  }
}
