package dev.molt.drills;

import static java.util.Objects.requireNonNull;

import dev.molt.drills.Outcome.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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
          if (List.of(args).contains("--help") || List.of(args).contains("-h")) {
            System.out.print(DrillOptions.USAGE);
            return 0;
          }
          DrillOptions options;
          try {
            options = DrillOptions.parse(List.of(args));
          } catch (IllegalArgumentException e) {
            System.err.print(e.getMessage() + "\n\n" + DrillOptions.USAGE);
            return 2;
          }
          return run(options, console);
        });
  }

  private static int run(DrillOptions options, Console console) throws Exception {
    Path report = options.report().toAbsolutePath();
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
        redis = "Redis " + stage.redis().info("server").get("redis_version");
        for (Drill drill : drills) {
          for (Outcome outcome : drill.run(stage, results)) {
            results.add(outcome);
            String verdict = outcome.verdict().equals("-") ? "measured" : outcome.verdict();
            console.progress("  " + outcome.subject().heading() + ": " + verdict);
          }
        }
      }
    }
    String setting = Console.machine() + ", " + redis;
    Files.writeString(report, HtmlReport.render(results, setting));
    for (Subject subject : results.subjects()) {
      System.out.print("\n" + subject.heading() + "\n\n" + table(results, subject));
      results.of(subject).forEach(outcome -> outcome.doubt().ifPresent(System.out::println));
    }
    System.out.println("\nMeasured on " + setting + ".\nCharts: " + report.toUri());
    if (options.contenders().contains(Contender.MOLT)) {
      long failures = results.moltFailures();
      System.out.println(failures == 0 ? "Molt passed." : "Molt FAILED " + failures + " drill(s).");
    }
    return results.moltFailures() == 0 ? 0 : 1;
  }

  private static TextTable table(Results results, Subject subject) {
    List<Outcome> outcomes = results.of(subject);
    TextTable table = new TextTable();
    table.add(row("", "Target", outcomes.stream().map(it -> it.contender().label()).toList()));
    results
        .targets(subject)
        .forEach(
            (name, target) ->
                table.add(row(name, target, outcomes.stream().map(it -> cell(it, name)).toList())));
    table.add(row("Result", "", outcomes.stream().map(Outcome::verdict).toList()));
    return table;
  }

  private static String cell(Outcome outcome, String name) {
    return outcome.figure(name).map(it -> (it.passes() ? "" : "(!) ") + it.text()).orElse("");
  }

  private static List<String> row(String name, String target, List<String> cells) {
    List<String> row = new ArrayList<>(List.of(name, target));
    row.addAll(cells);
    return row;
  }
}
