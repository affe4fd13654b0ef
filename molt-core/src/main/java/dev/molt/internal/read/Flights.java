package dev.molt.internal.read;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Unavailable;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets the callers in this process that saw the same lease id share one load or one poller (P4). An
 * invalidation changes the id, so a caller that comes after one never gets the older load (P2).
 */
final class Flights {
  private static final long FIRST_POLL = MILLISECONDS.toNanos(2);
  private static final long SLOWEST_POLL = MILLISECONDS.toNanos(40);

  /** How a wait ends. */
  sealed interface Landing {}

  /** A caller in this process loaded the value. */
  record Shared(Payload payload) implements Landing {}

  /** The lease was filled, given up or replaced, or the wait is over. */
  enum Retry implements Landing {
    NOW
  }

  /** The store stopped answering. */
  record Lost(Unavailable why) implements Landing {}

  private final Store store;
  private final Scheduler scheduler;
  private final Map<Long, CompletableFuture<Landing>> waiting = new ConcurrentHashMap<>();
  private final Map<Long, Thread> holdersHere = new ConcurrentHashMap<>();

  Flights(Store store, Scheduler scheduler) {
    this.store = store;
    this.scheduler = scheduler;
  }

  void takeOff(Lease lease) {
    holdersHere.put(lease.holder(), Thread.currentThread());
  }

  boolean wasStartedByThisThread(Lease lease) {
    return Thread.currentThread().equals(holdersHere.get(lease.holder()));
  }

  void land(Lease lease, boolean holding, Landing landing) {
    if (holding) {
      holdersHere.remove(lease.holder());
    }
    CompletableFuture<Landing> flight = waiting.remove(lease.id());
    if (flight != null) {
      flight.complete(landing);
    }
  }

  CompletableFuture<Landing> await(Address address, Lease lease, long limitNanos) {
    CompletableFuture<Landing> created = new CompletableFuture<>();
    CompletableFuture<Landing> flight = waiting.putIfAbsent(lease.id(), created);
    if (flight == null) {
      flight = created;
      pollLater(address, lease, flight, FIRST_POLL);
    }
    return scheduler.within(limitNanos, flight, Retry.NOW);
  }

  private void pollLater(
      Address address, Lease lease, CompletableFuture<Landing> flight, long delay) {
    scheduler.after(
        delay, () -> poll(address, lease, flight, Math.min(delay + delay / 2, SLOWEST_POLL)));
  }

  private void poll(Address address, Lease lease, CompletableFuture<Landing> flight, long next) {
    if (flight.isDone()) {
      return;
    }
    if (holdersHere.containsKey(lease.holder())
        && lease.timeAt(scheduler.nanos()) < lease.deadline()
        && store.isOpen()) {
      pollLater(address, lease, flight, next);
      return;
    }
    Futures.onValue(
        store.isHeld(address, lease),
        answer -> {
          if (answer == Answer.Given.YES && store.isOpen()) {
            pollLater(address, lease, flight, next);
          } else {
            waiting.remove(lease.id(), flight);
            flight.complete(answer instanceof Unavailable why ? new Lost(why) : Retry.NOW);
          }
        });
  }
}
