package dev.molt.torture.ledger;

import dev.molt.torture.ledger.Ledger.Stage;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;

/**
 * Records which writes each version of a row may have outlasted on its way into Redis. A value is
 * announced before it is sent, and one whose sender got no answer may arrive at any later time.
 */
public final class Arrivals {
  /** Who stores a value. */
  public enum Sender {
    MOLT,
    PLAIN
  }

  static final int CELLS = Table.ROWS * 2 * Ledger.RECENT;

  // A cell is version + 1:27 pending:12 lag:24, where lag is how many newer versions there were.
  private static final int VERSION_AT = 36;
  private static final long ONE_PENDING = 1L << 24;
  private static final long LAG = ONE_PENDING - 1;
  private static final long PENDING = (1L << VERSION_AT) - ONE_PENDING;

  private final Ledger ledger;
  private final int start;

  Arrivals(Ledger ledger, int start) {
    this.ledger = ledger;
    this.start = start;
  }

  public void sending(Row row, Sender sender) {
    change(row, sender, cell -> isFull(cell) ? cell : cell + ONE_PENDING);
  }

  /** Follows {@link #sending} once Redis has answered. */
  public void arrived(Row row, Sender sender) {
    long lag = Math.min(LAG, ledger.newest(row.id(), Stage.WRITTEN) - row.version());
    change(
        row,
        sender,
        cell -> isFull(cell) ? cell : ((cell - ONE_PENDING) & ~LAG) | Math.max(cell & LAG, lag));
  }

  /**
   * Returns the newest version whose invalidation may have reached Redis before the sender's copy
   * of this one did, or nothing if it has sent none.
   */
  OptionalLong outlasted(Row row, Sender sender) {
    long cell = ledger.get(index(row, sender));
    long version = (cell >>> VERSION_AT) - 1;
    if (version < row.version()) {
      return OptionalLong.empty();
    }
    boolean unknown = version > row.version() || (cell & PENDING) != 0;
    return OptionalLong.of(unknown ? Long.MAX_VALUE : version + (cell & LAG));
  }

  /** A count that has reached its limit stays there, and so never shows too few. */
  private static boolean isFull(long cell) {
    return (cell & PENDING) == PENDING;
  }

  private void change(Row row, Sender sender, LongUnaryOperator change) {
    int index = index(row, sender);
    long empty = (row.version() + 1) << VERSION_AT;
    long old = ledger.get(index);
    while (old >>> VERSION_AT <= empty >>> VERSION_AT
        && !ledger.replace(index, old, change.applyAsLong(Math.max(old, empty)))) {
      old = ledger.get(index);
    }
  }

  private int index(Row row, Sender sender) {
    int series = 2 * row.id() + (sender == Sender.MOLT ? 0 : 1);
    return start + series * Ledger.RECENT + (int) (row.version() % Ledger.RECENT);
  }
}
