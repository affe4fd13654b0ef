package dev.molt.benchmarks;

import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Hits against every peer: on loopback, with a longer round trip, and on Cluster. */
final class Hits {

  private Hits() {}

  static void onLoopback(Arena arena) {
    Report report = arena.report;
    List<List<Series>> groups = new ArrayList<>();
    arena.allowWarmUp(Contender.COMPARED.size());
    for (Value value : List.of(Value.RECORD, Value.LIST)) {
      boolean record = value == Value.RECORD;
      // The order gives the JIT compiler a free core while it has most to do.
      List<Series> one = arena.compare(Contender.COMPARED, value, Access.UNIFORM, 1);
      // The record's ratios over the stock peers are taken through @Cacheable.
      List<Contender> contenders =
          record ? List.of(Contender.MOLT, Contender.SPRING, Contender.TUNED) : Contender.COMPARED;
      List<Series> many = arena.compare(contenders, value, Access.UNIFORM, 64);
      groups.addAll(List.of(one, many));

      String hits = "Hits, " + value.label;
      Series molt = many.get(0);
      Series spring = find(many, Contender.SPRING);
      report.ratio(
          hits + ", 1 thread: over RedisCacheManager",
          one.get(0),
          find(one, Contender.SPRING),
          Target.atLeast(record ? 1.5 : 3));
      if (!record) {
        report.ratio(hits + ": over RedisCacheManager", molt, spring, Target.atLeast(4.5));
        Series stock = fastestStock(many);
        report.ratio(
            hits + ": over the fastest stock peer (" + stock.contender().label + ")",
            molt,
            stock,
            Target.atLeast(1.5));
      }
      report.ratio(
          hits + ": over hand-tuned RedisCacheManager",
          molt,
          find(many, Contender.TUNED),
          Target.atLeast(record ? 1.2 : 1));
      report.ratio(
          "p99 of a hit, " + value.label + ": share of RedisCacheManager's",
          Spread.ofRatios(molt.each(Sample::p99Micros), spring.each(Sample::p99Micros)),
          Target.atMost(1.0 / 3),
          molt.valid() && spring.valid());
    }
    report.throughput("Hits on loopback", groups);
  }

  static void withAddedLatency(Arena arena) {
    try (FaultyProxy proxy = FaultyProxy.to(arena.redis.port())) {
      proxy.delay(Servers.ADDED);
      elsewhere(arena, "0.5 ms added", proxy.url(), List.of(arena.redis));
      arena.report.paragraph(
          "A `PING` took %s µs through the proxy and %s µs without it (medians)."
              .formatted(
                  Text.number(Pinger.roundTripMicros(proxy.port())),
                  Text.number(Pinger.roundTripMicros(arena.redis.port()))));
    }
  }

  static void onCluster(Arena arena) {
    try (ClusterSet cluster = ClusterSet.start(0)) {
      elsewhere(arena, "Cluster", cluster.url(), cluster.nodes());
    }
  }

  private static void elsewhere(Arena arena, String where, String url, List<RedisServer> servers) {
    List<List<Series>> groups = new ArrayList<>();
    for (Value value : List.of(Value.RECORD, Value.LIST)) {
      List<Contender> contenders =
          value == Value.RECORD
              ? Contender.COMPARED
              : List.of(Contender.MOLT, Contender.SPRING, Contender.TUNED);
      List<Trial> trials = Arena.trials(contenders, url, value, Access.UNIFORM, 64);
      List<Series> group = arena.compare(trials, servers, arena.options.rounds);
      arena.release(trials);
      groups.add(group);
      String hits = "Hits, " + value.label + ", " + where;
      arena.report.ratio(
          hits + ": over RedisCacheManager",
          group.get(0),
          find(group, Contender.SPRING),
          Target.NONE);
      arena.report.ratio(
          hits + ": over hand-tuned RedisCacheManager",
          group.get(0),
          find(group, Contender.TUNED),
          Target.NONE);
    }
    arena.report.throughput("Hits, " + where, groups);
  }

  /** Molt comes first in the group. */
  static Series fastestStock(List<Series> group) {
    return group.stream()
        .skip(1)
        .filter(
            series ->
                series.contender() != Contender.TUNED
                    && series.contender() != Contender.TUNED_CACHEABLE)
        .max(Comparator.comparingDouble(series -> series.spread(Sample::perSecond).median()))
        .orElseThrow();
  }

  private static Series find(List<Series> group, Contender contender) {
    return group.stream()
        .filter(series -> series.contender() == contender)
        .findFirst()
        .orElseThrow();
  }
}
