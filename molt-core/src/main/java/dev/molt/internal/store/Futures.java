package dev.molt.internal.store;

import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Small helpers for futures. */
public final class Futures {
  private Futures() {}

  /** Ends a chain whose future never fails. If it does fail, that is a bug, and it is logged. */
  public static <T> void onValue(CompletableFuture<T> future, Consumer<? super T> action) {
    var unused = future.thenAccept(action).exceptionally(Futures::log);
  }

  private static @Nullable Void log(Throwable bug) {
    LoggerFactory.getLogger(Futures.class).error("A step of Molt failed", bug);
    return null;
  }

  /** Completes one future as another does. */
  public static <T> void relay(CompletableFuture<? extends T> from, CompletableFuture<T> to) {
    var unused =
        from.handle(
            (value, failure) ->
                failure == null ? to.complete(value) : to.completeExceptionally(causeOf(failure)));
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

  /** Returns the innermost cause. The walk is bounded, as causes can form a cycle. */
  public static Throwable rootOf(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(32)
        .reduce(failure, (outer, inner) -> inner);
  }
}
