package dev.molt.benchmarks;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Draws ranks with a probability proportional to 1 / (rank + 1) ^ 0.99. */
final class Zipf {
  private static final double EXPONENT = 0.99;

  private final double[] cumulative;

  Zipf(int ranks) {
    cumulative = new double[ranks];
    Arrays.setAll(cumulative, rank -> Math.pow(rank + 1, -EXPONENT));
    Arrays.parallelPrefix(cumulative, Double::sum);
  }

  int next(SplittableRandom random) {
    int found =
        Arrays.binarySearch(cumulative, random.nextDouble(cumulative[cumulative.length - 1]));
    return found >= 0 ? found : -found - 1;
  }
}
