package dev.molt.internal.read;

import dev.molt.adapter.Hit;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.store.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets the caller of a slow load leave with the expired value, while the load goes on and fills.
 */
final class SoftTimeout {
  private SoftTimeout() {}

  static <T extends @Nullable Object> CompletableFuture<T> race(
      Load load, CompletableFuture<T> work, Function<Hit, T> expired) {
    OpenCache cache = load.origin.cache();
    CompletableFuture<T> first = new CompletableFuture<>();
    Runnable serve =
        () -> {
          if (!work.isDone()) {
            load.read.afterSoftTimeout().ifPresent(hit -> first.complete(expired.apply(hit)));
          }
        };
    Runnable cancel =
        cache.scheduler.after(
            load.read.softTimeoutNanos(), () -> cache.scheduler.workers().execute(serve));
    Futures.relay(work.whenComplete((value, failure) -> cancel.run()), first);
    return first;
  }

  /**
   * Completes with what the caller is to run: the result, or the code itself if it needs that
   * thread.
   */
  static <T extends @Nullable Object> CompletableFuture<Supplier<T>> startElsewhere(
      Load load, Supplier<T> rest, UnaryOperator<Runnable> context, BooleanSupplier sameScopes) {
    OpenCache cache = load.origin.cache();
    boolean scoped = !cache.settings.scopes().isEmpty() || !cache.settings.variants().isEmpty();
    CompletableFuture<Supplier<T>> outcome = new CompletableFuture<>();
    Runnable task =
        () -> {
          Supplier<T> next = rest;
          try {
            // Another key on this thread shows that the caller's tenant has not come along.
            if (scoped ? sameScopes.getAsBoolean() : cache.keys.isSameHere(load.origin.key())) {
              next = outcomeOf(rest);
            } else {
              cache.report.warnOnce(
                  "loads on the caller's thread in spite of soft-timeout, because another thread lacks the caller's tenant. Have a TaskDecorator bean carry it.");
            }
          } finally {
            outcome.complete(next);
          }
        };
    cache.scheduler.background().execute(context.apply(task));
    return outcome;
  }

  /** Returns what gives the result, or throws the failure, on the caller's thread. */
  private static <T extends @Nullable Object> Supplier<T> outcomeOf(Supplier<T> code) {
    try {
      T result = code.get();
      return () -> result;
    } catch (RuntimeException failure) {
      return () -> {
        throw failure;
      };
    } catch (Error failure) {
      return () -> {
        throw failure;
      };
    }
  }
}
