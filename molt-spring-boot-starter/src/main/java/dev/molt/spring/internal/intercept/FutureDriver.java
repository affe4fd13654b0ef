package dev.molt.spring.internal.intercept;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.molt.adapter.Hit;
import dev.molt.spring.internal.cache.Waiting;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/**
 * Takes the steps around a method that returns a future. The method may read its caller's security
 * context or tenant, so the lookup blocks and a miss runs the method on the caller's thread.
 */
final class FutureDriver {

  private FutureDriver() {}

  static CompletableFuture<@Nullable Object> drive(Advice.Run run, Invoked invoked) {
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    CompletableFuture<?> unused = result.whenComplete((value, failure) -> run.call.close());
    try {
      boolean mayBlock = run.transaction.isActive() || !Waiting.isOnSharedThread();
      CompletableFuture<Optional<Hit>> lookup =
          run.transaction.isActive()
              ? completedFuture(run.lookUp())
              : mayBlock ? run.lookUpHere() : run.lookUpAsync();
      if (mayBlock && !lookup.isDone()) {
        // If the load that it waits for gives no value, the method runs without its caller's
        // context.
        run.call.storeNothing();
      }
      // What the method throws at once is thrown to the caller, as without a cache.
      CompletableFuture<?> value =
          lookup.isDone() && !lookup.isCompletedExceptionally()
              ? proceed(lookup.join(), run, invoked)
              : lookup.thenCompose(hit -> result.isDone() ? result : proceed(hit, run, invoked));
      run.call.relay(
          value.exceptionallyCompose(failure -> failedFuture(Invoked.unwrap(failure))), result);
      return result;
    } catch (RuntimeException | Error failure) {
      run.call.close();
      throw failure;
    }
  }

  private static CompletableFuture<@Nullable Object> proceed(
      Optional<Hit> hit, Advice.Run run, Invoked invoked) {
    if (hit.isPresent()) {
      Object value = hit.get().value();
      return run.returned(value, value, true).thenApply(sent -> value);
    }

    Object future;
    try {
      future = run.proceed(invoked);
    } catch (ThrowableWrapper wrapper) {
      Optional<Hit> instead = run.threw(wrapper.getOriginal());
      Waiting.unlessOnEventLoop(run.invalidateAnyway(false));
      return completedFuture(instead.orElseThrow(() -> wrapper).value());
    }

    Thread own = Thread.currentThread();
    CompletionStage<?> stage = future == null ? completedFuture(null) : (CompletionStage<?>) future;
    CompletableFuture<?> work = stage.toCompletableFuture();
    CompletableFuture<@Nullable Object> outcome =
        work.handle((value, failure) -> failure)
            .thenCompose(
                failure -> failure == null ? ended(run, work.join(), own) : failed(run, failure));
    return run.hasSoftTimeout() ? run.call.withinSoftTimeout(outcome, Hit::value) : outcome;
  }

  /** A future that another thread completes may be completed by an I/O thread. */
  private static CompletableFuture<@Nullable Object> ended(
      Advice.Run run, @Nullable Object value, Thread invoker) {
    boolean mayEncode = invoker.equals(Thread.currentThread()) && !Waiting.isOnEventLoop();
    return run.returned(value, value, mayEncode).thenApply(sent -> value);
  }

  /** Nothing tells whether a method that failed on another thread has committed. */
  private static CompletableFuture<@Nullable Object> failed(Advice.Run run, Throwable wrapped) {
    Throwable failure = Invoked.unwrap(wrapped);
    Optional<Hit> instead = run.threw(failure);
    return run.invalidateAnyway(true)
        .thenApply(sent -> instead.orElseThrow(() -> new CompletionException(failure)).value());
  }
}
