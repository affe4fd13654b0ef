package dev.molt.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.store.Scheduler;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A fair semaphore whose waiters are futures, so that no thread is held while it queues. */
public final class LoadLimit {
  private static final int LONGEST_QUEUE = 10_000;
  private static final long STANDING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private record Waiter(long since, CompletableFuture<Boolean> granted) {}

  private final int limit;
  private final Scheduler scheduler;
  private final Set<Waiter> queue = new LinkedHashSet<>();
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

  /**
   * Says whether the queue is long and not moving. A caller that may be refused should not join
   * then, or a lasting overload would park every request thread of the application here.
   */
  public synchronized boolean isSwamped() {
    return queue.size() >= limit
        && scheduler.nanos() - queue.iterator().next().since > STANDING_NANOS;
  }

  /** Completes with true and a permit, or with false when the wait is over or the queue full. */
  public CompletableFuture<Boolean> acquire(long waitNanos) {
    Waiter waiter = new Waiter(scheduler.nanos(), new CompletableFuture<>());
    synchronized (this) {
      if (tryAcquire()) {
        return completedFuture(true);
      }
      if (waitNanos <= 0 || queue.size() >= LONGEST_QUEUE) {
        return completedFuture(false);
      }
      queue.add(waiter);
    }
    Runnable cancel = scheduler.after(waitNanos, () -> giveUp(waiter));
    return waiter.granted.whenComplete((granted, never) -> cancel.run());
  }

  private void giveUp(Waiter waiter) {
    synchronized (this) {
      if (!queue.remove(waiter)) {
        return;
      }
    }
    waiter.granted.complete(false);
  }

  /** Returns a permit, which goes straight to the longest waiter. */
  public void release() {
    Waiter next;
    synchronized (this) {
      Iterator<Waiter> waiters = queue.iterator();
      if (!waiters.hasNext()) {
        running--;
        return;
      }
      next = waiters.next();
      waiters.remove();
    }
    next.granted.complete(true);
  }
}
