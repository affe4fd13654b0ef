package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import dev.molt.spi.CacheEvent;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The destination of a load under a lease: the store, and the callers here that wait for it. */
final class Fill implements Destination {
  private final CacheContext cache;
  private final Call call;
  private final Lease lease;
  private final boolean holding;
  private volatile @Nullable CompletableFuture<Answer> announced;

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

  /**
   * Writes the plain bytes now, as the plain cache would, under a voucher that no reader can use.
   * If the transaction then deletes the plain key, there is nothing left to vouch for (P8).
   */
  @Override
  public CompletableFuture<?> announce(Payload value, long startNanos) {
    Payload own = timed(value, startNanos, 0);
    Content content = content(own);
    if (content.plain() == null) {
      return completedFuture(null);
    }
    CompletableFuture<Answer> sent =
        cache.store.fill(call.address(), lease, Vouchers.announcing(content));
    announced = sent;
    return sent;
  }

  private Payload timed(Payload value, long startNanos, long tookNanos) {
    return value.timed(lease.timeAt(call.caller.readsAsOf(startNanos)), tookNanos / 1000);
  }

  private Content content(Payload own) {
    // Any invalidation since the acquire has ended the lease, so the kept payload is not stale.
    return cache.values.content(
        call.key, lease.stamp(), own, lease.rejectedStands() ? call.foreign : null);
  }

  @Override
  public CompletableFuture<Boolean> deliver(Payload value, long startNanos, long tookNanos) {
    Payload own = timed(value, startNanos, tookNanos);
    CompletableFuture<Boolean> stored = send(own).thenApply(this::count);
    cache.flights.land(lease, holding, new Flights.Shared(own));
    return stored;
  }

  private CompletableFuture<Answer> send(Payload own) {
    Content content = content(own);
    CompletableFuture<Answer> before = announced;
    if (before != null) {
      Content voucher = Content.of(content.entry(), content.keepUntil());
      return before.thenCompose(
          answer ->
              answer == Answer.Given.YES
                  ? cache.store.fill(call.address(), lease, voucher)
                  : before);
    }
    // A lease does not hold another client's SETNX off.
    boolean ifAbsent = own.is(Payload.PUT) && !call.sawPlainKey;
    return cache.store.fill(
        call.address(), lease, ifAbsent ? content.with(Content.Condition.IF_ABSENT) : content);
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
  public void retract() {
    if (announced != null) {
      Futures.detach(cache.engine.submit(call.key.eviction()));
    }
  }

  @Override
  public void giveUp(Lease.Ending ending) {
    if (holding) {
      cache.store.release(call.address(), lease.holder(), ending);
      cache.flights.land(lease, true, Flights.Retry.NOW);
    }
  }
}
