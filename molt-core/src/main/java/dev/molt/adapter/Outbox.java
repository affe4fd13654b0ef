package dev.molt.adapter;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Stores changes in the source's transaction, in case this instance dies after the commit. */
public interface Outbox {
  /**
   * Writes the changes in this thread's transaction. A failure rolls the transaction back.
   *
   * @param provisional says whether this instance is yet to send narrower changes in their place,
   *     so that nobody should deliver these
   * @return takes the receipt when this instance sends the changes itself
   */
  Consumer<Receipt> write(List<Change> changes, BooleanSupplier provisional);
}
