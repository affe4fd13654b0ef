package dev.molt.internal.write;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Change;
import dev.molt.adapter.Receipt;
import dev.molt.internal.cache.Keys;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.entry.CacheKey;
import dev.molt.internal.guard.Batch;
import dev.molt.internal.guard.Journal;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Observer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An evict, a put, a clear or a tag that has been asked for and not sent yet.
 *
 * @param owner the cache that it changes, or null for a tag, a scope or an outbox's row
 * @param value what a put stores in place of evicting
 */
public record PendingChange(
    SharedParts shared,
    @Nullable OpenCache owner,
    List<Invalidation> invalidations,
    LeasedPut.@Nullable Value value,
    Keys.@Nullable Clearing clearing)
    implements Change, Batch.Step {

  public static PendingChange evict(OpenCache cache, CacheKey key) {
    return new PendingChange(cache.shared, cache, key.eviction(), null, null);
  }

  public static PendingChange clear(OpenCache cache, Keys.Clearing clearing) {
    return new PendingChange(cache.shared, cache, clearing.invalidations(), null, clearing);
  }

  public static PendingChange acrossCaches(SharedParts shared, List<Invalidation> invalidations) {
    return new PendingChange(shared, null, invalidations, null, null);
  }

  /** Returns this change with a put made an evict. */
  PendingChange withoutValue() {
    return value == null ? this : new PendingChange(shared, owner, invalidations, null, null);
  }

  /** Sends changes as one batch. */
  static Receipt send(List<PendingChange> changes) {
    if (changes.isEmpty()) {
      return new Settled(true);
    }
    Batch batch = Batch.send(changes);
    changes.forEach(change -> change.report(batch.answered()));
    return new Sent(batch, changes.get(0).shared);
  }

  /** The receipt of no changes, or of changes that a transaction keeps. */
  record Settled(boolean isAcknowledged) implements Receipt {
    @Override
    public CompletableFuture<Boolean> answered() {
      return completedFuture(false);
    }
  }

  private record Sent(Batch batch, SharedParts shared) implements Receipt {
    @Override
    public CompletableFuture<Boolean> answered() {
      return shared.handOff(batch.answered().thenApply(Result::wasPresent));
    }

    @Override
    public boolean isAcknowledged() {
      return batch.isAcknowledged();
    }
  }

  private void report(CompletableFuture<Result> answered) {
    if (owner != null && clearing != null) {
      owner.report.change(CacheEvent.CLEAR, Observer.Operation.CLEAR, answered);
    } else if (owner != null && value != null) {
      owner.report.change(CacheEvent.PUT, Observer.Operation.PUT, answered);
    } else if (owner != null) {
      owner.report.change(CacheEvent.EVICT, Observer.Operation.EVICT, answered);
    }
  }

  @Override
  public Journal journal() {
    return shared.journal;
  }

  @Override
  public Object cache() {
    return owner != null ? owner : List.of(shared, invalidations.get(0).parent());
  }

  @Override
  public Object target() {
    return clearing != null ? clearing : invalidations;
  }

  @Override
  public @Nullable CompletableFuture<Result> put() {
    return value == null ? null : value.send();
  }

  @Override
  public boolean hasStored() {
    return value != null && value.isStored();
  }

  @Override
  public CompletableFuture<Result> follow(CompletableFuture<Result> sent) {
    if (owner == null || clearing == null) {
      return sent;
    }
    OpenCache cache = owner;
    byte[] pattern = clearing.pattern();
    CompletableFuture<Result> cleared =
        pattern == null
            ? sent
            : sent.whenCompleteAsync(
                (result, never) -> deletePlain(cache, pattern, result),
                cache.scheduler.background());
    return cleared.whenComplete((result, never) -> afterClear(cache, result));
  }

  private void afterClear(OpenCache cache, Result result) {
    if (cache.hasLoader && cache.spec.inPlace() != null && result.failed() == 0) {
      // Only after the clear, so that the first one sweeps what older instances have stored.
      invalidations.stream()
          .filter(one -> one.sweptPrefix().isPresent())
          .forEach(one -> cache.store.expectFills(one.name()));
    }
    cache.listener.emptied(cache.scheduler.nanos());
  }

  /** A failure must not reach the caller (P5), and Molt's own readers have been told. */
  private static void deletePlain(OpenCache cache, byte[] pattern, Result tokens) {
    String problem = "Redis is unavailable";
    try {
      if (tokens.failed() == 0) {
        Objects.requireNonNull(cache.spec.hooks().plain()).delete(pattern);
        return;
      }
    } catch (RuntimeException e) {
      problem = e.getClass().getName();
    }
    cache.report.warn(
        "could not delete its keys after a clear (%s). Clients without Molt read the old values until it is cleared again."
            .formatted(problem));
  }
}
