package dev.molt.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Molt's defaults through {@code @Cacheable}: where the near cache helps, and where it cannot. */
final class Near {
  private static final int MILLION = 1_000_000;

  private final Arena arena;
  private final List<List<Series>> groups = new ArrayList<>();
  private final Table reads =
      new Table(
          "Value",
          "Contender",
          "Near hits",
          "Evicts/s",
          "Reads",
          "Stale reads",
          "Stale reads, warm-up and lead-ins included");

  /** Over all values, from each cache's first read on. */
  private final Map<Contender, Long> staleReads = new EnumMap<>(Contender.class);

  private Near(Arena arena) {
    this.arena = arena;
  }

  static void zipf(Arena arena) {
    new Near(arena).report();
  }

  private void report() {
    List<Series> record =
        compare(
            Value.RECORD,
            Contender.DEFAULTS,
            Contender.UNADOPTED,
            Contender.DEFAULTS_COMPACT,
            Contender.JETCACHE_BOTH);
    List<Series> entity = compare(Value.ENTITY, Contender.DEFAULTS, Contender.UNADOPTED);
    List<Series> list = compare(Value.LIST, Contender.DEFAULTS, Contender.UNADOPTED);

    Report report = arena.report;
    Results headline = report.headline;
    headline.ratio(
        "Defaults, Zipf reads of a record, 16 threads, 0.5 ms added, 20 evicts a second: over RedisCacheManager",
        record.get(0),
        record.get(1),
        Target.atLeast(50));
    headline.ratio(
        "The same with a mutable entity", entity.get(0), entity.get(1), Target.atLeast(15));
    headline.ratio("The same with a list of 100", list.get(0), list.get(1), Target.atLeast(10));
    headline.ratio("The same with a record, compact", record.get(2), record.get(1), Target.NONE);
    headline.ratio(
        "Defaults, the same reads of a record: over JetCache's two-level cache",
        record.get(0),
        record.get(3),
        Target.atLeast(1));
    headline.add(
        "Molt's stale reads in all of these (JetCache had %s, RedisCacheManager %s)"
            .formatted(
                Text.count(stale(Contender.JETCACHE_BOTH)), Text.count(stale(Contender.UNADOPTED))),
        Spread.of(stale(Contender.DEFAULTS) + stale(Contender.DEFAULTS_COMPACT)),
        "",
        Target.atMost(0),
        Stream.of(record.get(0), record.get(2), entity.get(0), list.get(0))
            .allMatch(Series::valid));
    report.bars.add("Zipf reads of a record, 0.5 ms added", record.get(0), record.get(1));
    report.bars.add("Zipf reads of a mutable entity, 0.5 ms added", entity.get(0), entity.get(1));
    report.bars.add("Zipf reads of a list of 100, 0.5 ms added", list.get(0), list.get(1));
    report.throughput("Near cache, 0.5 ms added", groups);
    report.paragraph(reads.toString());
  }

  private List<Series> compare(Value value, Contender... contenders) {
    try (Servers servers = new Servers()) {
      List<Trial> trials =
          Stream.of(contenders)
              .map(
                  each ->
                      Trial.annotated(each, servers.withAddedLatency(), value, Access.CHANGING, 16))
              .toList();
      arena.allowWarmUp(trials.size());
      // A near cache forgets its keys while the others have their turns, so a lead-in restores the
      // state of a running service. The longer turn takes in a fair number of evicts.
      double seconds = arena.options.seconds;
      List<Series> group =
          arena.compare(
              trials, servers.all(), new Turns(arena.options.rounds, 8 * seconds, 4 * seconds));
      group.forEach(this::countReads);
      arena.release(trials);
      groups.add(group);
      return group;
    }
  }

  private void countReads(Series series) {
    long stale =
        arena.workers.ask(new Request(Request.Task.STALE_READS, series.trial(), 0), Long.class);
    staleReads.merge(series.contender(), stale, Long::sum);
    reads.row(
        series.trial().setup().value().label,
        series.contender().label,
        Text.percent(series.nearShare()),
        Text.number(series.evictsPerSecond()),
        Text.count(series.sum(Sample::operations)),
        Text.count(series.sum(Sample::staleReads)),
        Text.count((double) stale));
  }

  private double stale(Contender contender) {
    return requireNonNull(staleReads.get(contender)).doubleValue();
  }

  static void million(Arena arena) {
    try (Servers servers = new Servers()) {
      // Both of Molt's sides read the same entries, which saves filling a million more.
      String shared = servers.onLoopback();
      List<Trial> trials =
          List.of(
              amongMillion(Contender.IN_PLACE, shared),
              amongMillion(Contender.DEFAULTS, shared),
              amongMillion(Contender.UNADOPTED, servers.onLoopback()));
      Options options = arena.options;
      arena.fill(trials);
      // The fill has warmed the other two JVMs, and the one that skipped it must catch up.
      arena.warmUp(trials, 4 * options.warmUp);
      // A difference of 5% needs more rounds than a factor of two does.
      Turns turns = new Turns(2 * options.rounds + 1, options.seconds, 2 * options.seconds);
      List<Series> group = arena.takeTurns(trials, servers.all(), turns);
      arena.release(trials);

      Series off = group.get(0);
      Series defaults = group.get(1);
      Series peer = group.get(2);
      Report report = arena.report;
      report.headline.ratio(
          "Defaults, uniform reads of a million keys, 64 threads, loopback: against the near cache off",
          defaults,
          off,
          Target.atLeast(0.95));
      report.headline.ratio("The same over RedisCacheManager", defaults, peer, Target.NONE);
      report.bars.add("Uniform reads of a million keys, loopback", defaults, peer);
      report.throughput("Where the near cache cannot help", List.of(List.of(defaults, off, peer)));
      report.paragraph(
          "With the defaults, "
              + Text.percent(defaults.nearShare())
              + " of the reads were near hits.");
    }
  }

  private static Trial amongMillion(Contender contender, String url) {
    return Trial.annotated(contender, url, Value.RECORD, Access.UNIFORM, 64).withKeys(MILLION);
  }
}
