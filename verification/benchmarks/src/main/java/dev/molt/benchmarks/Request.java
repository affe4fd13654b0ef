package dev.molt.benchmarks;

/** What a worker is asked to do, as one line of JSON. */
record Request(Task task, Trial trial, double seconds) {
  enum Task {
    FILL,
    WARM_UP,
    RUN,
    CLEAR,
    FILL_TENANTS,
    STALE_READS,
    EVICT_HELD,
    EVICT_UNHELD,
    DECODE,
    CLOSE
  }
}
