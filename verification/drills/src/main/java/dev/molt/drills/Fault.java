package dev.molt.drills;

import java.time.Duration;

/** The ways in which Redis goes missing while it keeps its data. */
enum Fault {
  REFUSED("refused"),
  FROZEN("frozen"),
  BLACK_HOLE("black-holed"),
  SLOW("200 ms slow");

  private final String label;

  Fault(String label) {
    this.label = label;
  }

  /** Holds the fault for a phase of the traffic, and ends it. */
  Recording.Period strike(Stage stage, Traffic traffic, int seconds) throws InterruptedException {
    switch (this) {
      case REFUSED -> stage.network().refuse();
      case FROZEN -> stage.redis().freeze();
      case BLACK_HOLE -> stage.network().blackHole();
      case SLOW -> stage.network().delay(Duration.ofMillis(200));
    }
    try {
      return traffic.during(label, () -> stage.pace().pass(seconds));
    } finally {
      stage.network().heal();
      stage.redis().thaw();
    }
  }

  String label() {
    return label;
  }
}
