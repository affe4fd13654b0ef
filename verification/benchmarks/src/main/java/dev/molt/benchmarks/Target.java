package dev.molt.benchmarks;

/** A bound on a ratio, or none for a row that only informs. */
record Target(double atLeast, double atMost) {
  static final Target NONE = new Target(0, Double.POSITIVE_INFINITY);

  static Target atLeast(double bound) {
    return new Target(bound, Double.POSITIVE_INFINITY);
  }

  static Target atMost(double bound) {
    return new Target(0, bound);
  }

  String text() {
    if (equals(NONE)) {
      return "";
    }
    return atLeast > 0 ? "≥ " + Text.number(atLeast) : "≤ " + Text.number(atMost);
  }

  /** Judges the median. */
  String verdict(Spread ratio, boolean valid) {
    if (!valid) {
      return "**invalid**";
    } else if (equals(NONE)) {
      return "";
    }
    return ratio.median() >= atLeast && ratio.median() <= atMost ? "met" : "**missed**";
  }
}
