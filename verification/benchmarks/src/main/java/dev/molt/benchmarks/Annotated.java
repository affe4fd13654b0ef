package dev.molt.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** Hits through {@code @Cacheable}, and what the starter's metrics take from them. */
final class Annotated {
  private Annotated() {}

  static void hits(Arena arena) {
    List<List<Series>> groups = new ArrayList<>();
    for (Value value : List.of(Value.RECORD, Value.LIST)) {
      List<Series> group =
          arena.compare(
              List.of(
                  Contender.MOLT_CACHEABLE, Contender.SPRING_CACHEABLE, Contender.TUNED_CACHEABLE),
              value,
              Access.UNIFORM,
              64);
      groups.add(group);
      String hits = "Hits, " + value.label + ", through `@Cacheable`";
      arena.report.ratio(
          hits + ": over RedisCacheManager", group.get(0), group.get(1), Target.NONE);
      arena.report.ratio(
          hits + ": over hand-tuned RedisCacheManager", group.get(0), group.get(2), Target.NONE);
    }
    arena.report.throughput("Hits through `@Cacheable`", groups);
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
