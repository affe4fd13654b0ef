package dev.molt.spring.internal.intercept;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.Adapters;
import dev.molt.adapter.Hit;
import dev.molt.spring.internal.cache.Waiting;
import dev.molt.spring.internal.tx.Transactions;
import java.util.Map;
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

  CompletableFuture<@Nullable Object> drive(Advice advice, Invoked invoked) {
    Advice.Run run = advice.start(transactions.onThisThread(), Adapters.currentCall(), Map::of);
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    var unused = result.whenComplete((value, failure) -> run.call.close());
    try {
      // The method must run on the transaction's thread, which may block.
      CompletableFuture<Optional<Hit>> lookup =
          run.transaction.isActive() ? completedFuture(run.lookUp()) : run.lookUpAsync();
      CompletableFuture<?> value;
      if (lookup.isDone() && !lookup.isCompletedExceptionally()) {
        // What the method throws at once is thrown to the caller, as without a cache.
        value = proceed(lookup.join(), run, invoked);
      } else {
        value =
            lookup.thenCompose(hit -> result.isCancelled() ? result : proceed(hit, run, invoked));
      }
      unused = relay(value, result);
      return result;
    } catch (RuntimeException | Error failure) {
      run.call.close();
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
      Optional<Hit> hit, Advice.Run run, Invoked invoked) {
    if (hit.isPresent()) {
      Object value = hit.get().value();
      return run.returned(value, value, true).thenApply(sent -> value);
    }

    Object future;
    try {
      future = run.proceed(invoked);
    } catch (ThrowableWrapper wrapper) {
      Optional<Hit> instead = run.call.threw(wrapper.getOriginal());
      Waiting.unlessOnEventLoop(run.invalidateAnyway().answered());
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
                return failed(run, Invoked.unwrap(failure));
              }
              return run.returned(value, value, mayEncode(own)).thenApply(sent -> value);
            });
  }

  /** A future that another thread completes may be completed by an I/O thread. */
  private static boolean mayEncode(Thread invoker) {
    return invoker.equals(Thread.currentThread()) && !Waiting.isOnEventLoop();
  }

  /** Nothing tells whether a method that failed on another thread has committed. */
  private static CompletableFuture<@Nullable Object> failed(Advice.Run run, Throwable failure) {
    Optional<Hit> instead = run.call.threw(failure);
    return run.invalidateAnyway()
        .answered()
        .thenApply(sent -> instead.orElseThrow(() -> new CompletionException(failure)).value());
  }
}
