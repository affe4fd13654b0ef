package dev.molt.drills;

import java.time.Duration;
import java.util.List;

/**
 * How hard and how long the drills run.
 *
 * @param rate reads a second, over all instances
 * @param backlog how many reads may be unanswered before the next one waits
 * @param shortening what the length of each phase is divided by
 * @param patience how long a client waits before it counts a request as failed
 * @param recovery how long a cache gets to hit again after a fault
 * @param moltArguments settings on top of the shop's own
 */
record Pace(
    int rate,
    int backlog,
    int shortening,
    Duration patience,
    Duration recovery,
    List<String> moltArguments) {

  /** For measuring, with Molt on its defaults. */
  static final Pace FULL =
      new Pace(300, Integer.MAX_VALUE, 1, Duration.ofSeconds(3), Duration.ofSeconds(10), List.of());

  /**
   * For tests, which must pass on a busy machine and so judge counts only. The backlog is below the
   * load limit, so the database has room however slow the machine is.
   */
  static final Pace SHORT =
      new Pace(
          100,
          Stage.LOAD_LIMIT - 1,
          4,
          Duration.ofSeconds(30),
          Duration.ofSeconds(30),
          List.of("--molt.redis.read-timeout=1s", "--molt.redis.write-timeout=2s"));

  Pace withTraffic(int newRate, int newBacklog) {
    return new Pace(newRate, newBacklog, shortening, patience, recovery, moltArguments);
  }

  /** Returns the length at this pace of a phase that takes so many seconds in full. */
  Duration phase(int seconds) {
    return Duration.ofSeconds(seconds).dividedBy(shortening);
  }

  /** Lets the traffic run for a phase. */
  void pass(int seconds) throws InterruptedException {
    Thread.sleep(phase(seconds).toMillis());
  }
}
