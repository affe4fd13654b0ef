package dev.molt.benchmarks;

/** One turn of one trial. An operation is one key; the percentiles are of whole calls. */
record Sample(
    long operations,
    double seconds,
    double p50Micros,
    double p99Micros,
    double cpuSeconds,
    double jitSeconds,
    long allocatedBytes,
    long evicts,
    long staleReads,
    Counts counts) {

  double perSecond() {
    return operations / seconds;
  }
}
