package dev.molt.benchmarks;

import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The threshold curve: what a clear costs as Redis, and then the cache itself, grows. */
final class Clears {
  private static final List<Contender> CONTENDERS =
      List.of(Contender.MOLT, Contender.REDISSON, Contender.SCAN, Contender.SPRING);
  private static final List<Integer> OTHER_KEYS = List.of(0, 10_000, 100_000, 1_000_000, 5_000_000);
  private static final List<Integer> OWN_SIZES = List.of(100, 1_000, 10_000, 100_000);
  private static final int USUAL_SIZE = 100;
  private static final int WARM_UP_CLEARS = 100;

  private final Arena arena;
  private final RedisServer redis;
  private final Pinger pinger;
  private final List<Trial> trials;

  /** A clear takes up to seconds, so there are fewer rounds than elsewhere. */
  private final int rounds;

  private Clears(Arena arena, RedisServer redis, Pinger pinger) {
    this.arena = arena;
    this.redis = redis;
    this.pinger = pinger;
    this.trials = Arena.trials(CONTENDERS, redis.url(), Value.RECORD, Access.UNIFORM, 1);
    this.rounds = (arena.options.rounds + 1) / 2;
  }

  static void run(Arena arena) {
    try (RedisServer redis = RedisServer.start();
        Pinger pinger = new Pinger(redis.port())) {
      new Clears(arena, redis, pinger).report();
    }
  }

  private void report() {
    for (Trial trial : trials) {
      measure(
          trial, WARM_UP_CLEARS, () -> arena.workers.tell(Request.Task.FILL, trial.withKeys(1)));
    }
    ClearCurve own = byOwnSize();
    ClearCurve others = byOtherKeys();
    arena.release(trials);

    Report report = arena.report;
    ClearCurve.Point molt = others.at(Contender.MOLT, 1_000_000);
    report.ratio(
        "Clear beside a million keys: speed over `KEYS`",
        others.at(Contender.SPRING, 1_000_000).timeOver(molt),
        Target.atLeast(100),
        true);
    report.ratio(
        "Clear beside a million keys: speed over `SCAN`",
        others.at(Contender.SCAN, 1_000_000).timeOver(molt),
        Target.atLeast(400),
        true);
    report.heading("Clearing a cache");
    report.paragraph(
        "![Clear time and the stall of other clients, by the number of keys]("
            + Page.CLEAR_CHART
            + ")");
    report.paragraph(others.table());
    report.paragraph(own.table());
    report.clearChart(Chart.draw(List.of(others, own)));
  }

  private ClearCurve byOwnSize() {
    Map<Contender, List<ClearCurve.Point>> points = new EnumMap<>(Contender.class);
    for (int size : OWN_SIZES) {
      arena.progress(Text.count(size) + " entries");
      for (Trial trial : trials) {
        redis.call("FLUSHALL", "SYNC");
        arena.workers.tell(Request.Task.FILL, trial.withKeys(size));
        redis.call("SAVE");
        ClearCurve.Point point =
            measure(
                trial,
                rounds,
                () -> {
                  // Loading the snapshot is many times quicker than filling again.
                  redis.call("DEBUG", "RELOAD", "NOSAVE");
                  arena.workers.tell(Request.Task.FILL, trial.withKeys(USUAL_SIZE));
                });
        points.computeIfAbsent(trial.setup().contender(), first -> new ArrayList<>()).add(point);
      }
    }
    return new ClearCurve("Entries in the cache (no other keys)", OWN_SIZES, points);
  }

  private ClearCurve byOtherKeys() {
    Map<Contender, List<ClearCurve.Point>> points = new EnumMap<>(Contender.class);
    redis.call("FLUSHALL", "SYNC");
    for (int keys : OTHER_KEYS) {
      arena.progress(Text.count(keys) + " other keys");
      redis.populate(keys);
      for (Trial trial : trials) {
        ClearCurve.Point point =
            measure(
                trial,
                rounds,
                () -> arena.workers.tell(Request.Task.FILL, trial.withKeys(USUAL_SIZE)));
        points.computeIfAbsent(trial.setup().contender(), first -> new ArrayList<>()).add(point);
      }
    }
    return new ClearCurve(
        "Other keys in Redis (" + USUAL_SIZE + " entries in the cache)", OTHER_KEYS, points);
  }

  private ClearCurve.Point measure(Trial trial, int clears, Runnable refill) {
    List<Double> times = new ArrayList<>();
    List<Double> stalls = new ArrayList<>();
    for (int i = 0; i < clears; i++) {
      refill.run();
      stalls.add(
          pinger.longestMillisDuring(
              () ->
                  times.add(
                      arena.workers.ask(new Request(Request.Task.CLEAR, trial, 0), Double.class))));
    }
    return new ClearCurve.Point(times, stalls);
  }
}
