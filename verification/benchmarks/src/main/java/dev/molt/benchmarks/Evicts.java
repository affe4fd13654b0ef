package dev.molt.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What the near cache costs a writer on loopback, for keys that are held and keys that are not. */
final class Evicts {
  private Evicts() {}

  static void run(Arena arena) {
    arena.report.heading("Evicts on loopback");
    held(arena);
    unheld(arena);
  }

  private static void held(Arena arena) {
    Options options = arena.options;
    try (Servers servers = new Servers()) {
      Trial trial = trial(Contender.DEFAULTS, servers);
      arena.progress("evicts of held keys");
      evictHeld(arena, trial, options.warmUp / 2);
      List<double[]> rounds =
          Stream.generate(() -> evictHeld(arena, trial, 4 * options.seconds))
              .limit(options.rounds)
              .toList();
      long stale = arena.workers.ask(new Request(Request.Task.STALE_READS, trial, 0), Long.class);
      arena.release(List.of(trial));

      double[] all = rounds.stream().flatMapToDouble(Arrays::stream).sorted().toArray();
      double p99 = all[(int) Math.ceil(0.99 * all.length) - 1];
      arena.report.headline.add(
          "Defaults, an evict of a held key, loopback: median (p99 is " + Text.number(p99) + " ms)",
          Spread.of(rounds.stream().mapToDouble(round -> Spread.of(round).median()).toArray()),
          " ms",
          Target.atMost(7),
          stale == 0);
      arena.report.paragraph(
          ("%s evicts were timed, each straight after a near hit on its key in another instance."
                  + " That instance's next read was stale %s times, warm-up included.")
              .formatted(Text.count(all.length), Text.count((double) stale)));
    }
  }

  private static double[] evictHeld(Arena arena, Trial trial, double seconds) {
    return arena.workers.ask(new Request(Request.Task.EVICT_HELD, trial, seconds), double[].class);
  }

  private static void unheld(Arena arena) {
    try (Servers servers = new Servers()) {
      List<Trial> trials =
          List.of(trial(Contender.DEFAULTS, servers), trial(Contender.IN_PLACE, servers));
      arena.progress("evicts of keys that nobody holds");
      List<List<UnheldEvicts>> turns = List.of(new ArrayList<>(), new ArrayList<>());
      // The rounds below zero are the warm-up. Both sides get the same number of evicts in it.
      int warmUps = (int) Math.ceil(arena.options.warmUp / 2);
      for (int round = -warmUps; round < arena.options.rounds; round++) {
        for (int turn = 0; turn < trials.size(); turn++) {
          int i = Math.floorMod(round + turn, trials.size());
          UnheldEvicts result =
              arena.workers.ask(
                  new Request(Request.Task.EVICT_UNHELD, trials.get(i), 0), UnheldEvicts.class);
          if (round >= 0) {
            turns.get(i).add(result);
          }
        }
      }
      arena.release(trials);
      report(arena.report, trials, turns);
    }
  }

  private static void report(Report report, List<Trial> trials, List<List<UnheldEvicts>> turns) {
    String evicts = Text.count(UnheldEvicts.EVICTS) + " evicts of keys that nobody holds";
    Table table =
        new Table(
            evicts,
            "Time, s",
            "Another instance's reads/s, of " + UnheldEvicts.HOT_KEYS + " other keys",
            "Its near hits");
    boolean allValid = true;
    for (int i = 0; i < trials.size(); i++) {
      Contender contender = trials.get(i).setup().contender();
      List<UnheldEvicts> own = turns.get(i);
      boolean valid = own.stream().allMatch(turn -> turn.asIntendedFor(contender));
      allValid &= valid;
      double reads = own.stream().mapToDouble(UnheldEvicts::reads).sum();
      table.row(
          contender.label + (valid ? "" : " (**invalid**)"),
          Spread.of(seconds(own)).text(),
          Text.number(reads / Arrays.stream(seconds(own)).sum()),
          Text.percent(own.stream().mapToDouble(turn -> turn.reader().nearHits()).sum() / reads));
    }
    report.headline.add(
        "Defaults, " + evicts + ", one by one: time against the near cache off",
        Spread.ofRatios(seconds(turns.get(0)), seconds(turns.get(1))),
        "x",
        Target.atMost(1.2),
        allValid);
    report.paragraph(table.toString());
  }

  private static double[] seconds(List<UnheldEvicts> turns) {
    return turns.stream().mapToDouble(UnheldEvicts::seconds).toArray();
  }

  private static Trial trial(Contender contender, Servers servers) {
    return Trial.annotated(contender, servers.onLoopback(), Value.RECORD, Access.UNIFORM, 1);
  }
}
