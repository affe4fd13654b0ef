package dev.molt.drills;

/** What the report's time lines show. */
enum Measure {
  LATENCY("Latency, p99 (ms, log scale)"),
  ERRORS("Failed requests a second"),
  HITS("Hit ratio (%)"),
  DATABASE("Queries at once on an instance");

  private final String label;

  Measure(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }

  /** Returns the measure over a short slice of a recording, or NaN if the slice has no data. */
  double of(Recording slice) {
    return switch (this) {
      case LATENCY -> slice.percentile(99, Call::millis);
      case ERRORS -> slice.count(Call::failed) * 1000.0 / (slice.end() - slice.start());
      case HITS -> slice.hitPercent();
      case DATABASE -> slice.peakQueries();
    };
  }
}
