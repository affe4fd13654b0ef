package dev.molt.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A fair semaphore whose waiters are futures, so that no thread is held while it queues. */
public final class LoadLimit {
  private static final long STANDING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private record Waiter(long since, CompletableFuture<Boolean> granted) {}

  private final Scheduler scheduler;

  private final Set<Waiter> queue = new LinkedHashSet<>();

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
        && scheduler.nanos() - queue.iterator().next().since > STANDING_NANOS;
  }

  /** Completes with true and a permit, or with false once {@code stop} has completed. */
  public CompletableFuture<Boolean> acquire(CompletableFuture<?> stop) {
    Waiter waiter = new Waiter(scheduler.nanos(), new CompletableFuture<>());
    synchronized (this) {
      if (tryAcquire(false)) {
        return completedFuture(true);
      }
      queue.add(waiter);
    }
    Futures.detach(
        stop.handle((stopped, failure) -> leave(waiter) && waiter.granted.complete(false)));
    return waiter.granted;
  }

  private synchronized boolean leave(Waiter waiter) {
    return queue.remove(waiter);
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
      next.granted.complete(true);
    }
  }

  private synchronized @Nullable Waiter admitOne() {
    if (running >= limit || queue.isEmpty()) {
      return null;
    }
    Waiter first = queue.iterator().next();
    queue.remove(first);
    running++;
    return first;
  }
}
