package dev.molt.benchmarks;

import java.util.List;

/** Hits, puts and misses through annotations with no near cache, and the cost of metrics. */
final class Annotated {
  private static final int THREADS = 64;

  private Annotated() {}

  static void hits(Arena arena) {
    List<Contender> contenders =
        List.of(
            Contender.MOLT_CACHEABLE,
            Contender.SPRING_CACHEABLE,
            Contender.JACKSON_CACHEABLE,
            Contender.TUNED_CACHEABLE,
            Contender.REDISSON_CACHEABLE,
            Contender.JETCACHE_CACHED);
    arena.allowWarmUp(contenders.size());
    List<Series> hits = arena.compare(contenders, Value.RECORD, Access.UNIFORM, THREADS);
    arena.allowWarmUp(2);
    List<Series> mix =
        arena.compare(
            List.of(Contender.MOLT_CACHEABLE, Contender.TUNED_CACHEABLE),
            Value.RECORD,
            Access.MIX,
            THREADS);

    Results headline = arena.report.headline;
    headline.ratio(
        "Compact, near cache off, 64 threads: over RedisCacheManager",
        hits.get(0),
        hits.get(1),
        Target.atLeast(3.5));
    Series stock = Hits.fastestStock(hits);
    headline.ratio(
        "The same over the fastest stock peer (" + stock.contender().label + ")",
        hits.get(0),
        stock,
        Target.atLeast(2));
    headline.ratio(
        "The same with 5% puts: over hand-tuned RedisCacheManager",
        mix.get(0), mix.get(1), Target.atLeast(1));
    arena.report.throughput("Hits through `@Cacheable`", List.of(hits, mix));
  }

  static void misses(Arena arena) {
    try (Servers servers = new Servers()) {
      List<Trial> trials =
          Contender.ONE_APPLICATION.stream()
              .map(
                  each ->
                      Trial.annotated(
                          each, servers.onLoopback(), Value.RECORD, Access.MISS, THREADS))
              .toList();
      arena.allowWarmUp(trials.size());
      List<Series> group = arena.compare(trials, servers.all(), arena.options.rounds);
      arena.release(trials);
      Results headline = arena.report.headline;
      Target target = Target.atLeast(0.8);
      headline.ratio(
          "Misses, in place, near cache off: against RedisCacheManager's get and put",
          group.get(0),
          group.get(1),
          target);
      headline.ratio("The same, compact", group.get(2), group.get(1), target);
      arena.report.throughput("Misses", List.of(group));
    }
  }

  static void metrics(Arena arena) {
    List<Trial> trials =
        Arena.trials(
            List.of(Contender.MOLT_CACHEABLE, Contender.MOLT_METRICS, Contender.MOLT_OBSERVED),
            arena.redis.url(),
            Value.RECORD,
            Access.UNIFORM,
            64);
    // A difference of 5% needs more rounds than a factor of two does.
    List<Series> group = arena.compare(trials, List.of(arena.redis), 2 * arena.options.rounds + 1);
    arena.report.ratio(
        "Hits with metrics: share of those without",
        group.get(1),
        group.get(0),
        Target.atLeast(0.95));
    arena.report.ratio(
        "The same inside an observation, as in a web request",
        group.get(2),
        group.get(0),
        Target.atLeast(0.95));
    arena.report.throughput("The cost of metrics", List.of(group));
  }
}
