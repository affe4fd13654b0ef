package dev.molt.drills;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Which product a client asks for next. */
interface Popularity {
  long pick(Random random);

  /** Products 1 to {@code count}, all alike. */
  static Popularity even(int count) {
    return random -> 1 + random.nextInt(count);
  }

  /** Products 1 to {@code count}, where product n is asked for 1/n as often as the first. */
  static Popularity zipf(int count) {
    double[] sums = IntStream.rangeClosed(1, count).mapToDouble(n -> 1.0 / n).toArray();
    Arrays.parallelPrefix(sums, Double::sum);
    return random -> {
      int found = Arrays.binarySearch(sums, random.nextDouble(sums[count - 1]));
      return found < 0 ? -found : found + 1;
    };
  }
}
