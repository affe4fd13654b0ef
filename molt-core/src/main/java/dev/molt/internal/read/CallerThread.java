package dev.molt.internal.read;

import dev.molt.internal.store.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a blocking call on the thread that waits for it, so that it decodes its own
 * value and needs no worker.
 */
final class CallerThread implements Executor {
  private final Thread thread = Thread.currentThread();
  private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();

  /** The waits for other callers. Only this thread uses the list. */
  private @Nullable List<CompletableFuture<?>> waits;

  /** Waits for Redis with no steps to run. The thread stays interrupted. */
  static <T> T awaitReply(CompletableFuture<T> reply) {
    // A join would have a fork-join pool add threads, and throw once it may add no more.
    if (Thread.currentThread() instanceof ForkJoinWorkerThread) {
      return new CallerThread().awaitAny(reply);
    }
    return reply.join();
  }

  /** Has a wait fail if this thread is interrupted. It must be one that holds no lease. */
  <T> CompletableFuture<T> interruptibly(CompletableFuture<T> wait) {
    waits = waits == null ? new ArrayList<>() : waits;
    waits.add(wait);
    return wait;
  }

  @Override
  public void execute(Runnable step) {
    steps.add(step);
    if (!thread.equals(Thread.currentThread())) {
      LockSupport.unpark(thread);
    }
  }

  /**
   * Waits for a future whose last step runs on this executor. An interrupt does not end a wait for
   * Redis, which is short and may bring a lease. The thread stays interrupted.
   */
  <T> T await(CompletableFuture<T> future) {
    boolean interrupted = false;
    while (!future.isDone()) {
      Runnable step = steps.poll();
      if (step == null && interrupted && waits != null) {
        List<CompletableFuture<?>> ending = waits;
        waits = null;
        ending.forEach(
            wait ->
                wait.completeExceptionally(
                    new CancellationException("Interrupted while waiting for a cache load")));
      } else if (step == null) {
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
