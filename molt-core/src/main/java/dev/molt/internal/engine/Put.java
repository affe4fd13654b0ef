package dev.molt.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Unavailable;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Observer;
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

  Put(
      CacheContext cache,
      Key key,
      Caller caller,
      CompletableFuture<? extends @Nullable Acquired> lease,
      @Nullable Load miss) {
    this.cache = cache;
    this.key = key;
    this.caller = caller;
    this.lease = lease;
    this.miss = miss;
  }

  static Put begin(CacheContext cache, Key key, Caller caller) {
    return new Put(
        cache,
        key,
        caller,
        canStore(key)
            ? cache.store.acquire(key.address(), cache.leases.forPut())
            : completedFuture(null),
        null);
  }

  /** A put cannot know the key's other variants, so it evicts them all. */
  private static boolean canStore(Key key) {
    return key.isCacheable() && !key.hasVariants();
  }

  /** Encodes the value. One that cannot be cached makes the put an evict. */
  public Write prepare(@Nullable Object value) {
    Payload payload = canStore(key) ? cache.values.encode(key, value, caller, true) : null;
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
      public Optional<Hit> read() {
        return Optional.ofNullable(payload)
            .flatMap(encoded -> cache.values.decode(key, encoded, caller.type()));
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
        || (caller.snapshotNanos() != null && cache.leases.isTooOld(caller, own))) {
      return cache.store.invalidate(evict);
    }
    Payload timed = payload.timed(own.timeAt(madeAt), 0);
    byte[] entry = Entries.write(own.stamp(), List.of(timed));
    return cache
        .store
        .put(key.address(), own, entry, timed.expiresAt() + cache.lifetimes.grace())
        .thenCompose(
            answer ->
                answer == Unavailable.DECLINED
                    ? cache.store.invalidate(evict)
                    : completedFuture(answer instanceof Answer.Given ? Result.DONE : failed));
  }
}
