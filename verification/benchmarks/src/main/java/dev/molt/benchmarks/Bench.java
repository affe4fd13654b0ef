package dev.molt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The program behind {@code scripts/bench}. A missed target is a result, and exits with 0. */
final class Bench {
  private Bench() {}

  public static void main(String[] args) throws IOException {
    try {
      Options options = Options.parse(args);
      if (options.help) {
        CommandLine.usage(new Options(), System.out);
      } else {
        System.exit(run(options) ? 0 : 1);
      }
    } catch (ParameterException e) {
      System.err.println(e.getMessage() + "\nSee scripts/bench --help.");
      System.exit(2);
    }
  }

  private static boolean run(Options options) throws IOException {
    try (Arena arena = new Arena(options)) {
      boolean complete = true;
      if (options.only.isEmpty()) {
        for (Section section : options.chosenSections()) {
          complete &= attempt(arena, section.toString(), () -> section.run(arena));
        }
      } else {
        complete = attempt(arena, "one load", () -> oneLoad(arena));
      }
      arena.progress("done");
      String figures = arena.report.markdown(Conditions.of(arena));
      System.out.writeBytes(figures.getBytes(UTF_8));
      System.out.flush();
      if (options.write) {
        Page.write(
            Path.of(System.getProperty("molt.docs", "docs/evidence")),
            figures,
            arena.report.charts());
      }
      return complete;
    }
  }

  private static void oneLoad(Arena arena) {
    Options options = arena.options;
    try (Servers servers = new Servers()) {
      List<Trial> trials =
          options.only.stream()
              .map(
                  contender ->
                      Trial.annotated(
                          contender,
                          options.addedLatency ? servers.withAddedLatency() : servers.onLoopback(),
                          options.value,
                          options.access,
                          options.threads))
              .toList();
      List<Series> group = arena.compare(trials, servers.all(), options.rounds);
      arena.release(trials);
      arena.report.throughput("One load", List.of(group));
    }
  }

  /** A section that fails is named in the report, and does not cost the others their figures. */
  private static boolean attempt(Arena arena, String name, Runnable section) {
    arena.progress("== " + name);
    try {
      section.run();
      return true;
    } catch (IllegalStateException | UncheckedIOException e) {
      System.err.println(e.getMessage());
      arena.report.failed(name);
      arena.workers.close();
      return false;
    }
  }
}
