package dev.molt.internal.store;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Small helpers for futures. */
public final class Futures {
  private Futures() {}

  /** Ends a chain whose future never fails. If it does fail, that is a bug, and it is logged. */
  public static <T> void onValue(CompletableFuture<T> future, Consumer<? super T> action) {
    var unused =
        future
            .thenAccept(action)
            .exceptionally(
                bug -> {
                  LoggerFactory.getLogger(Futures.class).error("A step of Molt failed", bug);
                  return null;
                });
  }

  /** Lets a future that never fails finish by itself. */
  public static void detach(CompletableFuture<?> future) {
    onValue(future, value -> {});
  }

  public static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }

  /** Returns the exception that a stage failed with, without the wrapper that stages add. */
  public static Throwable causeOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  /** Returns the innermost cause. */
  public static Throwable rootOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null ? failure : rootOf(cause);
  }
}
