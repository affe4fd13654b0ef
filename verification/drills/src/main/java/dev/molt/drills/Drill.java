package dev.molt.drills;

import java.util.List;

/** Breaks something under steady traffic, and measures what the shop's clients and database see. */
interface Drill {
  /** Returns the numbers under which this drill reports. */
  List<Integer> numbers();

  /** Leaves the stage healthy. {@code earlier} holds the contenders that have run already. */
  List<Outcome> run(Stage stage, Results earlier) throws InterruptedException;

  default boolean appliesTo(Contender contender) {
    return contender != Contender.COMPACT && contender != Contender.WARMING;
  }

  static List<Drill> all() {
    return List.of(
        new OutageDrill(),
        new DatabaseLoadDrill(),
        new EmptyRestartDrill(),
        new WarmUpDrill(),
        new EvictionDrill(),
        new UnknownVersionDrill(),
        new ExpiryDrill());
  }
}
