package dev.molt.torture;

import dev.molt.testkit.Postgres;
import dev.molt.torture.app.Subject;
import dev.molt.torture.faults.Deployment;
import dev.molt.torture.faults.Fault;
import dev.molt.torture.faults.Scene;
import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import java.io.IOException;
import java.sql.SQLException;

/** Shows that the checker can fail: it must catch every subject but Molt. */
final class Controls {
  private static final long PATIENCE_MILLIS = 120_000;

  private Controls() {}

  static boolean areAllCaught(Fleet fleet, Postgres database, Deployment redis, long seed)
      throws IOException, SQLException {
    boolean all = true;
    for (Subject subject : Subject.values()) {
      if (subject != Subject.MOLT) {
        try (Round round = new Round(fleet, database, redis, subject, seed, 0)) {
          all &= isCaught(subject, round);
        }
      }
    }
    return all;
  }

  private static boolean isCaught(Subject subject, Round round) {
    Ledger ledger = round.ledger();
    Count promise =
        switch (subject) {
          case NO_HISTORY_CHECK -> Count.P3;
          case NO_TTL_FROM_READ -> Count.P7;
          default -> Count.P2;
        };
    for (int tick = 0; ledger.count(promise) == 0 && round.millis() < PATIENCE_MILLIS; tick++) {
      // Two safeguards matter only in a fault. The pause is for Molt to trust Redis again.
      if (tick % 200 == 10 && subject == Subject.NO_JOURNAL) {
        round.strike(Fault.REFUSE_WRITES);
      } else if (tick % 200 == 10 && subject == Subject.NO_HISTORY_CHECK) {
        round.strike(Fault.RESTART_FROM_OLD_FILE);
      }
      Scene.sleep(20);
    }
    boolean caught = ledger.count(promise) > 0;
    System.out.printf(
        "%-20s %s %s after %.1f s and %,d operations%n",
        subject,
        caught ? "caught breaking" : "NOT CAUGHT breaking",
        promise,
        round.millis() / 1e3,
        ledger.count(Count.OPERATIONS));
    return caught;
  }
}
