package dev.molt.benchmarks;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The median and the range of one figure over the rounds. */
record Spread(double median, double min, double max) {

  static Spread of(double... values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    int last = sorted.length - 1;
    return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
  }

  /** Divides within each round, so that a slow moment of the machine touches both sides. */
  static Spread ofRatios(double[] over, double[] under) {
    return of(
        IntStream.range(0, over.length).mapToDouble(round -> over[round] / under[round]).toArray());
  }

  String range() {
    return min == max ? "" : Text.number(min) + " to " + Text.number(max);
  }

  String text() {
    return Text.number(median) + (min == max ? "" : " (" + range() + ")");
  }
}
