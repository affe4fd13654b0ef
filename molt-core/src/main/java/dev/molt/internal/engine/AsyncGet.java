package dev.molt.internal.engine;

import dev.molt.internal.store.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A read whose loader gives a future. Cancelling the result ends the load and frees its lease. */
public final class AsyncGet {
  private final CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
  private final Supplier<? extends CompletionStage<?>> loader;
  private final BiConsumer<Load, @Nullable Object> fill;
  private final Executor workers;

  private AsyncGet(
      Supplier<? extends CompletionStage<?>> loader,
      BiConsumer<Load, @Nullable Object> fill,
      Executor workers) {
    this.loader = loader;
    this.fill = fill;
    this.workers = workers;
  }

  /** {@code fill} ends a load with its value: at once, or after the caller's transaction. */
  public static CompletableFuture<@Nullable Object> after(
      CompletableFuture<Lookup> lookup,
      Supplier<? extends CompletionStage<?>> loader,
      BiConsumer<Load, @Nullable Object> fill,
      Executor workers) {
    AsyncGet get = new AsyncGet(loader, fill, workers);
    var unused = lookup.whenComplete(get::afterLookup);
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
        fill.accept(load, value);
      } finally {
        Futures.onValue(load.landed(), stored -> result.complete(value));
      }
      return;
    }
    Throwable cause = Futures.causeOf(failure);
    load.fail(cause)
        .ifPresentOrElse(
            hit -> result.complete(hit.value()), () -> result.completeExceptionally(cause));
  }
}
