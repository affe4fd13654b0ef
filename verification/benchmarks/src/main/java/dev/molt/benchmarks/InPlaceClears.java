package dev.molt.benchmarks;

import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Clears in place beside a million keys: alone, and with the sweep that another writer causes. */
final class InPlaceClears {
  private static final int OTHER_KEYS = 1_000_000;
  private static final int ENTRIES = 100;
  private static final int WARM_UP_CLEARS = 100;
  private static final Duration POLL = Duration.ofMillis(100);

  /** Far longer than a sweep pauses between two pages. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  private static final Duration SWEEP_LIMIT = Duration.ofMinutes(5);

  /** The commands that searched Redis, how long that went on, and Redis's CPU time meanwhile. */
  private record Searching(long commands, double seconds, double cpuSeconds) {}

  private final Arena arena;
  private final RedisServer redis;
  private final Table table =
      new Table(
          "A clear of " + ENTRIES + " entries beside " + Text.count(OTHER_KEYS) + " other keys",
          "Time, ms",
          "Longest stall of another client, ms",
          "`SCAN` and `KEYS` sent in all rounds");

  private InPlaceClears(Arena arena, RedisServer redis) {
    this.arena = arena;
    this.redis = redis;
  }

  static void run(Arena arena) {
    try (RedisServer redis = RedisServer.start()) {
      new InPlaceClears(arena, redis).report();
    }
  }

  private void report() {
    Report report = arena.report;
    arena.progress("clears");
    Trial peer = prepare(Contender.UNADOPTED);
    long before = searches();
    ClearCurve.Point keys = measure(peer);
    row(peer, keys, searches() - before);
    arena.release(List.of(peer));

    // The count takes in the clears of the warm-up, and whatever starts in the background.
    before = searches();
    Trial molt = prepare(Contender.IN_PLACE);
    ClearCurve.Point alone = measure(molt);
    long sent = awaitQuiet(before).commands();
    row(molt, alone, sent);
    report.ratio(
        "In place, clears with no other client writing: `SCAN` and `KEYS` sent",
        Spread.of((double) sent),
        Target.atMost(0),
        true);
    report.ratio(
        "In place, clear beside a million keys: speed over `KEYS`",
        keys.timeOver(alone),
        Target.NONE,
        true);
    report.heading("In place: clearing a cache");
    report.paragraph(table.toString());

    sweep(molt);
    arena.release(List.of(molt));
  }

  /** Warms the contender's clear up on an empty Redis, and then adds the other keys. */
  private Trial prepare(Contender contender) {
    Trial trial = Trial.of(contender, redis.url(), Value.RECORD, Access.UNIFORM, 1);
    redis.call("FLUSHALL", "SYNC");
    for (int i = 0; i < WARM_UP_CLEARS; i++) {
      arena.workers.tell(Request.Task.FILL, trial.withKeys(1));
      clearMillis(trial);
    }
    redis.populate(OTHER_KEYS);
    return trial.withKeys(ENTRIES);
  }

  private ClearCurve.Point measure(Trial trial) {
    List<Double> times = new ArrayList<>();
    List<Double> stalls = new ArrayList<>();
    try (Pinger pinger = new Pinger(redis.port())) {
      for (int round = 0; round < arena.options.rounds; round++) {
        arena.workers.tell(Request.Task.FILL, trial);
        stalls.add(pinger.longestMillisDuring(() -> times.add(clearMillis(trial))));
      }
    }
    return new ClearCurve.Point(times, stalls);
  }

  private void row(Trial trial, ClearCurve.Point point, long searches) {
    table.row(
        trial.setup().contender().label,
        point.time().text(),
        point.stall().text(),
        Text.count((double) searches));
  }

  private void sweep(Trial trial) {
    arena.progress("a sweep");
    String foreign = "products::" + (ENTRIES - 1);
    redis.commands().set(foreign, "another client's value");
    // Molt sees the other client when it reads that key. It then loads the value for itself.
    arena.workers.tell(Request.Task.FILL, trial);
    // That sight starts a sweep for the earlier clears, which must not count towards this one.
    awaitQuiet(searches());
    long before = searches();
    double millis = clearMillis(trial);
    Searching sweep = awaitQuiet(before);
    boolean swept = sweep.commands() > 0 && redis.commands().exists(foreign) == 0;
    double share = sweep.cpuSeconds() / sweep.seconds();
    arena.report.ratio(
        "In place, a sweep beside a million keys: share of Redis's time",
        Spread.of(share),
        Target.NONE,
        swept);
    arena.report.paragraph(
        ("After another client had written one of the cache's keys, a clear took %s ms. Its sweep then sent %s"
                + " `SCAN`s in %s s, during which Redis's CPU was busy for %s%% of the time.")
            .formatted(
                Text.number(millis),
                Text.count((double) sweep.commands()),
                Text.number(sweep.seconds()),
                Text.number(100 * share)));
  }

  /** Watches until nothing has searched Redis for a while. Times run to the last search seen. */
  private Searching awaitQuiet(long searchesBefore) {
    long start = System.nanoTime();
    double cpu = Arena.cpuSeconds(List.of(redis));
    Searching seen = new Searching(0, 0, 0);
    for (long last = start; System.nanoTime() - last < QUIET.toNanos(); ) {
      if (last - start > SWEEP_LIMIT.toNanos()) {
        throw new IllegalStateException("A sweep took over " + SWEEP_LIMIT.toMinutes() + " min.");
      }
      LockSupport.parkNanos(POLL.toNanos());
      long commands = searches() - searchesBefore;
      if (commands > seen.commands()) {
        last = System.nanoTime();
        seen =
            new Searching(commands, (last - start) / 1e9, Arena.cpuSeconds(List.of(redis)) - cpu);
      }
    }
    return seen;
  }

  private double clearMillis(Trial trial) {
    return arena.workers.ask(new Request(Request.Task.CLEAR, trial, 0), Double.class);
  }

  private long searches() {
    var counts = redis.commandCounts();
    return counts.getOrDefault("scan", 0L) + counts.getOrDefault("keys", 0L);
  }
}
