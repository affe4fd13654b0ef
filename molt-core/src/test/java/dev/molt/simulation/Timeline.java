package dev.molt.simulation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** The one clock, the one thread and all the randomness of a simulation. */
final class Timeline {
  static final long MICRO = 1_000;
  static final long MILLI = 1_000_000;
  static final long SECOND = 1_000_000_000;

  /** No two steps share a microsecond, which is the resolution of the store's marks. */
  private static final long STEP = 3 * MICRO;

  private record Event(long time, long order, Runnable task) {}

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final SplittableRandom random;
  private final List<String> trace = new ArrayList<>();
  private final boolean tracing;
  private final long start;
  private long now;
  private long ids;

  Timeline(long seed, boolean tracing) {
    this.tracing = tracing;
    random = new SplittableRandom(seed);
    // Like System.nanoTime, the clock starts anywhere.
    start = random.nextLong(-1L << 50, 1L << 50);
    now = start;
  }

  long now() {
    return now;
  }

  long newId() {
    return ++ids;
  }

  double fraction() {
    return random.nextDouble();
  }

  boolean chance(double probability) {
    return fraction() < probability;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Returns a delay for which every order of magnitude is as likely as any other. */
  long between(long least, long most) {
    return (long) (least * StrictMath.pow((double) most / least, fraction()));
  }

  void after(long delay, Runnable task) {
    events.add(new Event(now + delay, newId(), task));
  }

  /** Runs until nothing is left to do. */
  void run() {
    while (!events.isEmpty()) {
      Event event = events.remove();
      now = Math.max(now + STEP, event.time);
      if (now - start > 600 * SECOND) {
        throw new AssertionError("The simulation is still busy after ten minutes");
      }
      event.task.run();
    }
  }

  void note(Object... words) {
    if (tracing) {
      StringBuilder line = new StringBuilder("%10.3f ms".formatted((now - start) / 1e6));
      for (Object word : words) {
        line.append(' ').append(word);
      }
      trace.add(line.toString());
    }
  }

  List<String> trace() {
    return trace;
  }
}
