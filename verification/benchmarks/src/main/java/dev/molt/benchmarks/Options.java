package dev.molt.benchmarks;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code scripts/bench}. */
@Command(
    name = "scripts/bench",
    sortOptions = false,
    showDefaultValues = true,
    description =
        "Measures Molt beside other Redis caches, on servers that it starts, and prints Markdown.")
final class Options {
  @Parameters(
      paramLabel = "SECTION",
      split = ",",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  List<Section> sections = new ArrayList<>();

  @Option(names = "--rounds", description = "Turns of each contender on each load.")
  int rounds = 5;

  @Option(names = "--seconds", description = "Length of a turn.")
  double seconds = 0.3;

  @Option(
      names = "--warm-up",
      paramLabel = "<seconds>",
      description = "Longest warm-up of a contender on a load. A long run averages less.")
  double warmUp = 8;

  @Option(
      names = "--jvm-arg",
      paramLabel = "<argument>",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Goes to every measured JVM. Repeat it for more.")
  List<String> jvmArguments = new ArrayList<>();

  @Option(
      names = "--write",
      description =
          "Also rewrite the figures and the charts of docs/evidence/performance.md. Needs all sections.")
  boolean write;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "<contender>",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "In place of sections, run one load on any of ${COMPLETION-CANDIDATES}.")
  List<Contender> only = new ArrayList<>();

  @Option(names = "--value", description = "With --only: ${COMPLETION-CANDIDATES}.")
  Value value = Value.RECORD;

  @Option(names = "--access", description = "With --only: ${COMPLETION-CANDIDATES}.")
  Access access = Access.UNIFORM;

  @Option(names = "--threads", description = "With --only: the calling threads.")
  int threads = 64;

  @Option(names = "--added-latency", description = "With --only: add 0.5 ms to Redis's replies.")
  boolean addedLatency;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this text.")
  boolean help;

  static Options parse(String... arguments) {
    Options options = new Options();
    CommandLine line = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
    var given = line.parseArgs(arguments);
    require(line, options.rounds >= 1 && options.rounds <= 1000, "--rounds must be 1 to 1000.");
    require(
        line, options.seconds >= 0.01 && options.seconds <= 600, "--seconds must be 0.01 to 600.");
    require(line, options.warmUp >= 0 && options.warmUp <= 600, "--warm-up must be 0 to 600.");
    require(line, options.threads >= 1 && options.threads <= 1000, "--threads must be 1 to 1000.");
    require(
        line,
        options.only.isEmpty() || options.sections.isEmpty(),
        "Give sections or --only, not both.");
    require(
        line,
        !options.write || (options.only.isEmpty() && options.sections.isEmpty()),
        "--write needs a whole run: give no sections and no --only.");
    for (String name : List.of("--value", "--access", "--threads", "--added-latency")) {
      require(
          line, !options.only.isEmpty() || !given.hasMatchedOption(name), name + " needs --only.");
    }
    return options;
  }

  Set<Section> chosenSections() {
    return sections.isEmpty() ? EnumSet.allOf(Section.class) : EnumSet.copyOf(sections);
  }

  private static void require(CommandLine line, boolean holds, String problem) {
    if (!holds) {
      throw new ParameterException(line, problem);
    }
  }
}
