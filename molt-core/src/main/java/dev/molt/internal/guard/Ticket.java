package dev.molt.internal.guard;

import dev.molt.internal.store.Invalidation;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One invalidation, from when it is submitted until the store has acknowledged it. */
public final class Ticket {
  final Invalidation invalidation;

  /** Completes after the first attempt, however that went. */
  final CompletableFuture<?> attempted = new CompletableFuture<>();

  /** The stripes that have failed, and whether all must be sent again once nothing is owed. */
  long owed;

  boolean repeat;
  volatile boolean landed;

  /** The clear that has taken its place in a full backlog. */
  volatile @Nullable Ticket widenedTo;

  Ticket(Invalidation invalidation, long owed) {
    this.invalidation = invalidation;
    this.owed = owed;
  }

  public boolean hasLanded() {
    Ticket latest = this;
    for (Ticket next = widenedTo; next != null; next = next.widenedTo) {
      latest = next;
    }
    return latest.landed;
  }

  Invalidation stillOwed() {
    return invalidation.in(owed);
  }
}
