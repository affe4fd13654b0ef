package dev.molt.drills;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code scripts/drill}. */
@Command(
    name = "scripts/drill",
    sortOptions = false,
    footer = "%nExits with 1 if Molt fails a drill, and with 2 if the drills could not run.")
final class DrillOptions {
  private static final String LIST = "[,\\s]+";

  @Parameters(
      paramLabel = "NUMBER",
      split = LIST,
      splitSynopsisLabel = ",",
      description = {
        "The drills to run. Default: all.",
        "1 Redis refused, frozen, black-holed or slow",
        "2 fallback speed (runs with 1)",
        "3 database load in the outage",
        "4 Redis returns empty, and warm-up",
        "5 eviction by maxmemory",
        "6 unknown serialization version",
        "7 hot keys expire together",
        "8 no harm to a stock application",
        "9 a database that slows under load"
      })
  List<Integer> numbers = new ArrayList<>();

  @Option(
      names = "--on",
      paramLabel = "NAME",
      split = LIST,
      splitSynopsisLabel = ",",
      description = {
        "What to run them on. Default: spring,molt.",
        "spring: RedisCacheManager on its defaults",
        "hardened: the same with a 100 ms timeout and errors ignored",
        "molt: Molt on its defaults"
      })
  List<Contender> on = List.of(Contender.SPRING, Contender.MOLT);

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "The HTML report. Default: target/drill.html.")
  Path report = Path.of("target", "drill.html");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this text.")
  boolean help;

  static DrillOptions parse(String... arguments) {
    DrillOptions options = new DrillOptions();
    CommandLine line = new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true);
    line.parseArgs(arguments);
    if (options.numbers.stream().anyMatch(number -> number < 1 || number > 9)) {
      throw new ParameterException(line, "The drills are 1 to 9.");
    }
    if (options.on.isEmpty()) {
      throw new ParameterException(line, "--on needs a value.");
    }
    if (Files.isDirectory(options.report)) {
      throw new ParameterException(
          line, "--report needs a file, but " + options.report + " is a folder.");
    }
    return options;
  }

  List<Drill> drills() {
    return Drill.all().stream()
        .filter(drill -> numbers.isEmpty() || !Collections.disjoint(drill.numbers(), numbers))
        .toList();
  }

  List<Integer> stockDrills() {
    return StockDrills.NUMBERS.stream()
        .filter(number -> numbers.isEmpty() || numbers.contains(number))
        .toList();
  }

  Set<Contender> contenders() {
    Set<Contender> contenders = EnumSet.copyOf(on);
    if (contenders.contains(Contender.MOLT)) {
      contenders.addAll(List.of(Contender.COMPACT, Contender.WARMING));
    }
    return contenders;
  }
}
