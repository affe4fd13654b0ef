package dev.molt.torture.faults;

import dev.molt.testkit.RedisServer;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Ledger.Signal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** What a fault has to hand: seeded chance, time, and a way to tell the checker what it does. */
public record Scene(SplittableRandom random, Ledger ledger) {
  private static final long PATIENCE_MILLIS = 90_000;

  public <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  public void linger(long leastMillis, long mostMillis) {
    sleep(random.nextLong(leastMillis, mostMillis + 1));
  }

  public void await(String what, BooleanSupplier condition) {
    long start = ledger.millis();
    while (!condition.getAsBoolean()) {
      if (ledger.millis() - start > PATIENCE_MILLIS) {
        throw new IllegalStateException("Gave up waiting for " + what);
      }
      sleep(50);
    }
  }

  /** Waits for a fixed time, which leaves the seeded sequence alone. */
  public static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted", e);
    }
  }

  /** An old value that comes back from now on breaks P3 rather than P2. */
  void losingKeys() {
    ledger.set(Signal.KEYS_LOST_AT, ledger.millis());
  }

  /** Runs the steps during which the server may answer as a primary although another is one. */
  void whileDeposed(RedisServer server, Runnable steps) {
    ledger.set(Signal.DEPOSED_PORT, server.port());
    ledger.set(Signal.DEPOSITIONS, ledger.signal(Signal.DEPOSITIONS) + 1);
    steps.run();
    ledger.set(Signal.DEPOSED_PORT, 0);
  }
}
