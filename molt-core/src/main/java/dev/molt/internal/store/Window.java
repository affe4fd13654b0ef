package dev.molt.internal.store;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Says whether a connection has recently been shown to withhold no report of a change.
 *
 * <p>Redis puts a report on a connection before the reply to any later command. So once a read has
 * been answered, every change from before it was sent is known. A near copy is served only for one
 * window after that, and a writer waits one window. By then every instance has either heard or
 * stopped serving (P2). Only the rates of the two clocks matter.
 */
public final class Window {
  public static final long SHORTEST_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /** What a writer waits if it cannot learn who holds a key. {@code holds.lua} has it too. */
  public static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private static final int ROUND_TRIPS = 4;

  /** The reader stops one part in this many early, in case the writer's clock is faster. */
  private static final int DRIFT = 100;

  private final long lengthNanos;
  private final long usableNanos;
  private final AtomicLong renewalSentAt;

  /** When the newest answered read was sent, and the time that this must be after. */
  private volatile long answeredFrom;

  private volatile long shutAt;

  /** Makes a window that opens with the next answer. */
  public Window(long roundTripNanos, long nowNanos) {
    lengthNanos =
        Math.max(
            SHORTEST_NANOS, ROUND_TRIPS * Math.min(roundTripNanos, LONGEST_NANOS / ROUND_TRIPS));
    usableNanos = lengthNanos - lengthNanos / DRIFT;
    answeredFrom = nowNanos - lengthNanos;
    shutAt = answeredFrom;
    renewalSentAt = new AtomicLong(answeredFrom);
  }

  public long lengthNanos() {
    return lengthNanos;
  }

  /** Notes an answer, after the reports that came before it have been applied. */
  public void answered(long sentNanos) {
    if (sentNanos - answeredFrom > 0) {
      answeredFrom = sentNanos;
    }
  }

  /** Is asked before a copy is looked at, because a report may remove that meanwhile. */
  public boolean isOpen(long nowNanos) {
    long from = answeredFrom;
    return nowNanos - from < usableNanos && from - shutAt > 0;
  }

  /** Says whether every change from before this time is known. */
  public boolean hasHeardUpTo(long nanos) {
    return answeredFrom - nanos > 0;
  }

  /** Shuts the window until a read that is sent after this time has been answered. */
  public synchronized void shut(long nowNanos) {
    if (nowNanos - shutAt > 0) {
      shutAt = nowNanos;
    }
  }

  /** Returns true for the one hit in the second half of a window that is to have it renewed. */
  public boolean takeRenewal(long nowNanos) {
    long last = renewalSentAt.get();
    return nowNanos - answeredFrom > lengthNanos / 2
        && nowNanos - last > lengthNanos / 2
        && renewalSentAt.compareAndSet(last, nowNanos);
  }
}
