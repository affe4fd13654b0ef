package dev.molt.internal.write;

import dev.molt.adapter.Change;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.Keys;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Window;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Observer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An evict, a put, a clear or a tag that has been asked for and not sent yet.
 *
 * @param owner the cache that it changes, or null for a tag, a scope or an outbox's row
 * @param key the key of an evict or a put
 * @param value what a put stores in place of evicting
 */
public record PendingChange(
    SharedParts shared,
    @Nullable OpenCache owner,
    @Nullable CacheKey key,
    List<Invalidation> invalidations,
    LeasedPut.@Nullable Value value,
    Keys.@Nullable Clearing clearing)
    implements Change {

  public static PendingChange evict(OpenCache cache, CacheKey key) {
    return new PendingChange(cache.shared, cache, key, key.eviction(), null, null);
  }

  public static PendingChange clear(OpenCache cache, Keys.Clearing clearing) {
    return new PendingChange(cache.shared, cache, null, clearing.invalidations(), null, clearing);
  }

  public static PendingChange acrossCaches(SharedParts shared, List<Invalidation> invalidations) {
    return new PendingChange(shared, null, null, invalidations, null, null);
  }

  /** Returns this change with a put made an evict. */
  PendingChange withoutValue() {
    return value == null ? this : new PendingChange(shared, owner, key, invalidations, null, null);
  }

  /** A commit can still change the object that was put, as by giving it its next version. */
  PendingChange unlessAltered() {
    return value == null || value.isUnaltered() ? this : withoutValue();
  }

  boolean isOfStore() {
    return owner != null && owner.mayBeStore();
  }

  /** Returns the clear that covers this change. */
  PendingChange widened() {
    Stream<Invalidation> wide = invalidations.stream().map(PendingChange::clearFor).distinct();
    return clearing != null || invalidations.isEmpty() ? this : acrossCaches(shared, wide.toList());
  }

  private static Invalidation clearFor(Invalidation one) {
    return one.kind() == Invalidation.Kind.DROP
        ? Invalidation.drop(one.parent(), Stripes.ALL, one.parent())
        : Invalidation.renew(one.parent(), Stripes.ALL);
  }

  /** Returns the keys of another library, which no clear reaches. */
  Optional<PendingChange> beyondClears() {
    List<Invalidation> foreign =
        invalidations.stream().filter(one -> one.widened().isEmpty()).toList();
    return foreign.isEmpty() ? Optional.empty() : Optional.of(acrossCaches(shared, foreign));
  }

  /** Returns something that is equal for changes that invalidate the same. */
  Object reach() {
    return List.of(
        shared, invalidations, Arrays.toString(clearing == null ? null : clearing.pattern()));
  }

  void report(CompletableFuture<Result> answered) {
    if (owner != null && clearing != null) {
      report(owner, CacheEvent.CLEAR, Observer.Operation.CLEAR, answered);
    } else if (owner != null && value != null) {
      report(owner, CacheEvent.PUT, Observer.Operation.PUT, answered);
    } else if (owner != null) {
      report(owner, CacheEvent.EVICT, Observer.Operation.EVICT, answered);
    }
  }

  private void report(
      OpenCache cache,
      CacheEvent event,
      Observer.Operation operation,
      CompletableFuture<Result> answered) {
    cache.report.change(event, operation, answered);
    cache.trace.listener.accept(event, key);
    if (cache.trace.isOn()) {
      Futures.onValue(
          answered,
          result ->
              cache.trace.tell(
                  key, event.name().toLowerCase(Locale.ROOT) + " (" + outcomeOf(result) + ")"));
    }
  }

  private String outcomeOf(Result result) {
    if (result.failed() != 0) {
      return "Redis did not acknowledge it, so Molt keeps trying";
    }
    if (value != null) {
      return value.isStored()
          ? "stored"
          : "evicted instead, since the value could not be stored safely";
    }
    return clearing != null || result.wasPresent() ? "done" : "there was no such entry";
  }

  /** Returns something that is equal for the changes that need no order among them. */
  Object group() {
    return owner != null ? owner : List.of(shared, invalidations.get(0).parent());
  }

  /** Adds what follows a clear, and must end before the next cache's turn. */
  CompletableFuture<Result> afterwards(CompletableFuture<Result> sent) {
    if (owner == null || clearing == null) {
      return sent;
    }
    OpenCache cache = owner;
    byte[] pattern = clearing.pattern();
    CompletableFuture<Result> cleared =
        pattern == null
            ? sent
            : sent.thenApplyAsync(
                result -> deletePlain(cache, pattern, result), cache.scheduler.background());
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

  /**
   * A failure must not reach the caller (P5), and Molt's own readers have been told. The plain
   * cache does not learn whether its keys are held.
   */
  private static Result deletePlain(OpenCache cache, byte[] pattern, Result tokens) {
    String problem = "Redis is unavailable";
    try {
      if (tokens.failed() == 0) {
        Objects.requireNonNull(cache.spec.hooks().plain()).delete(pattern);
        return tokens.and(Result.after(Window.LONGEST_NANOS));
      }
    } catch (RuntimeException e) {
      problem = e.getClass().getName();
    }
    cache.report.warn(
        "could not delete its keys after a clear (%s). Clients without Molt read the old values until it is cleared again."
            .formatted(problem));
    return tokens;
  }
}
