package dev.molt.torture;

import dev.molt.testkit.Postgres;
import dev.molt.torture.app.Mode;
import dev.molt.torture.app.Subject;
import dev.molt.torture.faults.Deployment;
import dev.molt.torture.faults.Fault;
import dev.molt.torture.faults.Scene;
import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Shows that the checker can fail: it must catch every subject but Molt. */
final class Controls {
  private static final long PATIENCE_MILLIS = 120_000;

  private Controls() {}

  static boolean areAllCaught(
      Fleet fleet, Postgres database, Deployment redis, boolean autoEvict, long seed)
      throws IOException, SQLException {
    boolean all = true;
    for (Subject subject : Subject.values()) {
      for (Mode mode : autoEvict ? modesWithAutoEvict(subject) : modesOf(subject)) {
        try (Round round = new Round(fleet, database, redis, subject, mode, autoEvict, seed, 0)) {
          all &= isCaught(subject, mode, round);
        }
      }
    }
    return all;
  }

  /** To save time, a safeguard whose code both layouts share is tried in one of them. */
  private static List<Mode> modesOf(Subject subject) {
    return switch (subject) {
      case MOLT -> List.of();
      case NO_FILL_FENCE -> subject.modes();
      case NO_PUT_FENCE, NO_TTL_FROM_READ -> List.of(Mode.COMPACT, Mode.IN_PLACE);
      case NO_BYTE_CHECK -> List.of(Mode.MIXED);
      default -> List.of(Mode.IN_PLACE);
    };
  }

  /** Without evicts, only the safeguards of dependencies stand between a write and an old value. */
  private static List<Mode> modesWithAutoEvict(Subject subject) {
    return switch (subject) {
      case NO_JOURNAL, NO_WAIT, NO_DEPENDENCY_CHECK, NO_TAG_CLAIMS -> List.of(Mode.IN_PLACE);
      default -> List.of();
    };
  }

  private static boolean isCaught(Subject subject, Mode mode, Round round) {
    Ledger ledger = round.ledger();
    Count promise =
        switch (subject) {
          case NO_HISTORY_CHECK -> Count.P3;
          case NO_TTL_FROM_READ -> Count.P7;
          case NO_BYTE_CHECK -> Count.P8;
          default -> Count.P2;
        };
    for (int tick = 0; ledger.count(promise) == 0 && round.millis() < PATIENCE_MILLIS; tick++) {
      // Some safeguards matter only in a fault. The pause is for Molt to trust Redis again.
      if (tick % 200 == 10 && subject == Subject.NO_JOURNAL) {
        round.strike(Fault.REFUSE_WRITES);
      } else if (tick % 200 == 10 && subject == Subject.NO_HISTORY_CHECK) {
        round.strike(Fault.RESTART_FROM_OLD_FILE);
      } else if (subject == Subject.NO_WAIT || subject == Subject.NO_WINDOW) {
        round.strike(Fault.DELAY_CONNECTIONS);
      }
      Scene.sleep(20);
    }
    boolean caught = ledger.count(promise) > 0;
    System.out.printf(
        "%-20s %-9s %s %s after %.1f s and %,d operations%n",
        subject,
        mode,
        caught ? "caught breaking" : "NOT CAUGHT breaking",
        promise,
        round.millis() / 1e3,
        ledger.count(Count.OPERATIONS));
    return caught;
  }
}
