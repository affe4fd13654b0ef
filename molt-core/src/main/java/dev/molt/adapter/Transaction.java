package dev.molt.adapter;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The caches' side of one transaction of the source, or of auto-commit. It keeps changes and loaded
 * values to itself until it ends. Any thread may use it, also after its end.
 *
 * <pre>{@code
 * Transaction transaction = Adapters.begin(false, System.nanoTime());
 * transaction.submit(List.of(products.eviction(key)));
 * connection.commit();
 * transaction.end(true).join();
 * }</pre>
 */
public interface Transaction {
  /** Returns false for auto-commit. */
  boolean isActive();

  /** Keeps the changes for the end. Under auto-commit or after the end, it sends them in order. */
  Receipt submit(List<Change> changes);

  /** Sends the changes at once, with puts as evicts, and again at the end. */
  Receipt submitNow(List<Change> changes);

  /** Keeps broad invalidations that a rollback makes needless. Auto-commit drops them. */
  void submitOnCommit(List<Change> changes);

  /** Drops the loads so far and makes the puts evicts, after a rollback to a savepoint. */
  void discardValues();

  /** Writes the changes so far to an outbox, and those that this thread adds before the commit. */
  void writeTo(Outbox outbox);

  /**
   * Sends what was kept, without its values unless {@code committed}. Only the first call counts.
   */
  CompletableFuture<?> end(boolean committed);
}
