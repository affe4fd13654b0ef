package dev.molt.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.Vouchers;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.depend.DependencyCheck;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Lease;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.PendingChange;
import dev.molt.spi.CacheEvent;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The destination of a load under a lease: the store, and the callers here that wait for it. */
final class Fill implements Destination {
  private final OpenCache cache;
  private final Flights flights;
  private final DependencyCheck dependencies;
  private final CacheKey key;
  private final Lease lease;
  private final boolean holding;
  private final @Nullable Payload kept;
  private final boolean sawPlainKey;
  private final Destination instead;
  private volatile @Nullable CompletableFuture<Answer> announced;

  /**
   * Takes the lease that the load began under.
   *
   * @param holding whether others wait for this load
   * @param kept what the key's valid entry holds for other releases or services
   * @param instead takes a value that was built from too old a view to be stored
   */
  Fill(
      ReadPath path,
      CacheKey key,
      Lease lease,
      boolean holding,
      @Nullable Payload kept,
      boolean sawPlainKey,
      Destination instead) {
    this.instead = instead;
    this.cache = path.cache;
    this.flights = path.flights;
    this.dependencies = path.dependencies;
    this.key = key;
    this.lease = lease;
    this.holding = holding;
    this.kept = kept;
    this.sawPlainKey = sawPlainKey;
    if (holding) {
      flights.takeOff(lease);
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
  public CompletableFuture<?> announce(Payload value, long readAtNanos) {
    Content content =
        cache.payloads.content(key, lease.stamp(), value.timed(lease.timeAt(readAtNanos), 0), kept);
    if (content.plain() == null) {
      return completedFuture(null);
    }
    CompletableFuture<Answer> sent =
        cache.store.fill(key.address(), lease, Vouchers.announcing(content));
    announced = sent;
    return sent;
  }

  @Override
  public CompletableFuture<Boolean> deliver(
      Payload value, Claims claims, long readAtNanos, long tookNanos) {
    Payload own = value.timed(lease.timeAt(readAtNanos), tookNanos / 1000);
    if (!claims.canBeStored()) {
      giveUp(Lease.Ending.PASSED);
      return instead.deliver(value, claims, readAtNanos, tookNanos);
    }
    if (!claims.isEmpty()) {
      return claims.settle(cache, key, own).thenCompose(outcome -> deliver(own, outcome));
    }
    CompletableFuture<Boolean> stored = send(own).thenApply(answer -> count(answer, own));
    flights.land(lease, holding, new Flights.Shared(own));
    return stored;
  }

  /**
   * A dependency's invalidation leaves the lease standing, so a waiter may have come after one. It
   * therefore gets such a value only by reading the entry (P10).
   */
  private CompletableFuture<Boolean> deliver(Payload own, Claims.Outcome outcome) {
    if (!(outcome instanceof Claims.Listed listed)) {
      cache.report.count(CacheEvent.FENCED_FILL);
      giveUp(Lease.Ending.FAILED);
      return completedFuture(false);
    }
    if (!listed.list().isEmpty()) {
      dependencies.remember(key.address(), listed.list());
    }
    return send(own.with(listed.list()))
        .thenApply(answer -> count(answer, own))
        .whenComplete((stored, never) -> flights.land(lease, holding, Flights.Retry.NOW));
  }

  private CompletableFuture<Answer> send(Payload own) {
    Content content = cache.payloads.content(key, lease.stamp(), own, kept);
    CompletableFuture<Answer> before = announced;
    if (before != null) {
      Content voucher = Content.of(content.entry(), content.keepUntil());
      return before.thenCompose(
          answer ->
              answer == Answer.Given.YES
                  ? cache.store.fill(key.address(), lease, voucher)
                  : before);
    }
    // A lease does not hold another client's SETNX off.
    boolean ifAbsent = own.is(Payload.PUT) && !sawPlainKey;
    return cache.store.fill(
        key.address(), lease, ifAbsent ? content.with(Content.Condition.IF_ABSENT) : content);
  }

  private boolean count(Answer answer, Payload own) {
    if (answer == Answer.Given.YES) {
      cache.report.count(CacheEvent.FILL);
      cache.missCauses.stored(key, own.loadedAt(), own.expiresAt());
    } else if (answer == Answer.Given.NO) {
      cache.report.count(CacheEvent.FENCED_FILL);
    } else if (holding) {
      cache.store.release(key.address(), lease.holder(), Lease.Ending.VETOED);
    }
    return answer == Answer.Given.YES;
  }

  @Override
  public void retract() {
    if (announced != null) {
      DefaultTransaction.NONE.submit(
          List.of(PendingChange.acrossCaches(cache.shared, key.eviction())));
    }
  }

  @Override
  public void giveUp(Lease.Ending ending) {
    if (holding) {
      cache.store.release(key.address(), lease.holder(), ending);
      flights.land(lease, true, Flights.Retry.NOW);
    } else if (ending != Lease.Ending.PASSED) {
      cache.store.release(key.address(), lease.holder(), Lease.Ending.UNUSED);
    }
  }
}
