package dev.molt.benchmarks;

import dev.molt.benchmarks.Usage.Calls;
import dev.molt.benchmarks.Usage.Keys;
import dev.molt.benchmarks.Usage.Serializer;
import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What adopting an application's manager changes, and what switching to compact then gains. */
final class InPlace {
  private static final int THREADS = 64;

  private final Arena arena;

  /** One for each of {@link Contender#ONE_APPLICATION}. */
  private final List<RedisServer> servers;

  private final List<List<Series>> groups = new ArrayList<>();

  private InPlace(Arena arena, List<RedisServer> servers) {
    this.arena = arena;
    this.servers = servers;
  }

  static void run(Arena arena) {
    try (RedisServer inPlace = RedisServer.start();
        RedisServer peer = RedisServer.start();
        RedisServer compact = RedisServer.start()) {
      new InPlace(arena, List.of(inPlace, peer, compact)).throughput();
    }
    InPlaceMemory.run(arena);
    InPlaceClears.run(arena);
  }

  private void throughput() {
    for (Serializer serializer : Serializer.values()) {
      for (Value value : List.of(Value.RECORD, Value.LIST)) {
        Usage usage = new Usage(serializer, Calls.CACHEABLE, Keys.SCALAR);
        compare("hits", value, usage, Access.UNIFORM, Target.atLeast(1.3));
      }
    }
    compare("puts", Value.RECORD, Usage.USUAL, Access.PUT, Target.NONE);
    arena.report.throughput("In place: hits and puts", groups);
  }

  private void compare(String what, Value value, Usage usage, Access access, Target target) {
    // The section "cacheable" has the compact layout's figure for this one load.
    boolean switched = value != Value.RECORD || !usage.equals(Usage.ANNOTATED);
    List<Trial> trials =
        IntStream.range(0, switched ? 3 : 2)
            .mapToObj(
                i ->
                    Trial.of(
                            Contender.ONE_APPLICATION.get(i),
                            servers.get(i).url(),
                            value,
                            access,
                            THREADS)
                        .withUsage(usage))
            .toList();
    arena.allowWarmUp(trials.size());
    List<Series> group = arena.compare(trials, servers, arena.options.rounds);
    arena.release(trials);
    servers.forEach(server -> server.call("FLUSHALL", "SYNC"));
    groups.add(group);
    arena.report.ratio(
        "In place, %s, %s, %s: over RedisCacheManager".formatted(what, value.label, usage.label()),
        group.get(0),
        group.get(1),
        target);
    if (switched) {
      arena.report.ratio("The same, switched to compact", group.get(2), group.get(1), Target.NONE);
    }
  }
}
