package dev.molt;

import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.SystemScheduler;
import dev.molt.internal.store.Window;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/** The real clock and threads, whose timers as short as a window can be kept from going off. */
final class HeldTimers implements Scheduler {
  final Queue<Runnable> held = new ConcurrentLinkedQueue<>();

  private final Scheduler real = new SystemScheduler(getClass().getClassLoader());
  private volatile boolean holding;

  void hold() {
    holding = true;
  }

  @Override
  public Runnable after(long delayNanos, Runnable task) {
    if (!holding || delayNanos > Window.LONGEST_NANOS) {
      return real.after(delayNanos, task);
    }
    held.add(task);
    return () -> held.remove(task);
  }

  @Override
  public long nanos() {
    return real.nanos();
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
