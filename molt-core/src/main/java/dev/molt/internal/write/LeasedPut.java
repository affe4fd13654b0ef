package dev.molt.internal.write;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Put;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.entry.CacheKey;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Unavailable;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A put under a lease that was taken before its value was made. It stores if the lease is still its
 * own and evicts otherwise, so two racing writers cannot leave the older value (P2). Nobody waits
 * for the lease, so a put that is never sent needs no cleaning up.
 *
 * @param snapshotNanos since when the writer may have seen the source unchanged, if that is known
 * @param missFence the fence of the bare miss that it follows, or null if it follows none
 */
public record LeasedPut(
    OpenCache cache,
    CacheKey key,
    ValueSpec spec,
    @Nullable Long snapshotNanos,
    CompletableFuture<? extends @Nullable Acquired> lease,
    @Nullable OptionalLong missFence,
    Contest contest)
    implements Put {

  /**
   * Takes a fresh lease without waiting for it, so it may reach Redis late. Only a snapshot from
   * before the writer's own write makes it safe from a racing one.
   */
  public static LeasedPut begin(
      OpenCache cache, CacheKey key, ValueSpec spec, @Nullable Long snapshotNanos) {
    return new LeasedPut(
        cache,
        key,
        spec,
        snapshotNanos,
        key.takesPuts()
            ? cache.store.acquire(key.address(), cache.leases.forPut())
            : completedFuture(null),
        null,
        spec.sourceless() || cache.settings.store() ? Contest.LAST_WINS : Contest.FENCED);
  }

  @Override
  public PendingChange of(@Nullable Object value) {
    Payload payload = key.takesPuts() ? cache.payloads.encode(key, value, spec, true) : null;
    return new PendingChange(cache.shared, cache, key.eviction(), new Value(this, payload), null);
  }

  /**
   * Returns what takes the put's place if its value was rolled back. A store has none to roll back.
   */
  public PendingChange afterRollback(@Nullable Object value) {
    return spec.sourceless() ? of(value) : PendingChange.evict(cache, key);
  }

  /** The put with its encoded value, which is null if it cannot be cached. */
  public static final class Value {
    final LeasedPut put;
    final @Nullable Payload payload;
    private final long madeAt;
    private volatile boolean stored;

    private Value(LeasedPut put, @Nullable Payload payload) {
      this.put = put;
      this.payload = payload;
      madeAt = put.cache.scheduler.nanos();
    }

    boolean isStored() {
      return stored;
    }

    @Nullable CompletableFuture<Result> send() {
      Payload encoded = payload;
      boolean leaseIsPending = !put.lease.isDone();
      return encoded == null
          ? null
          : put.lease.thenCompose(taken -> send(encoded, taken, leaseIsPending));
    }

    private CompletableFuture<Result> send(
        Payload encoded, @Nullable Acquired taken, boolean waited) {
      OpenCache cache = put.cache;
      Invalidation evict = put.key.eviction().get(0);
      Result failed = new Result(evict.stripes(), false);
      if (taken == Unavailable.OUTAGE && waited) {
        // The caller has had its one timeout (P5). The journal takes over.
        return completedFuture(failed);
      }
      if (!(taken instanceof Lease own)
          || (put.contest != Contest.LAST_WINS
              && put.snapshotNanos != null
              && cache.leases.isTooOld(put.snapshotNanos, own))) {
        return cache.store.invalidate(evict);
      }
      Content content =
          cache.payloads.content(put.key, own.stamp(), encoded.timed(own.timeAt(madeAt), 0), null);
      return cache
          .store
          .put(put.key.address(), own, content, put.contest)
          .thenCompose(
              answer -> {
                stored = answer == Answer.Given.YES;
                return answer == Unavailable.DECLINED
                    ? cache.store.invalidate(evict)
                    : completedFuture(answer instanceof Answer.Given ? Result.DONE : failed);
              });
    }
  }
}
