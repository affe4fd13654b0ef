package dev.molt.torture;

import dev.molt.torture.app.Mode;
import dev.molt.torture.faults.Fault;
import dev.molt.torture.ledger.Count;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The figures of one mode, with a column for each round. */
final class Report {
  private static final String LABEL = "%-74s";

  private final Mode mode;
  private final Map<String, Round> rounds = new LinkedHashMap<>();

  Report(Mode mode) {
    this.mode = mode;
  }

  void add(String name, Round round) {
    rounds.put(name, round);
  }

  long violations() {
    return Arrays.stream(Count.values()).filter(Count::isViolation).mapToLong(this::total).sum();
  }

  boolean isConclusive() {
    return rounds.values().stream().allMatch(Round::isConclusive)
        && (total(Count.NEAR_HITS) > 0 || rounds.values().stream().noneMatch(Round::needsNearHits));
  }

  private long total(Count count) {
    return rounds.values().stream().mapToLong(round -> round.ledger().count(count)).sum();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(LABEL.formatted(mode));
    rounds.keySet().forEach(name -> text.append("%12s".formatted(name)));
    text.append("%12s%n".formatted("all"));
    line(text, "faults", round -> round.struck().size());
    for (Fault fault : Fault.values()) {
      line(text, "  " + fault, round -> Collections.frequency(round.struck(), fault));
    }
    for (Count count : Count.values()) {
      if (mode == Mode.MIXED || !count.needsPlainProcess()) {
        line(text, count.label(), round -> round.ledger().count(count));
      }
    }
    return text.toString();
  }

  private void line(StringBuilder text, String label, ToLongFunction<Round> figure) {
    text.append(LABEL.formatted(label));
    rounds.values().forEach(round -> text.append(cell(figure.applyAsLong(round))));
    text.append(cell(rounds.values().stream().mapToLong(figure).sum())).append('\n');
  }

  private static String cell(long figure) {
    return String.format(Locale.ROOT, "%,12d", figure);
  }
}
