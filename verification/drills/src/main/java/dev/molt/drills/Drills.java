package dev.molt.drills;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * The program behind {@code scripts/drill}.
 *
 * <pre>{@code
 * scripts/drill 3 7 --report outage.html
 * }</pre>
 */
public final class Drills {
  private Drills() {}

  public static void main(String[] args) {
    Console.run(
        console -> {
          DrillOptions options;
          try {
            options = DrillOptions.parse(args);
          } catch (ParameterException e) {
            System.err.println(e.getMessage() + "\nSee scripts/drill --help.");
            return 2;
          }
          if (options.help) {
            CommandLine.usage(options, System.out);
            return 0;
          }
          return run(options, console);
        });
  }

  private static int run(DrillOptions options, Console console) throws Exception {
    Path report = options.report.toAbsolutePath();
    Files.createDirectories(requireNonNull(report.getParent()));
    Results results = new Results();
    String redis = "";
    for (Contender contender : options.contenders()) {
      List<Drill> drills = options.drills().stream().filter(it -> it.appliesTo(contender)).toList();
      if (drills.isEmpty()) {
        continue;
      }
      console.progress(
          "Starting Redis, " + Database.engine() + " and two shops on " + contender.label());
      try (Stage stage = Stage.start(contender, Pace.FULL, Database.start())) {
        redis = ", Redis " + stage.redis().info("server").get("redis_version");
        for (Drill drill : drills) {
          for (Outcome outcome : drill.run(stage, results)) {
            results.add(outcome);
            String verdict = outcome.verdict().equals("-") ? "measured" : outcome.verdict();
            console.progress("  " + outcome.subject().heading() + ": " + verdict);
          }
        }
      }
    }
    List<Contender> stock =
        Stream.of(Contender.SPRING, Contender.MOLT).filter(options.on::contains).toList();
    if (!options.stockDrills().isEmpty() && !stock.isEmpty()) {
      console.progress("Starting the stock application");
      StockDrills.run(stock, options.stockDrills(), Pace.FULL).forEach(results::add);
    }
    String setting = Console.machine() + redis;
    Files.writeString(report, HtmlReport.render(results, setting));
    System.out.print(TextReport.render(results));
    System.out.println("\nMeasured on " + setting + ".\nCharts: " + report.toUri());
    if (options.contenders().contains(Contender.MOLT)) {
      long failures = results.moltFailures();
      System.out.println(failures == 0 ? "Molt passed." : "Molt FAILED " + failures + " drill(s).");
    }
    return results.moltFailures() == 0 ? 0 : 1;
  }
}
