package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Unavailable;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Observer;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A put under a lease that was taken before its value was made. It stores if the lease is still its
 * own and evicts otherwise, so two racing writers cannot leave the older value (P2). Nobody waits
 * for the lease, so a put that comes to nothing is simply left.
 */
public final class Put {
  private final CacheContext cache;
  private final Key key;
  private final Caller caller;
  private final CompletableFuture<? extends @Nullable Acquired> lease;
  private final @Nullable Load miss;
  private final Contest contest;

  Put(
      CacheContext cache,
      Key key,
      Caller caller,
      CompletableFuture<? extends @Nullable Acquired> lease,
      @Nullable Load miss,
      Contest contest) {
    this.cache = cache;
    this.key = key;
    this.caller = caller;
    this.lease = lease;
    this.miss = miss;
    this.contest = contest;
  }

  static Put begin(CacheContext cache, Key key, Caller caller, Contest contest) {
    return new Put(
        cache,
        key,
        caller,
        key.takesPuts()
            ? cache.store.acquire(key.address(), cache.leases.forPut())
            : completedFuture(null),
        null,
        contest);
  }

  /** Encodes the value. One that cannot be cached makes the put an evict. */
  public Write prepare(@Nullable Object value) {
    Payload payload = key.takesPuts() ? cache.values.encode(key, value, caller, true) : null;
    long madeAt = cache.scheduler.nanos();
    return new Write() {
      @Override
      public Key key() {
        return key;
      }

      @Override
      public Optional<Load> load() {
        return Optional.ofNullable(miss);
      }

      @Override
      public CompletableFuture<Void> send() {
        cache.report.count(CacheEvent.PUT);
        return finish(Observer.Operation.PUT, submit(payload, madeAt));
      }

      @Override
      public CompletableFuture<Void> drop() {
        cache.report.count(CacheEvent.EVICT);
        return finish(Observer.Operation.EVICT, cache.engine.submit(key.eviction()));
      }

      @Override
      public Optional<Hit> read(Type type) {
        return Optional.ofNullable(payload)
            .flatMap(encoded -> cache.values.decode(key, encoded, type));
      }
    };
  }

  private CompletableFuture<Void> finish(
      Observer.Operation operation, CompletableFuture<Result> sent) {
    return cache.engine.handOff(cache.observe(operation, sent).thenAccept(result -> {}));
  }

  private CompletableFuture<Result> submit(@Nullable Payload payload, long madeAt) {
    List<Invalidation> eviction = key.eviction();
    if (payload == null) {
      return cache.engine.submit(eviction);
    }
    Invalidation evict = eviction.get(0);
    boolean leaseIsPending = !lease.isDone();
    return cache
        .engine
        .journal
        .submit(
            evict,
            () ->
                lease.thenCompose(taken -> attempt(taken, leaseIsPending, payload, madeAt, evict)))
        .thenCombine(cache.engine.submit(eviction.subList(1, eviction.size())), Result::and);
  }

  private CompletableFuture<Result> attempt(
      @Nullable Acquired taken, boolean waited, Payload payload, long madeAt, Invalidation evict) {
    Result failed = new Result(evict.stripes(), false);
    if (taken == Unavailable.OUTAGE && waited) {
      // The caller has had its one timeout (P5). The journal takes over.
      return completedFuture(failed);
    }
    if (!(taken instanceof Lease own)
        || (contest != Contest.LAST_WINS
            && caller.snapshotNanos() != null
            && cache.leases.isTooOld(caller, own))) {
      return cache.store.invalidate(evict);
    }
    Payload timed = payload.timed(own.timeAt(madeAt), 0);

    return cache
        .store
        .put(key.address(), own, cache.values.content(key, own.stamp(), timed, null), contest)
        .thenCompose(
            answer ->
                answer == Unavailable.DECLINED
                    ? cache.store.invalidate(evict)
                    : completedFuture(answer instanceof Answer.Given ? Result.DONE : failed));
  }
}
