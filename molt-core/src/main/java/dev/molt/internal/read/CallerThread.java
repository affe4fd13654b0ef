package dev.molt.internal.read;

import dev.molt.internal.store.Futures;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the steps of a blocking call on the thread that waits for it, so that it decodes its own
 * value and needs no worker.
 */
final class CallerThread implements Executor {
  private final Thread thread = Thread.currentThread();
  private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();

  @Override
  public void execute(Runnable step) {
    steps.add(step);
    if (!thread.equals(Thread.currentThread())) {
      LockSupport.unpark(thread);
    }
  }

  /**
   * Waits for a future whose last step runs on this executor. Every wait is bounded, so an
   * interrupt is kept for the caller instead of abandoning a lease.
   */
  <T> T await(CompletableFuture<T> future) {
    boolean interrupted = false;
    while (!future.isDone()) {
      Runnable step = steps.poll();
      if (step == null) {
        LockSupport.park(this);
        interrupted |= Thread.interrupted();
      } else {
        step.run();
      }
    }
    if (interrupted) {
      thread.interrupt();
    }
    try {
      return future.join();
    } catch (CompletionException e) {
      if (Futures.causeOf(e) instanceof Error error) {
        throw error;
      }
      throw Futures.causeOf(e) instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Waits for a future that any thread may complete. */
  <T> T awaitAny(CompletableFuture<T> future) {
    return await(future.whenCompleteAsync((value, failure) -> {}, this));
  }
}
