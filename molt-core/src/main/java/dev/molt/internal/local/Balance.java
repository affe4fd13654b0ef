package dev.molt.internal.local;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Sets a cache's near hits against the waits that its copies have cost writers. Where each key is
 * read a few times and then written, no single key looks bad, and the cache as a whole does.
 */
final class Balance {
  /** How many round trips one wait is taken for. */
  private static final int PRICE = 50;

  /** A wait in this time is for free, so that a cache in debt gets to try again. */
  private static final long FREE_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final int MOST_WAITS_OWED = 10;
  private static final int MOST_WAITS_SAVED = 100;

  private final LongSupplier hits;
  private final long origin;
  private volatile long spent;

  Balance(LongSupplier hits, long nowNanos) {
    this.hits = hits;
    origin = nowNanos;
  }

  synchronized void chargeWait(long nowNanos) {
    long earned = earned(nowNanos);
    long before = Math.max(spent, earned - MOST_WAITS_SAVED * PRICE);
    spent = Math.min(before + PRICE, earned + 2 * MOST_WAITS_OWED * PRICE);
  }

  boolean isInDebt(long nowNanos) {
    return spent - earned(nowNanos) > MOST_WAITS_OWED * PRICE;
  }

  private long earned(long nowNanos) {
    return hits.getAsLong() + (nowNanos - origin) / (FREE_WAIT_NANOS / PRICE);
  }
}
