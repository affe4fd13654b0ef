package dev.molt.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/** The clears of each contender along one axis, a point for each size. */
record ClearCurve(String axis, List<Integer> sizes, Map<Contender, List<Point>> points) {

  /** The time of each clear, and the longest wait of another client during it, in milliseconds. */
  record Point(List<Double> times, List<Double> stalls) {
    Spread time() {
      return Spread.of(array(times));
    }

    Spread stall() {
      return Spread.of(array(stalls));
    }

    Spread timeOver(Point other) {
      return Spread.ofRatios(array(times), array(other.times));
    }

    private static double[] array(List<Double> values) {
      return values.stream().mapToDouble(Double::doubleValue).toArray();
    }
  }

  static String name(Contender contender) {
    return switch (contender) {
      case SPRING -> "KEYS";
      case SCAN -> "SCAN";
      case MOLT -> "Molt, compact";
      default -> contender.label;
    };
  }

  Point at(Contender contender, int size) {
    return requireNonNull(points.get(contender)).get(sizes.indexOf(size));
  }

  String table() {
    Table table = new Table(axis, "Clear by", "Time, ms", "Longest stall of another client, ms");
    for (int size : sizes) {
      String label = Text.count(size);
      for (Contender contender : points.keySet()) {
        Point point = at(contender, size);
        table.row(label, name(contender), point.time().text(), point.stall().text());
        label = "";
      }
    }
    return table.toString();
  }
}
