package dev.molt.torture.ledger;

import dev.molt.torture.ledger.Ledger.Signal;
import dev.molt.torture.ledger.Ledger.Stage;

/**
 * What a read of one row may expect, fixed before it starts. The other numbers are the newest
 * versions that had reached each {@link Stage} by then.
 *
 * @param own the newest version whose write had returned in the reader's own process
 */
public record Claim(
    int id, long start, long committed, long returned, long doubtful, long acknowledged, long own) {
  /** Allows for the whole milliseconds of the ledger and of Redis, and for their two clocks. */
  static final long CLOCK_MILLIS = 20;

  static final int PAGE_LEVELS = 3;

  public static Claim of(Ledger ledger, int id, long own) {
    return new Claim(
        id,
        ledger.millis(),
        ledger.newest(id, Stage.COMMITTED),
        ledger.newest(id, Stage.RETURNED),
        ledger.newest(id, Stage.DOUBTFUL),
        ledger.newest(id, Stage.ACKNOWLEDGED),
        own);
  }

  /** Judges the value that the read returned, perhaps by way of a deposed primary. */
  public Count verdict(Ledger ledger, Row row, boolean deposed) {
    return verdict(ledger, row, deposed, 0);
  }

  /** Each level of values above the row may add a TTL of its own. */
  Count verdict(Ledger ledger, Row row, boolean deposed, int levels) {
    if (row.id() != id) {
      return Count.OTHER;
    }
    if (row.doomed()) {
      return Count.P2;
    }
    if (row.version() >= Math.max(committed, Math.max(own, acknowledged))) {
      return Count.CURRENT;
    }
    long age = start - ledger.supersededAt(row, Stage.COMMITTED).orElse(start);
    if (age > (1 + levels) * Table.of(id).ttl().toMillis() + CLOCK_MILLIS) {
      return Count.P7;
    }
    if (row.version() < acknowledged) {
      return deposed ? Count.DEPOSED : afterAcknowledgement(ledger, row);
    }
    if (row.version() < doubtful) {
      return Count.DEPOSED;
    }
    if (row.version() < own) {
      // Acknowledged or not, a process sees its own invalidations.
      return deposed ? Count.DEPOSED : Count.P2;
    }
    return row.version() < returned ? Count.UNACKNOWLEDGED : Count.NOT_YET_INVALIDATED;
  }

  private Count afterAcknowledgement(Ledger ledger, Row row) {
    long acknowledgedAt = ledger.supersededAt(row, Stage.ACKNOWLEDGED).orElse(start);
    return ledger.signal(Signal.KEYS_LOST_AT) > acknowledgedAt ? Count.P3 : Count.P2;
  }
}
