package dev.molt.internal.engine;

import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a loaded value goes besides to its caller. Exactly one of the two methods is called. */
interface Destination {
  Destination NOWHERE =
      new Destination() {
        @Override
        public CompletableFuture<Boolean> deliver(Payload value, long startNanos, long tookNanos) {
          return CompletableFuture.completedFuture(false);
        }

        @Override
        public void giveUp(Lease.Ending ending) {}
      };

  /** Completes with whether the value was stored. {@link Futures#detach} may leave it alone. */
  CompletableFuture<Boolean> deliver(Payload value, long startNanos, long tookNanos);

  void giveUp(Lease.Ending ending);

  /** Returns the lease that fences the load, if it may fill. */
  default @Nullable Lease lease() {
    return null;
  }
}
