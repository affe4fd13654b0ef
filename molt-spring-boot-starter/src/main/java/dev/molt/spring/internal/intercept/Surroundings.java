package dev.molt.spring.internal.intercept;

import dev.molt.spring.internal.tx.Situation;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Where one run of a method takes place.
 *
 * @param subscriber gives the entries of the Reactor context, if there is one
 */
record Surroundings(
    Situation situation, Nesting nesting, Supplier<Map<Object, Object>> subscriber) {

  static Surroundings onThread(Situation situation) {
    return new Surroundings(situation, Nesting.NONE, Map::of);
  }
}
