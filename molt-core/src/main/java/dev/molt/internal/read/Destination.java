package dev.molt.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.depend.Claims;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Lease;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a loaded value goes besides to its caller. It is either delivered or given up. */
interface Destination {
  Destination NOWHERE = (value, claims, readAtNanos, tookNanos) -> completedFuture(false);

  /** Takes when the source was read. The future says whether it was stored, and never fails. */
  CompletableFuture<Boolean> deliver(
      Payload value, Claims claims, long readAtNanos, long tookNanos);

  default void giveUp(Lease.Ending ending) {}

  /** Takes the place of a delivery for a value that the cache does not take. */
  default void unstorable() {}

  /** Takes what the loader threw. */
  default void failed(Throwable failure) {}

  /** Comes first for a value that waits for its transaction. The future never fails. */
  default CompletableFuture<?> announce(Payload value, long readAtNanos) {
    return completedFuture(null);
  }

  /** Removes what was announced, which the source may never hold. */
  default void retract() {}

  /** Returns the lease that fences the load, if it may fill. */
  default @Nullable Lease lease() {
    return null;
  }

  /**
   * The callers that share a view of the source which is too old to store from. They can use the
   * value again for as long as the lease stands, so that a request loads each key once.
   */
  record SameView(OpenCache cache, CacheKey key, long snapshotNanos, long fence)
      implements Destination {
    @Override
    public CompletableFuture<Boolean> deliver(
        Payload loaded, Claims claims, long readAtNanos, long tookNanos) {
      cache.shared.unstored.put(this, new Kept(loaded, claims));
      return completedFuture(false);
    }

    @Nullable Kept earlier() {
      return (Kept) cache.shared.unstored.getIfPresent(this);
    }
  }

  /** A value that was loaded and not stored, with what it was built from. */
  record Kept(Payload payload, Claims claims) implements SharedParts.Unstored {
    private static final int CLAIM_BYTES = 200;

    @Override
    public int size() {
      return payload.length() + CLAIM_BYTES * claims.count();
    }
  }

  /** The callers that have queued behind a load that has no lease. */
  final class Followers implements Destination {
    final CompletableFuture<Optional<Kept>> value = new CompletableFuture<>();

    @Override
    public CompletableFuture<Boolean> deliver(
        Payload loaded, Claims claims, long readAtNanos, long tookNanos) {
      value.complete(Optional.of(new Kept(loaded, claims)));
      return completedFuture(false);
    }

    @Override
    public void giveUp(Lease.Ending ending) {
      value.complete(Optional.empty());
    }
  }
}
