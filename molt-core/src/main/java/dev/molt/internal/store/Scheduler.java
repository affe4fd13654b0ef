package dev.molt.internal.store;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The clock, the randomness and the threads of one Molt. Tests pass in their own. */
public interface Scheduler extends AutoCloseable {

  /** Converts a time of {@link #nanos}, which may be negative, rounding down. */
  static long micros(long nanos) {
    return Math.floorDiv(nanos, 1000);
  }

  /** Returns the time as {@link System#nanoTime} does. */
  long nanos();

  /** Returns an id that is not 0 and was never given before. */
  long newId();

  /** Returns a number from 0 up to but not including 1. */
  double random();

  /** Runs a short task that never blocks after a delay, and returns what cancels it. */
  Runnable after(long delayNanos, Runnable task);

  /** Runs the steps of asynchronous calls: codecs and callbacks. */
  Executor workers();

  /** Runs loaders that have no caller's thread. They may block. */
  Executor background();

  /** Returns the future's result, or {@code otherwise} if it takes longer than the limit. */
  default <T> CompletableFuture<T> within(
      long limitNanos, CompletableFuture<T> future, T otherwise) {
    if (future.isDone()) {
      return future;
    }
    CompletableFuture<T> first = new CompletableFuture<>();
    Runnable cancel = after(limitNanos, () -> first.complete(otherwise));
    Futures.onValue(
        future,
        value -> {
          cancel.run();
          first.complete(value);
        });
    return first;
  }

  @Override
  void close();

  /** Returns the earlier of two readings of {@link #nanos}. */
  static long earlier(long a, long b) {
    return a - b < 0 ? a : b;
  }
}
