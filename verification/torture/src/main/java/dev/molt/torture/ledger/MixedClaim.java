package dev.molt.torture.ledger;

import dev.molt.torture.ledger.Arrivals.Sender;
import dev.molt.torture.ledger.Ledger.Signal;
import dev.molt.torture.ledger.Ledger.Stage;
import java.util.OptionalLong;

/**
 * Adds to a {@link Claim} the writes of a process on plain {@code RedisCacheManager}. The numbers
 * are the newest versions at that process's stages. With no such process, the verdict is the
 * claim's.
 */
public record MixedClaim(Claim claim, long failed, long doubtful, long acknowledged) {
  /** Who reads, and how. */
  public enum Reader {
    /** Molt, for a method that is the value's source. */
    ANNOTATED,
    /** Molt, for {@code Cache.get} with no loader. */
    BARE,
    /** Molt, for a page that was built from the row. */
    PAGE,
    PLAIN
  }

  public static MixedClaim of(Ledger ledger, int id, long own) {
    // In this order, the claim knows of the commit of every write that is seen here.
    long failed = ledger.newest(id, Stage.PLAIN_FAILED);
    long doubtful = ledger.newest(id, Stage.PLAIN_DOUBTFUL);
    long acknowledged = ledger.newest(id, Stage.PLAIN_ACKNOWLEDGED);
    return new MixedClaim(Claim.of(ledger, id, own), failed, doubtful, acknowledged);
  }

  public Count verdict(Ledger ledger, Row row, Reader reader, boolean deposed) {
    Count amongMolts =
        claim.verdict(ledger, row, deposed, reader == Reader.PAGE ? Claim.PAGE_LEVELS : 0);
    if (amongMolts == Count.OTHER || row.doomed()) {
      return amongMolts;
    }
    if (reader == Reader.PLAIN) {
      return amongMolts == Count.CURRENT ? Count.PLAIN_CURRENT : Count.PLAIN_OLD;
    }
    Count verdict =
        amongMolts.isViolation() ? amongMolts : afterPlain(ledger, row, deposed, amongMolts);
    return verdict.isViolation() && reader == Reader.BARE && isLeftByPlain(ledger, row)
        ? Count.PLAIN_BYTES
        : verdict;
  }

  private Count afterPlain(Ledger ledger, Row row, boolean deposed, Count amongMolts) {
    if (row.version() < acknowledged) {
      return afterAcknowledgement(ledger, row, deposed);
    }
    if (amongMolts != Count.NOT_YET_INVALIDATED) {
      return amongMolts;
    }
    if (row.version() < doubtful) {
      return Count.DEPOSED;
    }
    return row.version() < failed ? Count.PLAIN_LOST : amongMolts;
  }

  private Count afterAcknowledgement(Ledger ledger, Row row, boolean deposed) {
    // The plain process's late copy counts too: the same bytes make an old voucher match again.
    long outlasted =
        Math.max(
            ledger.arrivals().outlasted(row, Sender.MOLT).orElse(row.version()),
            ledger.arrivals().outlasted(row, Sender.PLAIN).orElse(row.version()));
    if (outlasted >= acknowledged) {
      return Count.OVERLAPPED;
    }
    return deposed ? Count.DEPOSED : Count.P8;
  }

  /**
   * The plain process stored the value after the last invalidation, or Redis may have lost that.
   */
  private boolean isLeftByPlain(Ledger ledger, Row row) {
    OptionalLong outlasted = ledger.arrivals().outlasted(row, Sender.PLAIN);
    if (outlasted.isEmpty()) {
      return false;
    }
    long last = Math.max(acknowledged, Math.max(claim.acknowledged(), claim.own()));
    long invalidatedAt =
        Math.min(
            invalidatedAt(ledger, outlasted.getAsLong(), Stage.ACKNOWLEDGED),
            invalidatedAt(ledger, outlasted.getAsLong(), Stage.PLAIN_ACKNOWLEDGED));
    return outlasted.getAsLong() >= last || ledger.signal(Signal.KEYS_LOST_AT) > invalidatedAt;
  }

  private long invalidatedAt(Ledger ledger, long version, Stage stage) {
    return ledger.supersededAt(new Row(claim.id(), version, false), stage).orElse(claim.start());
  }
}
