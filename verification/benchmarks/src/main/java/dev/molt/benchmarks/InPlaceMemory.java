package dev.molt.benchmarks;

import dev.molt.benchmarks.Usage.Calls;
import dev.molt.benchmarks.Usage.Keys;
import dev.molt.benchmarks.Usage.Serializer;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** What Redis holds for each entry of an adopted manager, beyond what it holds without Molt. */
final class InPlaceMemory {
  /** Redis's tables double in size, so their share of an entry varies with the count. */
  private static final List<Integer> ENTRIES = List.of(10_000, 50_000);

  private static final List<Usage> USAGES =
      List.of(
          Usage.USUAL,
          new Usage(Serializer.JDK, Calls.CACHE, Keys.COMPOSITE),
          new Usage(Serializer.JDK, Calls.CACHE, Keys.PREFIXED),
          new Usage(Serializer.JSON, Calls.CACHE, Keys.SCALAR));

  private InPlaceMemory() {}

  static void run(Arena arena) {
    Table table =
        new Table(
            "Bytes per record, with its keys",
            "RedisCacheManager",
            "Molt, in place",
            "More in place",
            "Molt, compact");
    try (RedisServer redis = RedisServer.start()) {
      for (Usage usage : USAGES) {
        for (int entries : ENTRIES) {
          String row =
              "%s entries, %s, %s"
                  .formatted(Text.count(entries), usage.serializer(), usage.keys().label);
          arena.progress(row);
          double peer = bytesEach(arena, redis, Contender.UNADOPTED, usage, entries);
          double inPlace = bytesEach(arena, redis, Contender.IN_PLACE, usage, entries);
          double compact = bytesEach(arena, redis, Contender.SWITCHED, usage, entries);
          table.row(
              row,
              Text.count(peer),
              Text.count(inPlace),
              Text.count(inPlace - peer),
              Text.count(compact));
          arena.report.ratio(
              "In place, " + row + ": bytes more for each than RedisCacheManager",
              Spread.of(inPlace - peer),
              Target.atMost(200),
              true);
        }
      }
    }
    arena.report.heading("In place: Redis memory");
    arena.report.paragraph(table.toString());
  }

  private static double bytesEach(
      Arena arena, RedisServer redis, Contender contender, Usage usage, int entries) {
    Trial trial =
        Trial.of(contender, redis.url(), Value.RECORD, Access.UNIFORM, 1)
            .withUsage(usage)
            .withKeys(entries);
    arena.workers.tell(Request.Task.FILL, trial);
    arena.release(List.of(trial));
    awaitRehash(redis);
    return Memory.flush(redis) / entries;
  }

  /** A table that is growing counts twice, and for whichever contender happens to stop there. */
  private static void awaitRehash(RedisServer redis) {
    // Redis prints a second table only while it moves keys into one.
    while (String.valueOf(redis.call("DEBUG", "HTSTATS", "0")).contains("rehashing target")) {
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
  }
}
