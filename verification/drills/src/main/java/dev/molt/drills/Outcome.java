package dev.molt.drills;

import java.util.List;
import java.util.Optional;

/** What one drill measured on one contender. */
record Outcome(Subject subject, Contender contender, List<Figure> figures, Recording recording) {

  /** A drill's number, its title, and its method in a sentence or two. */
  record Subject(int number, String title, String method) {
    String heading() {
      return number + ". " + title;
    }
  }

  boolean passes() {
    return figures.stream().allMatch(Figure::passes);
  }

  /** Returns "pass" or "FAIL", or a dash if the outcome only serves as a baseline. */
  String verdict() {
    if (figures.stream().allMatch(figure -> figure.target().isEmpty())) {
      return "-";
    }
    return passes() ? "pass" : "FAIL";
  }

  /** Returns a warning if the machine was too busy to send the traffic on schedule. */
  Optional<String> doubt() {
    long gap = recording.longestGapMillis();
    // The stock application's clients wait for each answer.
    return gap < 250 || StockDrills.NUMBERS.contains(subject.number())
        ? Optional.empty()
        : Optional.of(
            "%s: the clients themselves stalled for %d ms, so the machine was too busy for a fair run."
                .formatted(contender.label(), gap));
  }

  Optional<Figure> figure(String name) {
    return figures.stream().filter(figure -> figure.name().equals(name)).findFirst();
  }
}
