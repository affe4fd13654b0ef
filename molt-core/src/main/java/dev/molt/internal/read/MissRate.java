package dev.molt.internal.read;

/**
 * How many of a cache's latest reads have missed. Racing updates may lose one, which does no harm.
 */
final class MissRate {
  private static final int ALL = 1 << 12;

  /** Each read has this part in the rate. */
  private static final int WEIGHT = 16;

  private volatile int rate;

  void note(boolean missed) {
    int old = rate;
    int next = old + ((missed ? ALL : 0) - old) / WEIGHT;
    // A cache that only hits writes nothing here, so its threads share no changing memory.
    if (next != old) {
      rate = next;
    }
  }

  /** Says whether a needless script for each hit costs less than a round trip for each miss. */
  boolean isHigh() {
    return rate > ALL / 4;
  }

  /** Says the same where the script takes the read's place, and no round trip waits for a fill. */
  boolean isVeryHigh() {
    return rate > 3 * ALL / 4;
  }
}
