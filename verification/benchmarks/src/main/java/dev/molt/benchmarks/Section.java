package dev.molt.benchmarks;

import java.util.Locale;

/** The parts of a run, in the order in which they are run and reported. */
enum Section {
  NEAR,
  MILLION,
  EVICTS,
  DEPENDENCIES,
  AUTO_EVICT,
  HITS,
  CACHEABLE,
  ALLOCATION,
  MISSES,
  SHOP,
  LATENCY,
  CLUSTER,
  METRICS,
  BULK,
  FLAT,
  MEMORY,
  CLEAR,
  JMH,
  IN_PLACE;

  void run(Arena arena) {
    switch (this) {
      case NEAR -> Near.zipf(arena);
      case MILLION -> Near.million(arena);
      case EVICTS -> Evicts.run(arena);
      case DEPENDENCIES -> Dependents.run(arena);
      case AUTO_EVICT -> Watched.run(arena);
      case HITS -> Hits.onLoopback(arena);
      case CACHEABLE -> Annotated.hits(arena);
      case ALLOCATION -> Allocation.run(arena);
      case MISSES -> Annotated.misses(arena);
      case SHOP -> Shop.run(arena);
      case LATENCY -> Hits.withAddedLatency(arena);
      case CLUSTER -> Hits.onCluster(arena);
      case METRICS -> Annotated.metrics(arena);
      case BULK -> Reads.bulk(arena);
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
