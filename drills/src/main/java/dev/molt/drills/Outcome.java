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

  Optional<Figure> figure(String name) {
    return figures.stream().filter(figure -> figure.name().equals(name)).findFirst();
  }
}
