package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;

import dev.molt.internal.store.Scheduler;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** One process's threads: every task starts after a random delay, and the process can stop. */
final class Threads implements Scheduler {
  private final Timeline time;
  private long pausedUntil;
  private long pausedInAll;
  private boolean killed;

  Threads(Timeline time) {
    this.time = time;
    pausedUntil = time.now();
  }

  void pause(long nanos) {
    pausedUntil = Math.max(pausedUntil, time.now() + nanos);
    pausedInAll += nanos;
  }

  long pausedInAll() {
    return pausedInAll;
  }

  boolean isKilled() {
    return killed;
  }

  @Override
  public long nanos() {
    return time.now();
  }

  @Override
  public long newId() {
    return time.newId();
  }

  @Override
  public double random() {
    return time.fraction();
  }

  @Override
  public Runnable after(long delayNanos, Runnable task) {
    AtomicBoolean cancelled = new AtomicBoolean();
    time.after(delayNanos, () -> runOrPostpone(task, cancelled));
    return () -> cancelled.set(true);
  }

  private void runOrPostpone(Runnable task, AtomicBoolean cancelled) {
    if (killed || cancelled.get()) {
      return;
    }
    if (time.now() < pausedUntil) {
      long delay = pausedUntil - time.now() + time.between(MICRO, MILLI);
      time.after(delay, () -> runOrPostpone(task, cancelled));
    } else {
      task.run();
    }
  }

  @Override
  public Executor workers() {
    return task -> after(time.between(MICRO, 3 * MILLI), task);
  }

  @Override
  public Executor background() {
    return workers();
  }

  /** Ends the process as SIGKILL does. */
  @Override
  public void close() {
    killed = true;
  }
}
