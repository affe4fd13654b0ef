package dev.molt.spring.internal.tx;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows a method while it runs on a thread. With the cache's advice outside the transaction's,
 * the method's evicts come after the commit, so the transaction learns of them from here.
 */
public interface Watch {
  Watch NONE = new Watch() {};

  /** Runs the method. */
  default <T extends @Nullable Object> T around(Supplier<T> method) {
    return method.get();
  }

  default Outcome outcome() {
    return Outcome.NONE;
  }

  /** Takes the future of the changes that the method did make. */
  default <T> CompletableFuture<T> sending(CompletableFuture<T> sent) {
    return sent;
  }
}
