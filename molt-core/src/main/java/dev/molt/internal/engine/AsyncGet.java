package dev.molt.internal.engine;

import dev.molt.internal.store.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A read whose loader gives a future. Cancelling the result ends the load and frees its lease. */
public final class AsyncGet {
  private final CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
  private final Supplier<? extends CompletionStage<?>> loader;
  private final Executor workers;

  private AsyncGet(Supplier<? extends CompletionStage<?>> loader, Executor workers) {
    this.loader = loader;
    this.workers = workers;
  }

  public static CompletableFuture<@Nullable Object> start(
      CacheEngine cache, Key key, Caller caller, Supplier<? extends CompletionStage<?>> loader) {
    AsyncGet get = new AsyncGet(loader, cache.context().scheduler.workers());
    var unused = cache.lookupAsync(key, caller).whenComplete(get::afterLookup);
    return get.result;
  }

  private void afterLookup(@Nullable Lookup lookup, @Nullable Throwable failure) {
    if (failure != null) {
      result.completeExceptionally(Futures.causeOf(failure));
    } else if (lookup instanceof Hit hit) {
      result.complete(hit.value());
    } else if (lookup instanceof Load load) {
      var unused = result.whenComplete((value, cancelled) -> load.abandon());
      if (!result.isDone()) {
        run(load);
      }
    }
  }

  private void run(Load load) {
    try {
      // The loader's future may complete on an event loop, where no codec may run.
      var unused =
          load.run(loader)
              .whenCompleteAsync((value, failure) -> afterLoad(load, value, failure), workers);
    } catch (Throwable failure) {
      afterLoad(load, null, failure);
    }
  }

  private void afterLoad(Load load, @Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      try {
        load.fill(value);
      } finally {
        result.complete(value);
      }
      return;
    }
    Throwable cause = Futures.causeOf(failure);
    load.fail(cause)
        .ifPresentOrElse(
            hit -> result.complete(hit.value()), () -> result.completeExceptionally(cause));
  }
}
