package dev.molt.spring.internal.tx;

import dev.molt.internal.engine.CacheSpec;
import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where a caller stands towards the source.
 *
 * @param snapshotNanos since when the source may look unchanged to it, if before the call
 */
public record Situation(@Nullable Transaction transaction, @Nullable Long snapshotNanos) {
  public static final Situation PLAIN = new Situation(null, null);

  private static final long AGES = CacheSpec.LONGEST.toNanos();

  /** Returns the time of a snapshot of unknown age, from which nothing is ever stored. */
  static long longAgo() {
    return System.nanoTime() - AGES;
  }

  /** Returns the transaction if it may have written, and so may see what nobody else can. */
  public @Nullable Transaction writing() {
    return transaction == null || transaction.isReadOnly() ? null : transaction;
  }

  /** Returns the caller as it is in this situation. */
  public Caller of(Caller caller) {
    Caller seeing = snapshotNanos == null ? caller : caller.seeingSourceAsOf(snapshotNanos);
    if (transaction == null) {
      return seeing;
    }
    return seeing.as(transaction.isReadOnly() ? Role.READ_ONLY_TX : Role.READ_WRITE_TX);
  }

  public Transaction.Memory recall(Key key) {
    return transaction == null ? new Transaction.Memory.Untouched() : transaction.recall(key);
  }

  /** Sends changes, or keeps them until the transaction ends. The future never fails. */
  public CompletableFuture<?> apply(List<Change> changes) {
    return transaction == null ? Delivery.of(changes) : transaction.add(changes);
  }

  /** Sends invalidations at once, and again when the transaction ends. */
  public CompletableFuture<?> applyNow(List<Change> changes) {
    CompletableFuture<?> now = Delivery.of(changes);
    return transaction == null ? now : CompletableFuture.allOf(now, transaction.add(changes));
  }
}
