package dev.molt.internal.cache;

import dev.molt.internal.store.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Keeps callbacks off the I/O thread by completing on a worker. A caller that only joins waits for
 * the original, so it depends on no worker.
 */
final class Handoff<T> extends CompletableFuture<T> {
  private final CompletableFuture<T> original;

  private Handoff(CompletableFuture<T> original) {
    this.original = original;
  }

  static <T> CompletableFuture<T> of(CompletableFuture<T> original, Executor workers) {
    if (original.isDone()) {
      return original;
    }
    Handoff<T> handoff = new Handoff<>(original);
    Futures.relay(original.whenCompleteAsync((value, failure) -> {}, workers), handoff);
    return handoff;
  }

  @Override
  public T join() {
    return original.join();
  }
}
