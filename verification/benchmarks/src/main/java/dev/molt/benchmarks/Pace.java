package dev.molt.benchmarks;

import java.util.concurrent.locks.LockSupport;

/** Keeps a thread to a timetable. One that is late does not wait, and so catches up. */
final class Pace {
  private Pace() {}

  static void until(long nanoTime) {
    while (nanoTime - System.nanoTime() > 0) {
      LockSupport.parkNanos(nanoTime - System.nanoTime());
    }
  }
}
