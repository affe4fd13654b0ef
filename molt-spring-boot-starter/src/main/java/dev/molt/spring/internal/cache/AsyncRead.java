package dev.molt.spring.internal.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Hit;
import dev.molt.internal.store.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A read whose loader gives a future. Cancelling the result ends the load and frees its lease. */
final class AsyncRead {
  private AsyncRead() {}

  static CompletableFuture<@Nullable Object> start(
      Read read, Supplier<? extends CompletionStage<?>> loader, Executor workers) {
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    var unused =
        read.lookUpAsync()
            .thenCompose(
                hit -> {
                  var unusedToo = result.whenComplete((value, failure) -> read.abandon());
                  return hit.isPresent() || result.isDone()
                      ? completedFuture(hit.orElse(new Hit(null)))
                      : load(read, loader, workers);
                })
            .whenComplete(
                (hit, failure) -> {
                  if (failure == null) {
                    result.complete(hit.value());
                  } else {
                    result.completeExceptionally(Futures.causeOf(failure));
                  }
                });
    return result;
  }

  private static CompletionStage<Hit> load(
      Read read, Supplier<? extends CompletionStage<?>> loader, Executor workers) {
    // The loader's future may complete on an event loop, where no codec may run.
    return completedFuture(loader)
        .thenCompose(started -> read.load().<CompletionStage<?>>run(started::get))
        .handleAsync(
            (value, failure) -> {
              if (failure != null) {
                Throwable cause = Futures.causeOf(failure);
                return read.load().fail(cause).orElseThrow(() -> new CompletionException(cause));
              }
              read.fill(value);
              return new Hit(value);
            },
            workers);
  }
}
