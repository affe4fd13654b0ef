package dev.molt.internal.redis;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** Counts one node's answers and their round trips, across its connections. */
final class Traffic {
  private final LongAdder commands = new LongAdder();
  private final LongAdder nanos = new LongAdder();

  void answered(long roundTripNanos) {
    commands.increment();
    nanos.add(roundTripNanos);
  }

  long commands() {
    return commands.sum();
  }

  Duration time() {
    return Duration.ofNanos(nanos.sum());
  }
}
