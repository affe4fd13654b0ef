package dev.molt.torture;

import dev.molt.testkit.Postgres;
import dev.molt.torture.app.Mode;
import dev.molt.torture.app.Subject;
import dev.molt.torture.faults.Deployment;
import dev.molt.torture.faults.Fault;
import dev.molt.torture.faults.Scene;
import dev.molt.torture.faults.Topology;
import dev.molt.torture.ledger.Count;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code scripts/torture}. */
@Command(
    name = "scripts/torture",
    description = "Checks every read of three processes while faults strike them and Redis.",
    footer = "%nExits with 1 on a violation or a control that escaped, and 2 if it could not run.",
    sortOptions = false)
public final class Torture implements Callable<Integer> {
  private static final int PROCESSES = 3;
  private static final int VIOLATIONS_TO_SHOW = 5;

  @Option(names = "--time", description = "Such as 90s or 20m, for all rounds. Default: 1m.")
  Duration time = Duration.ofMinutes(1);

  @Option(
      names = "--calm",
      description = "The time from a recovery to the next fault. Default: 500ms.")
  Duration calm = Duration.ofMillis(500);

  @Option(names = "--seed", description = "Decides the faults and operations. Default: random.")
  long seed = ThreadLocalRandom.current().nextInt(1_000_000);

  @Option(
      names = "--topology",
      paramLabel = "<name>",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "${COMPLETION-CANDIDATES}. Default: each in turn.")
  List<Topology> topologies = new ArrayList<>();

  @Option(
      names = "--layout",
      paramLabel = "<name>",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = {
        "${COMPLETION-CANDIDATES}. Default: each in turn.",
        "Mixed is in place, with one process on plain RedisCacheManager."
      })
  List<Mode> layouts = new ArrayList<>();

  @Option(
      names = "--auto-evict",
      description = "The application evicts nothing, and Molt watches its SQL.")
  boolean autoEvict;

  @Option(names = "--subject", description = "${COMPLETION-CANDIDATES}. Default: molt.")
  Subject subject = Subject.MOLT;

  @Option(names = "--controls", description = "Then check that every other subject is caught.")
  boolean controls;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this text.")
  boolean help;

  public static void main(String[] args) {
    System.exit(Commands.run(new Torture(), args));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Set<Topology> chosen = EnumSet.allOf(Topology.class);
    if (subject == Subject.REDIS_CACHE_MANAGER && topologies.isEmpty()) {
      topologies.add(Topology.STANDALONE);
    }
    chosen.removeIf(topology -> !topologies.isEmpty() && !topologies.contains(topology));
    if (subject == Subject.REDIS_CACHE_MANAGER && !chosen.equals(Set.of(Topology.STANDALONE))) {
      System.err.println("The subject " + subject + " is set up for the standalone topology only.");
      return 2;
    }
    if (!subject.modes().containsAll(layouts)) {
      System.err.println("The subject " + subject + " needs a --layout of " + subject.modes());
      return 2;
    }
    if (autoEvict && (subject == Subject.REDIS_CACHE_MANAGER || layouts.contains(Mode.MIXED))) {
      System.err.println("With --auto-evict every process must run Molt.");
      return 2;
    }
    Map<Mode, Report> reports = new EnumMap<>(Mode.class);
    (layouts.isEmpty() ? subject.modes() : layouts)
        .stream()
            .filter(mode -> !autoEvict || mode != Mode.MIXED)
            .forEach(mode -> reports.put(mode, new Report(mode)));
    System.out.printf("Torturing %s for %d s with --seed %d%n", subject, time.toSeconds(), seed);
    try (Fleet fleet = new Fleet(PROCESSES);
        Postgres database = Postgres.start()) {
      try {
        torture(fleet, database, List.copyOf(chosen), reports);
      } finally {
        reports.values().forEach(report -> System.out.printf("%n%s%n", report));
      }
      long violations = reports.values().stream().mapToLong(Report::violations).sum();
      if (violations > 0) {
        System.out.printf("FAILED: %d violations with --seed %d%n", violations, seed);
        return 1;
      }
      if (!reports.values().stream().allMatch(Report::isConclusive)) {
        System.out.println("The cache answered too few reads for this run to show anything.");
        return 2;
      }
      System.out.println("No violations.");
      return !controls || controlsAreCaught(fleet, database) ? 0 : 1;
    }
  }

  private void torture(
      Fleet fleet, Postgres database, List<Topology> chosen, Map<Mode, Report> reports)
      throws IOException, SQLException {
    long left = time.toMillis();
    int rounds = chosen.size() * reports.size();
    int done = 0;
    CompletableFuture<Deployment> next = CompletableFuture.supplyAsync(chosen.get(0)::start);
    for (int i = 0; i < chosen.size(); i++) {
      try (Deployment redis = next.join()) {
        if (i + 1 < chosen.size()) {
          next = CompletableFuture.supplyAsync(chosen.get(i + 1)::start);
        }
        for (Map.Entry<Mode, Report> report : reports.entrySet()) {
          Mode mode = report.getKey();
          try (Round round =
              new Round(
                  fleet,
                  database,
                  redis,
                  subject,
                  mode,
                  autoEvict,
                  seed + done,
                  VIOLATIONS_TO_SHOW)) {
            report.getValue().add(chosen.get(i).toString(), round);
            strikeUntil(left / (rounds - done), chosen.get(i), mode, round);
            left -= round.millis();
            done++;
          }
        }
      }
    }
  }

  /** A fault that has begun is seen through, and every round has at least one. */
  private void strikeUntil(long millis, Topology topology, Mode mode, Round round) {
    Queue<Fault> faults = new ArrayDeque<>();
    round.awaitHits();
    do {
      if (faults.isEmpty()) {
        faults.addAll(round.shuffledFaults());
      }
      Fault fault = faults.remove();
      System.out.printf(
          "%8.1f s  %-10s %-8s %-22s %,12d operations so far%n",
          round.millis() / 1e3, topology, mode, fault, round.ledger().count(Count.OPERATIONS));
      round.strike(fault);
      round.awaitHits();
      Scene.sleep(calm.toMillis());
      round.checkExpiry();
    } while (round.millis() < millis);
  }

  private boolean controlsAreCaught(Fleet fleet, Postgres database)
      throws IOException, SQLException {
    System.out.println();
    try (Deployment redis = Topology.STANDALONE.start()) {
      return Controls.areAllCaught(fleet, database, redis, autoEvict, seed);
    }
  }
}
