package dev.molt.internal.engine;

import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Lease;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a loaded value goes besides to its caller. It is either delivered or given up. */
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

  /** May come before either, for a value that waits for its transaction. The future never fails. */
  default CompletableFuture<?> announce(Payload value, long startNanos) {
    return CompletableFuture.completedFuture(null);
  }

  /** Removes what was announced, which the source may never hold. */
  default void retract() {}

  /** Returns the lease that fences the load, if it may fill. */
  default @Nullable Lease lease() {
    return null;
  }
}
