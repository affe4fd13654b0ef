package dev.molt.drills;

import dev.molt.testkit.Zipf;
import java.util.Random;

/** Which product a client asks for next. */
interface Popularity {
  long pick(Random random);

  /** Products 1 to {@code count}, all alike. */
  static Popularity even(int count) {
    return random -> 1 + random.nextInt(count);
  }

  /** Products 1 to {@code count}, where product n is asked for 1/n as often as the first. */
  static Popularity zipf(int count) {
    Zipf zipf = new Zipf(count, 1);
    return random -> 1L + zipf.next(random);
  }
}
