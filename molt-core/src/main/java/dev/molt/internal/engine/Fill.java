package dev.molt.internal.engine;

import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Lease;
import dev.molt.spi.CacheEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The destination of a load under a lease: the store, and the callers here that wait for it. */
final class Fill implements Destination {
  private final CacheContext cache;
  private final Call call;
  private final Lease lease;
  private final boolean holding;

  /** {@code holding} says whether others wait for this load. */
  Fill(CacheContext cache, Call call, Lease lease, boolean holding) {
    this.cache = cache;
    this.call = call;
    this.lease = lease;
    this.holding = holding;
    if (holding) {
      cache.flights.takeOff(lease);
    }
  }

  @Override
  public Lease lease() {
    return lease;
  }

  @Override
  public CompletableFuture<Boolean> deliver(Payload value, long startNanos, long tookNanos) {
    Payload own = value.timed(lease.timeAt(call.caller.readsAsOf(startNanos)), tookNanos / 1000);
    // Any invalidation since the acquire has ended the lease, so the kept payload is not stale.
    List<Payload> payloads =
        call.foreign != null && lease.rejectedStands() ? List.of(own, call.foreign) : List.of(own);
    byte[] entry = Entries.write(lease.stamp(), payloads);
    long keepUntil = own.expiresAt() + cache.lifetimes.grace();
    CompletableFuture<Boolean> stored =
        cache.store.fill(call.address(), lease, entry, keepUntil).thenApply(this::count);
    cache.flights.land(lease, holding, new Flights.Shared(own));
    return stored;
  }

  private boolean count(Answer answer) {
    if (answer == Answer.Given.YES) {
      cache.report.count(CacheEvent.FILL);
    } else if (answer == Answer.Given.NO) {
      cache.report.count(CacheEvent.FENCED_FILL);
    } else if (holding) {
      cache.store.release(call.address(), lease.holder(), Lease.Ending.VETOED);
    }
    return answer == Answer.Given.YES;
  }

  @Override
  public void giveUp(Lease.Ending ending) {
    if (holding) {
      cache.store.release(call.address(), lease.holder(), ending);
      cache.flights.land(lease, true, Flights.Retry.NOW);
    }
  }
}
