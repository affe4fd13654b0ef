package dev.molt.benchmarks;

import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;

/** Hits in Redis in bulk, async, and among many keys. */
final class Reads {
  private static final int PIPELINES = 4;

  private Reads() {}

  static void bulk(Arena arena) {
    String url = arena.redis.url();
    List<List<Series>> groups = new ArrayList<>();
    for (Value value : List.of(Value.RECORD, Value.LIST)) {
      List<Series> group =
          arena.compare(
              List.of(
                  Trial.of(Contender.RAW, url, value, Access.BULK, PIPELINES),
                  Trial.of(Contender.MOLT, url, value, Access.BULK, PIPELINES),
                  Trial.of(Contender.MOLT, url, value, Access.ASYNC, PIPELINES)),
              List.of(arena.redis),
              arena.options.rounds);
      groups.add(group);
      arena.report.ratio(
          "Bulk hits, " + value.label + ": share of the raw pipeline",
          group.get(1),
          group.get(0),
          Target.atLeast(0.5));
      arena.report.ratio(
          "Async hits, " + value.label + ": share of the raw pipeline",
          group.get(2),
          group.get(0),
          Target.atLeast(0.5));
    }
    List<Series> single =
        arena.compare(List.of(Contender.MOLT, Contender.SPRING), Value.RECORD, Access.BULK, 1);
    groups.add(single);
    arena.report.ratio(
        "`getAll` of 100 records, 1 thread: over 100 gets on RedisCacheManager",
        single.get(0),
        single.get(1),
        Target.atLeast(10));
    arena.report.throughput("Bulk and async hits", groups);
  }

  static void flat(Arena arena) {
    try (RedisServer small = RedisServer.start();
        RedisServer large = RedisServer.start()) {
      List<Trial> trials =
          List.of(
              Trial.of(Contender.MOLT, small.url(), Value.RECORD, Access.UNIFORM, 64)
                  .withKeys(1_000),
              Trial.of(Contender.MOLT, large.url(), Value.RECORD, Access.UNIFORM, 64)
                  .withKeys(1_000_000));
      List<Series> group = arena.compare(trials, List.of(small, large), arena.options.rounds);
      arena.release(trials);
      arena.report.ratio(
          "Hits among a million keys: share of those among 1,000",
          group.get(1),
          group.get(0),
          Target.atLeast(0.9));
      arena.report.throughput("Hits by the number of keys", List.of(group));
    }
  }
}
