package dev.molt.testkit;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Bounded waits that throw no checked exception. */
final class Waits {
  /** Generous, because it is only ever reached by a test that fails anyway. */
  static final Duration LIMIT = Duration.ofSeconds(90);

  /** A call that may be interrupted. */
  interface Blocking<T> {
    T call() throws InterruptedException;
  }

  private Waits() {}

  static void until(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long elapsed = System.nanoTime() - start;
      if (elapsed > LIMIT.toNanos()) {
        throw new IllegalStateException("Waited " + LIMIT.toSeconds() + " s for " + what);
      }
      on(
          () -> {
            Thread.sleep(elapsed < 200_000_000 ? 5 : 50);
            return true;
          });
    }
  }

  static <T> T on(Blocking<T> call) {
    try {
      return call.call();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted", e);
    }
  }
}
