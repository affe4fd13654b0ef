package dev.molt.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** The bytes that all threads of the client allocate for a hit in Redis, apart from its value. */
final class Allocation {
  private static final Target UNDER_1000 = Target.atMost(999);

  private Allocation() {}

  static void run(Arena arena) {
    List<Contender> contenders = List.of(Contender.MOLT_CACHEABLE, Contender.MOLT);
    arena.allowWarmUp(contenders.size());
    List<Series> one = arena.compare(contenders, Value.RECORD, Access.UNIFORM, 1);
    List<Series> many = arena.compare(contenders, Value.RECORD, Access.UNIFORM, 64);
    double decoding =
        arena.workers.ask(new Request(Request.Task.DECODE, one.get(0).trial(), 0), Double.class);

    Report report = arena.report;
    report.headline.add(
        "Bytes allocated by a hit from Redis, apart from its value: compact, 64 threads, `@Cacheable`",
        bytes(many.get(0), decoding),
        "",
        UNDER_1000,
        many.get(0).valid());
    report.headline.add(
        "The same through `MoltCache.get`",
        bytes(many.get(1), decoding),
        "",
        UNDER_1000,
        many.get(1).valid());
    // A lone caller has nobody to share a command with.
    report.ratio(
        "Bytes allocated by a hit from Redis, apart from its value: 1 thread, `@Cacheable`",
        bytes(one.get(0), decoding),
        Target.NONE,
        one.get(0).valid());
    report.ratio(
        "The same through `MoltCache.get`",
        bytes(one.get(1), decoding),
        Target.NONE,
        one.get(1).valid());
    report.heading("Allocation");
    report.paragraph(
        "Decoding the record alone allocates "
            + Text.count(decoding)
            + " bytes, which each figure leaves out.");
    Stream.concat(one.stream(), many.stream())
        .flatMap(series -> series.doubt().stream())
        .forEach(report::paragraph);
  }

  private static Spread bytes(Series series, double decoding) {
    return series.spread(
        sample -> (double) sample.allocatedBytes() / sample.operations() - decoding);
  }
}
