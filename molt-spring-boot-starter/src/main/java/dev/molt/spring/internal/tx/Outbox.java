package dev.molt.spring.internal.tx;

import java.util.List;

/**
 * Makes changes durable together with a transaction, for when its instance dies after the commit.
 */
public interface Outbox {
  /**
   * Writes the changes in this thread's transaction. A failure rolls the transaction back.
   *
   * @return what to run once the changes have been sent
   */
  Runnable write(List<Change> changes);
}
