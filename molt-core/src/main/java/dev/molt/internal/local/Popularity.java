package dev.molt.internal.local;

import dev.molt.internal.store.Window;
import java.util.concurrent.TimeUnit;

/**
 * Picks the keys that gain from a near copy. A copy saves its readers a round trip each, and costs
 * its writer a window. So a key must be read a few times while the instance is busy enough to keep
 * its windows open, and far more often if it has lately been seen to change or its cache is in
 * debt.
 *
 * <p>Each key has one place in a table, which the next key with that place takes over. So among
 * many keys that are all read as often, none is picked. Racing updates may lose one, which does no
 * harm.
 */
public final class Popularity {
  /** How long a read or a change counts. */
  static final long MEMORY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final int PLACE_BITS = 15;

  /** Times are counted in ticks of about a second, and wrap with the bits that they are given. */
  private static final int TICK_BITS = 30;

  private static final int MEMORY_TICKS = (int) (MEMORY_NANOS >> TICK_BITS);
  private static final int COUNT_BITS = 8;
  private static final int MOST_READS = (1 << COUNT_BITS) - 1;

  private static final int KEY = 0;
  private static final int VERSION = 1;
  private static final int READS = 2;
  private static final int CHANGED = 3;
  private static final int FIELDS = 4;

  private final int readsAtFirst;
  private final int readsAfterChange;
  private final long origin;

  /** Empty until the instance has been busy. */
  private volatile int[] table = {};

  private volatile long activeAt;

  public Popularity(long nowNanos) {
    this(2, 200, nowNanos);
  }

  /** Takes the reads that a key needs: 255 at most. */
  public Popularity(int readsAtFirst, int readsAfterChange, long nowNanos) {
    this.readsAtFirst = readsAtFirst;
    this.readsAfterChange = readsAfterChange;
    // The zeros of a new table are a time that no longer counts.
    origin = nowNanos - 2 * MEMORY_NANOS;
    activeAt = origin;
  }

  /** Returns the hits after which a copy has paid for the wait of its writer. */
  int worthwhileHits() {
    return readsAfterChange;
  }

  boolean isPopular(String key, Balance ofCache, long nowNanos) {
    int[] places = table;
    int at = placeOf(key);
    if (places.length == 0 || places[at + KEY] != key.hashCode()) {
      return false;
    }
    int reads = readsAt(places, at, nowNanos);
    return reads >= readsAfterChange
        || (reads >= readsAtFirst
            && !isRecent(places[at + CHANGED], nowNanos)
            && !ofCache.isInDebt(nowNanos));
  }

  /** Notes a command that has kept a window open. */
  void active(long nowNanos) {
    activeAt = nowNanos;
  }

  /** Notes a hit in Redis. Entries with another version have another value. */
  void read(String key, int version, long nowNanos) {
    boolean couldBeNear = nowNanos - activeAt < Window.LONGEST_NANOS;
    activeAt = nowNanos;
    if (!couldBeNear) {
      return;
    }
    int[] places = allocated();
    int at = placeOf(key);
    boolean sameKey = places[at + KEY] == key.hashCode();
    boolean sameValue = sameKey && places[at + VERSION] == version;
    int reads = sameValue ? readsAt(places, at, nowNanos) : 0;
    if (sameKey && !sameValue && readsAt(places, at, nowNanos) > 0) {
      places[at + CHANGED] = stamp(nowNanos);
    }
    places[at + KEY] = key.hashCode();
    places[at + VERSION] = version;
    places[at + READS] = stamp(nowNanos) | Math.min(reads + 1, MOST_READS);
  }

  /** Notes that a key has got its copy, so that the next one must be earned again. */
  void kept(String key) {
    allocated()[placeOf(key) + READS] = 0;
  }

  /** Notes that a key has changed before its copy was worthwhile. */
  void changedEarly(String key, long nowNanos) {
    allocated()[placeOf(key) + CHANGED] = stamp(nowNanos);
  }

  private int[] allocated() {
    int[] places = table;
    if (places.length == 0) {
      places = new int[FIELDS << PLACE_BITS];
      table = places;
    }
    return places;
  }

  private static int placeOf(String key) {
    return FIELDS * ((key.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - PLACE_BITS));
  }

  private int readsAt(int[] places, int at, long nowNanos) {
    return isRecent(places[at + READS], nowNanos) ? places[at + READS] & MOST_READS : 0;
  }

  private int stamp(long nowNanos) {
    return (int) ((nowNanos - origin) >> TICK_BITS) << COUNT_BITS;
  }

  private boolean isRecent(int stamped, long nowNanos) {
    return (stamp(nowNanos) - (stamped & ~MOST_READS)) >>> COUNT_BITS <= MEMORY_TICKS;
  }
}
