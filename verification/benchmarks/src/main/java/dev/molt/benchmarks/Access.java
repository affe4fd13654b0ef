package dev.molt.benchmarks;

/** What the threads of a trial do. */
enum Access {
  UNIFORM("uniform keys"),
  ZIPF("Zipf keys"),
  CHANGING("Zipf keys, " + Changes.PER_SECOND + " evicts a second"),
  MIX("5% puts"),
  MISS("misses"),
  PUT("puts"),
  BULK("100 keys a call"),
  ASYNC("100 async reads at a time");

  final String label;

  Access(String label) {
    this.label = label;
  }

  int keysPerCall() {
    return this == BULK || this == ASYNC ? 100 : 1;
  }
}
