package dev.molt.drills;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The command line of {@code scripts/drill}. */
record DrillOptions(List<Drill> drills, Set<Contender> contenders, Path report) {
  static final String USAGE =
      """
      Usage: scripts/drill [NUMBER...] [--on NAME,...] [--report FILE]

        NUMBER    the drills to run (default: all)
                    1 Redis refused, frozen, black-holed or slow   5 eviction by maxmemory
                    2 fallback speed (runs with 1)                 6 unknown serialization version
                    3 database load in the outage                  7 hot keys expire together
                    4 Redis returns empty, and warm-up
        --on      what to run them on (default: spring,molt)
                    spring    RedisCacheManager on its defaults
                    hardened  RedisCacheManager with a 100 ms timeout and errors ignored
                    molt      Molt on its defaults
        --report  where the HTML report goes (default: target/drill.html)

      Exits with 1 if Molt fails a drill, and with 2 if the drills could not run.
      """;

  static DrillOptions parse(List<String> arguments) {
    Set<Integer> numbers = new HashSet<>();
    Set<Contender> contenders = EnumSet.of(Contender.SPRING, Contender.MOLT);
    Path report = Path.of("target", "drill.html");
    Deque<String> words = new ArrayDeque<>();
    for (String argument : arguments) {
      words.addAll(List.of(argument.split("=", argument.startsWith("--") ? 2 : 1)));
    }
    while (!words.isEmpty()) {
      String word = words.pop();
      switch (word) {
        case "--on" -> {
          contenders.clear();
          items(value(word, words)).stream().map(DrillOptions::contender).forEach(contenders::add);
        }
        case "--report" -> report = Path.of(value(word, words));
        default -> items(word).stream().map(DrillOptions::number).forEach(numbers::add);
      }
    }
    if (contenders.isEmpty()) {
      throw new IllegalArgumentException("--on needs a value.");
    } else if (contenders.contains(Contender.MOLT)) {
      contenders.add(Contender.WARMING);
    }
    if (Files.isDirectory(report)) {
      throw new IllegalArgumentException("--report needs a file, but " + report + " is a folder.");
    }
    List<Drill> drills =
        Drill.all().stream()
            .filter(drill -> numbers.isEmpty() || !Collections.disjoint(drill.numbers(), numbers))
            .toList();
    return new DrillOptions(drills, contenders, report);
  }

  private static String value(String option, Deque<String> words) {
    if (words.isEmpty()) {
      throw new IllegalArgumentException(option + " needs a value.");
    }
    return words.pop();
  }

  private static List<String> items(String list) {
    return Arrays.stream(list.split("[,\\s]+")).filter(item -> !item.isEmpty()).toList();
  }

  private static int number(String word) {
    if (!word.matches("[1-7]")) {
      throw new IllegalArgumentException(
          "'" + word + "' is neither a drill (1 to 7) nor an option.");
    }
    return Integer.parseInt(word);
  }

  private static Contender contender(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "spring" -> Contender.SPRING;
      case "hardened" -> Contender.HARDENED;
      case "molt" -> Contender.MOLT;
      default ->
          throw new IllegalArgumentException(
              "--on takes spring, hardened or molt, not '" + name + "'.");
    };
  }
}
