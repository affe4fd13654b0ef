package dev.molt.benchmarks;

import java.util.Locale;

/** The parts of a run, in the order in which they are run and reported. */
enum Section {
  HITS,
  LATENCY,
  CLUSTER,
  CACHEABLE,
  METRICS,
  BULK,
  NEAR,
  MISSES,
  FLAT,
  MEMORY,
  CLEAR,
  JMH,
  IN_PLACE;

  void run(Arena arena) {
    switch (this) {
      case HITS -> Hits.onLoopback(arena);
      case LATENCY -> Hits.withAddedLatency(arena);
      case CLUSTER -> Hits.onCluster(arena);
      case CACHEABLE -> Annotated.hits(arena);
      case METRICS -> Annotated.metrics(arena);
      case BULK -> Reads.bulk(arena);
      case NEAR -> Reads.near(arena);
      case MISSES -> Reads.misses(arena);
      case FLAT -> Reads.flat(arena);
      case MEMORY -> Memory.run(arena);
      case CLEAR -> Clears.run(arena);
      case JMH -> Jmh.run(arena);
      case IN_PLACE -> InPlace.run(arena);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
