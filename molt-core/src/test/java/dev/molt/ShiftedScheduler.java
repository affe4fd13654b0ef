package dev.molt;

import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.SystemScheduler;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/** Real threads with a clock that a test can move forward. */
final class ShiftedScheduler implements Scheduler {
  private final Scheduler real = new SystemScheduler(getClass().getClassLoader());
  private final AtomicLong shift = new AtomicLong();

  void advance(Duration duration) {
    shift.addAndGet(duration.toNanos());
  }

  @Override
  public long nanos() {
    return real.nanos() + shift.get();
  }

  @Override
  public long newId() {
    return real.newId();
  }

  @Override
  public double random() {
    return real.random();
  }

  @Override
  public Runnable after(long delayNanos, Runnable task) {
    return real.after(delayNanos, task);
  }

  @Override
  public Executor workers() {
    return real.workers();
  }

  @Override
  public Executor background() {
    return real.background();
  }

  @Override
  public void close() {
    real.close();
  }
}
