package dev.molt.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.store.Scheduler;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A fair semaphore whose waiters are futures, so that no thread is held while it queues. */
public final class LoadLimit {
  private static final int LONGEST_QUEUE = 10_000;

  private final int limit;
  private final Scheduler scheduler;
  private final Set<CompletableFuture<Boolean>> queue = new LinkedHashSet<>();
  private int running;

  public LoadLimit(int limit, Scheduler scheduler) {
    this.limit = limit;
    this.scheduler = scheduler;
  }

  public int limit() {
    return limit;
  }

  public synchronized boolean tryAcquire() {
    if (running >= limit) {
      return false;
    }
    running++;
    return true;
  }

  /** Completes with true and a permit, or with false when the wait is over or the queue full. */
  public CompletableFuture<Boolean> acquire(long waitNanos) {
    CompletableFuture<Boolean> waiter = new CompletableFuture<>();
    synchronized (this) {
      if (tryAcquire()) {
        return completedFuture(true);
      }
      if (waitNanos <= 0 || queue.size() >= LONGEST_QUEUE) {
        return completedFuture(false);
      }
      queue.add(waiter);
    }
    Runnable cancel =
        scheduler.after(
            waitNanos,
            () -> {
              if (leave(waiter)) {
                waiter.complete(false);
              }
            });
    return waiter.whenComplete((granted, never) -> cancel.run());
  }

  @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
  private synchronized boolean leave(CompletableFuture<Boolean> waiter) {
    return queue.remove(waiter);
  }

  /** Returns a permit, which goes straight to the longest waiter. */
  public void release() {
    CompletableFuture<Boolean> next;
    synchronized (this) {
      Iterator<CompletableFuture<Boolean>> waiters = queue.iterator();
      if (!waiters.hasNext()) {
        running--;
        return;
      }
      next = waiters.next();
      waiters.remove();
    }
    next.complete(true);
  }
}
