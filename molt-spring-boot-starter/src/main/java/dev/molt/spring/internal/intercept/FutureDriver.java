package dev.molt.spring.internal.intercept;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Hit;
import dev.molt.spring.internal.cache.Waiting;
import dev.molt.spring.internal.tx.Outcome;
import dev.molt.spring.internal.tx.Situation;
import dev.molt.spring.internal.tx.Transactions;
import dev.molt.spring.internal.tx.Watch;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/** Takes the steps around a method that returns a future. */
final class FutureDriver {
  private record Ended(@Nullable Object value, @Nullable Throwable failure) {}

  private final Transactions transactions;

  FutureDriver(Transactions transactions) {
    this.transactions = transactions;
  }

  CompletableFuture<@Nullable Object> drive(Call call, Invoked invoked) {
    Situation situation = transactions.onThisThread();
    Call.Steps steps = call.start(Surroundings.onThread(situation));
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    var unused = result.whenComplete((value, failure) -> steps.close());
    try {
      // The method must run on the transaction's thread, which may block.
      CompletableFuture<Optional<Hit>> lookup =
          situation.transaction() != null ? completedFuture(steps.lookUp()) : steps.lookUpAsync();
      CompletableFuture<?> value;
      if (lookup.isDone() && !lookup.isCompletedExceptionally()) {
        // What the method throws at once is thrown to the caller, as without a cache.
        value = proceed(lookup.join(), steps, invoked);
      } else {
        value =
            lookup.thenCompose(hit -> result.isCancelled() ? result : proceed(hit, steps, invoked));
      }
      unused = relay(value, result);
      return result;
    } catch (RuntimeException | Error failure) {
      steps.close();
      throw failure;
    }
  }

  private static CompletableFuture<@Nullable Object> relay(
      CompletableFuture<?> from, CompletableFuture<@Nullable Object> to) {
    return from.handle(
        (value, failure) ->
            failure == null
                ? to.complete(value)
                : to.completeExceptionally(Invoked.unwrap(failure)));
  }

  private CompletableFuture<@Nullable Object> proceed(
      Optional<Hit> hit, Call.Steps steps, Invoked invoked) {
    if (hit.isPresent()) {
      Object value = hit.get().value();
      return steps.returned(value, value, Outcome.NONE, true).thenApply(sent -> value);
    }
    Watch watch = transactions.watchThisThread(steps);
    Object future;
    try {
      future = watch.around(() -> steps.run(invoked::proceed));
    } catch (ThrowableWrapper wrapper) {
      Optional<Hit> instead = steps.failed(wrapper.getOriginal());
      Waiting.unlessOnEventLoop(steps.invalidateAnyway());
      return completedFuture(instead.orElseThrow(() -> wrapper).value());
    }

    Thread own = Thread.currentThread();
    CompletionStage<?> stage = future == null ? completedFuture(null) : (CompletionStage<?>) future;
    return stage
        .toCompletableFuture()
        .handle(Ended::new)
        .thenCompose(
            ended -> {
              Object value = ended.value();
              Throwable failure = ended.failure();
              if (failure != null) {
                return failed(steps, Invoked.unwrap(failure));
              }
              return watch
                  .sending(steps.returned(value, value, watch.outcome(), mayEncode(own)))
                  .thenApply(sent -> value);
            });
  }

  /** A future that another thread completes may be completed by an I/O thread. */
  private static boolean mayEncode(Thread invoker) {
    return invoker.equals(Thread.currentThread()) && !Waiting.isOnEventLoop();
  }

  /** Nothing tells whether a method that failed on another thread has committed. */
  private static CompletableFuture<@Nullable Object> failed(Call.Steps steps, Throwable failure) {
    Optional<Hit> instead = steps.failed(failure);
    return steps
        .invalidateAnyway()
        .thenApply(sent -> instead.orElseThrow(() -> new CompletionException(failure)).value());
  }
}
