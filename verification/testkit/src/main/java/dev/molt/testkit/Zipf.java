package dev.molt.testkit;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * Draws ranks from 0, with a probability proportional to 1 / (rank + 1) ^ exponent.
 *
 * <pre>{@code
 * int key = new Zipf(10_000, 0.99).next(random);
 * }</pre>
 */
public final class Zipf {
  private final double[] cumulative;

  public Zipf(int ranks, double exponent) {
    cumulative = new double[ranks];
    Arrays.setAll(cumulative, rank -> Math.pow(rank + 1, -exponent));
    Arrays.parallelPrefix(cumulative, Double::sum);
  }

  public int next(RandomGenerator random) {
    int found =
        Arrays.binarySearch(cumulative, random.nextDouble(cumulative[cumulative.length - 1]));
    return found >= 0 ? found : -found - 1;
  }
}
