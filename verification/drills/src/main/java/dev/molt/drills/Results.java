package dev.molt.drills;

import dev.molt.drills.Outcome.Subject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The outcomes of a run so far. */
final class Results {
  private final List<Outcome> outcomes = new ArrayList<>();

  void add(Outcome outcome) {
    outcomes.add(outcome);
  }

  /** Returns an earlier figure, for a target that is relative to another contender. */
  Optional<Figure> figure(Contender contender, String name) {
    return outcomes.stream()
        .filter(outcome -> outcome.contender() == contender)
        .flatMap(outcome -> outcome.figure(name).stream())
        .findFirst();
  }

  List<Subject> subjects() {
    return outcomes.stream()
        .map(Outcome::subject)
        .distinct()
        .sorted(Comparator.comparingInt(Subject::number))
        .toList();
  }

  List<Outcome> of(Subject subject) {
    return outcomes.stream().filter(outcome -> outcome.subject().equals(subject)).toList();
  }

  /** Returns a subject's figures by name, each with the target of the last contender, Molt. */
  Map<String, String> targets(Subject subject) {
    Map<String, String> targets = new LinkedHashMap<>();
    of(subject).stream()
        .flatMap(outcome -> outcome.figures().stream())
        .forEach(figure -> targets.put(figure.name(), figure.target()));
    return targets;
  }

  /** Returns how many drills Molt failed. A peer's failures are findings, not errors. */
  long moltFailures() {
    return outcomes.stream().filter(it -> it.contender().isMolt() && !it.passes()).count();
  }
}
