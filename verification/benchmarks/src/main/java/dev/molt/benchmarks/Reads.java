package dev.molt.benchmarks;

import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;

/** The reads other than a blocking hit in Redis: in bulk, async, near, and missing. */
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

  static void near(Arena arena) {
    List<List<Series>> groups = new ArrayList<>();
    for (Value value : List.of(Value.RECORD, Value.DATED)) {
      boolean shared = value == Value.RECORD;
      List<Series> group =
          arena.compare(List.of(Contender.NEAR, Contender.SPRING), value, Access.UNIFORM, 2);
      arena.release(List.of(group.get(0).trial()));
      groups.add(group);
      arena.report.ratio(
          "Near hits, "
              + (shared ? "immutable" : "decoded")
              + " record, 2 threads: over RedisCacheManager",
          group.get(0),
          group.get(1),
          Target.atLeast(shared ? 300 : 40));
    }
    arena.report.throughput("Near cache", groups);

    arena.progress("staleness");
    Staleness stale =
        arena.workers.ask(
            new Request(
                Request.Task.STALENESS,
                groups.get(0).get(0).trial(),
                arena.options.rounds * arena.options.seconds),
            Staleness.class);
    arena.report.ratio(
        "Near staleness after another instance's evict, p99: in round trips",
        Spread.of(stale.p99Micros() / stale.roundTripMicros()),
        Target.atMost(5),
        true);
    arena.report.paragraph(
        ("After %s of %s evicts, another instance's near cache still served the old value. It did so for %s µs at p99"
                + " and %s µs at most, beside a median round trip of %s µs.")
            .formatted(
                Text.count((double) stale.staleAfter()),
                Text.count((double) stale.evicts()),
                Text.number(stale.p99Micros()),
                Text.number(stale.maxMicros()),
                Text.number(stale.roundTripMicros())));
  }

  static void misses(Arena arena) {
    try (RedisServer redis = RedisServer.start()) {
      List<Trial> trials =
          Arena.trials(
              List.of(Contender.MOLT, Contender.SPRING),
              redis.url(),
              Value.RECORD,
              Access.MISS,
              64);
      List<Series> group = arena.compare(trials, List.of(redis), arena.options.rounds);
      arena.release(trials);
      arena.report.ratio(
          "Misses: over RedisCacheManager's get and put",
          group.get(0),
          group.get(1),
          Target.atLeast(0.7));
      arena.report.throughput("Misses", List.of(group));
    }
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
