package dev.molt.internal.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Change;
import dev.molt.adapter.Put;
import dev.molt.adapter.Source;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Unavailable;
import dev.molt.internal.write.DefaultTransaction.OwnValue;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A put under a lease that was taken before its value was made. It stores if the lease is still its
 * own and evicts otherwise, so two racing writers cannot leave the older value (P2). Nobody waits
 * for the lease.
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
    var lease =
        key.takesPuts()
            ? cache.store.acquire(key.address(), cache.leases.forPut())
            : CompletableFuture.<Acquired>completedFuture(null);
    boolean lastWins = spec.sourceless() || cache.settings.store();
    Contest contest = lastWins ? Contest.LAST_WINS : Contest.FENCED;
    return new LeasedPut(cache, key, spec, snapshotNanos, lease, null, contest);
  }

  @Override
  public PendingChange of(@Nullable Object value) {
    return of(value, Claims.NONE);
  }

  /**
   * Takes what the value was built from. With {@code auto-evict} that is not known, so it evicts.
   */
  public PendingChange of(@Nullable Object value, Claims claims) {
    if (!cache.autoEvicts()) {
      return storing(value, claims);
    }
    if (!cache.mayBeStore()) {
      return storing(value, Claims.SPOILED);
    }
    if (cache.source.get() == Source.UNKNOWN) {
      cache.report.warnOnce(
          "has auto-evict, but keeps a value that your code has put without loading it, and no SQL will evict that. If the cache's values all come from the database, set auto-evict=true for this cache by name. If it is their only copy, set store=true.");
    }
    return storing(value, claims);
  }

  /** Returns the put of a value whose load has been watched. */
  public Put loaded(Claims claims) {
    return new Put() {
      @Override
      public Change of(@Nullable Object value) {
        return storing(value, claims);
      }

      @Override
      public void cancel() {
        LeasedPut.this.cancel();
      }
    };
  }

  private PendingChange storing(@Nullable Object value, Claims claims) {
    Payload payload =
        key.takesPuts() && claims.canBeListed()
            ? cache.payloads.encode(key, value, spec, true)
            : null;
    return new PendingChange(
        cache.shared, cache, key, key.eviction(), new Value(value, payload, claims), null);
  }

  /**
   * Says whether a cache's puts may go with what they were built from, because they can be loaded
   * again.
   */
  public static boolean tracksNested(OpenCache cache) {
    return cache.settings.trackNested() && cache.source.get() == Source.LOADER;
  }

  @Override
  public void cancel() {
    Futures.onValue(lease, this::release);
  }

  private void release(@Nullable Acquired taken) {
    if (taken instanceof Lease own) {
      cache.store.release(key.address(), own.holder(), Lease.Ending.UNUSED);
    }
  }

  /**
   * Returns what takes the put's place after a rollback, which cannot have undone a store's value.
   */
  public PendingChange afterRollback(@Nullable Object value) {
    return spec.sourceless() ? of(value) : PendingChange.evict(cache, key);
  }

  /** The encoded value, which is null if it cannot be cached. */
  public final class Value {
    private final @Nullable Object given;
    private final @Nullable Payload payload;
    private final Claims claims;
    private final long madeAt = cache.scheduler.nanos();
    private volatile boolean sent;
    private volatile boolean stored;

    private Value(@Nullable Object given, @Nullable Payload payload, Claims claims) {
      this.given = given;
      this.claims = claims;
      this.payload = payload;
    }

    boolean isStored() {
      return stored;
    }

    /** Says whether the object still encodes as it did. A store keeps what it was given. */
    boolean isUnaltered() {
      return payload == null
          || given == null
          || contest != Contest.FENCED
          || cache.payloads.holds(key, payload, given, spec.type());
    }

    /**
     * A put that follows a miss holds a loaded value, which counts only while its fence stands. One
     * with dependencies would have to be checked, so its key is loaded instead.
     */
    @Nullable OwnValue forOwnReads() {
      return payload == null || !claims.isEmpty() || (missFence != null && missFence.isEmpty())
          ? null
          : new OwnValue(
              cache,
              key,
              payload,
              requireNonNullElse(missFence, OptionalLong.empty()),
              Claims.NONE);
    }

    /** Makes the put. A repeat evicts, unless the put has stored its value. */
    CompletableFuture<Result> send(Invalidation evict) {
      if (payload == null || sent) {
        return stored ? completedFuture(Result.DONE) : cache.store.invalidate(evict);
      }
      sent = true;
      boolean waits = !lease.isDone();
      return lease.thenCompose(taken -> send(payload, evict, taken, waits));
    }

    private CompletableFuture<Result> send(
        Payload value, Invalidation evict, @Nullable Acquired taken, boolean waited) {
      Result failed = Result.failedIn(evict.stripes());
      if (taken == Unavailable.OUTAGE && waited) {
        // The caller has had its one timeout (P5). The journal takes over.
        return completedFuture(failed);
      }
      boolean checked = contest != Contest.LAST_WINS && snapshotNanos != null;
      if (!(taken instanceof Lease own) || (checked && cache.leases.isTooOld(snapshotNanos, own))) {
        return cache.store.invalidate(evict);
      }
      Payload timed = value.timed(own.timeAt(madeAt), 0);
      if (claims.isEmpty()) {
        return put(timed, own, evict);
      }
      return claims
          .settle(cache, key, timed)
          .thenCompose(
              outcome -> {
                if (outcome instanceof Claims.Listed listed) {
                  return put(timed.with(listed.list()), own, evict);
                }
                return outcome == Claims.Refused.UNANSWERED
                    ? completedFuture(failed)
                    : cache.store.invalidate(evict);
              });
    }

    private CompletableFuture<Result> put(Payload timed, Lease own, Invalidation evict) {
      return cache
          .store
          .put(key.address(), own, cache.payloads.content(key, own.stamp(), timed, null), contest)
          .thenCompose(
              written -> {
                Answer answer = written.answer();
                stored = answer == Answer.Given.YES;
                if (stored) {
                  cache.missCauses.stored(key, own.timeAt(madeAt), timed.expiresAt());
                }
                return answer == Unavailable.DECLINED
                    ? cache.store.invalidate(evict)
                    : completedFuture(
                        answer instanceof Answer.Given
                            ? Result.after(written.waitNanos())
                            : Result.failedIn(evict.stripes()));
              });
    }
  }
}
