package dev.molt.internal.store;

import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Tokens;

/**
 * What a load knows of one dependency. The value may be stored only if the store can show that the
 * dependency has not been invalidated since the load saw it.
 *
 * @param id the id that it must still have, or 0 if the load did not see one
 * @param timed whether the id is not all, so that no invalidation may be later than {@code
 *     sinceNanos}
 * @param lease an entry's lease id, or 0. While that lease stands, the marks need not be asked.
 * @param loadedAt the same for the entry that was loaded at this time
 */
public record Claim(
    Dependency on, long id, boolean timed, long sinceNanos, long lease, long loadedAt) {
  /** Stands for two ids, which cannot both be current. */
  private static final long CONFLICT = -1;

  public static Claim byId(Dependency on, long id, long sinceNanos) {
    return new Claim(on, id, false, sinceNanos, 0, 0);
  }

  public static Claim byTime(Dependency on, long sinceNanos) {
    return new Claim(on, 0, true, sinceNanos, 0, 0);
  }

  /** Returns what holds only if two claims on one dependency both do. */
  public Claim and(Claim other) {
    long both = id == 0 || id == other.id ? other.id : other.id == 0 ? id : CONFLICT;
    long since = Scheduler.earlier(sinceNanos, other.sinceNanos);
    Claim witness = timed ? this : other;
    boolean sameWitness =
        !timed
            || !other.timed
            || (lease != 0 && lease == other.lease)
            || (loadedAt != 0 && loadedAt == other.loadedAt);
    return sameWitness
        ? new Claim(on, both, witness.timed, since, witness.lease, witness.loadedAt)
        : new Claim(on, both, true, since, 0, 0);
  }

  /**
   * Returns the id to list, or 0 if the claim does not hold.
   *
   * @param current the id of the token or the anchor
   * @param quietFrom a time on the store's clock after which it has had no invalidation
   * @param clockOffset a lower bound of the store's clock less this JVM's
   */
  public long settle(long current, long quietFrom, long clockOffset) {
    if ((id != 0 && id != current)
        || (timed && quietFrom > Scheduler.micros(sinceNanos) + clockOffset)) {
      return 0;
    }
    return on.wide() ? Tokens.wideId(current, quietFrom) : current;
  }
}
