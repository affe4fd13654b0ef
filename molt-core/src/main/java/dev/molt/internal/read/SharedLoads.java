package dev.molt.internal.read;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.entry.CacheKey;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Lease;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Lets the callers that queue for one key without a lease share the load of the first of them. */
final class SharedLoads {
  private final Map<CacheKey, CompletableFuture<Optional<Payload>>> queued =
      new ConcurrentHashMap<>();

  /** {@code canLead} says whether others may have this caller's value. */
  Place join(CacheKey key, boolean canLead) {
    CompletableFuture<Optional<Payload>> own = new CompletableFuture<>();
    return new Place(queued, key, own, canLead ? queued.putIfAbsent(key, own) : queued.get(key));
  }

  /** A caller's place in the queue, and the value of the caller ahead of it, if there is one. */
  record Place(
      Map<CacheKey, CompletableFuture<Optional<Payload>>> queued,
      CacheKey key,
      CompletableFuture<Optional<Payload>> own,
      @Nullable CompletableFuture<Optional<Payload>> ahead)
      implements Destination {

    /** Lets no further caller follow, as the load starts now, and returns those that do. */
    Destination leave() {
      return queued.remove(key, own) ? this : Destination.NOWHERE;
    }

    @Override
    public CompletableFuture<Boolean> deliver(Payload value, long readAtNanos, long tookNanos) {
      own.complete(Optional.of(value));
      return completedFuture(false);
    }

    @Override
    public void giveUp(Lease.Ending ending) {
      own.complete(Optional.empty());
    }
  }
}
