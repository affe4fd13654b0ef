package dev.molt.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A fair semaphore whose waiters are futures, so that no thread is held while it queues. */
public final class LoadLimit {
  private static final long STANDING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Scheduler scheduler;

  /** The waiters in their order, each with the time when it came. */
  private final Map<CompletableFuture<Boolean>, Long> queue = new LinkedHashMap<>();

  private int limit;
  private int running;

  public LoadLimit(int limit, Scheduler scheduler) {
    this.limit = limit;
    this.scheduler = scheduler;
  }

  public synchronized int limit() {
    return limit;
  }

  synchronized int running() {
    return running;
  }

  synchronized boolean hasQueue() {
    return !queue.isEmpty();
  }

  /** Takes a permit if there is room, or past the limit if the caller cannot wait. */
  public synchronized boolean tryAcquire(boolean anyway) {
    boolean granted = anyway || (running < limit && queue.isEmpty());
    running += granted ? 1 : 0;
    return granted;
  }

  /**
   * Says whether the queue is long and not moving. A caller that may be refused should not join
   * then, or a lasting overload would park every request thread of the application here.
   */
  public synchronized boolean isSwamped() {
    return queue.size() >= limit
        && scheduler.nanos() - queue.values().iterator().next() > STANDING_NANOS;
  }

  /** Completes with true and a permit, or with false once {@code stop} has completed. */
  public CompletableFuture<Boolean> acquire(CompletableFuture<?> stop) {
    CompletableFuture<Boolean> granted = new CompletableFuture<>();
    synchronized (this) {
      if (tryAcquire(false)) {
        return completedFuture(true);
      }
      queue.put(granted, scheduler.nanos());
    }
    Futures.detach(stop.handle((stopped, failure) -> leave(granted) && granted.complete(false)));
    return granted;
  }

  private synchronized boolean leave(CompletableFuture<Boolean> waiter) {
    return queue.remove(waiter) != null;
  }

  /** Changes the limit. Waiters that it makes room for go at the next {@link #admitWaiters}. */
  synchronized void resize(int newLimit) {
    limit = newLimit;
  }

  /** Returns a permit, which goes to the longest waiter. */
  public void release() {
    synchronized (this) {
      running--;
    }
    admitWaiters();
  }

  void admitWaiters() {
    for (var next = admitOne(); next != null; next = admitOne()) {
      next.complete(true);
    }
  }

  private synchronized @Nullable CompletableFuture<Boolean> admitOne() {
    if (running >= limit || queue.isEmpty()) {
      return null;
    }
    CompletableFuture<Boolean> first = queue.keySet().iterator().next();
    queue.remove(first);
    running++;
    return first;
  }
}
