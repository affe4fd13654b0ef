package dev.molt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.molt.internal.format.Entries;
import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Hits on an entry that was built from others, beside hits on one that was not, and its memory. */
final class Dependents {
  private static final int THREADS = 16;

  private final Arena arena;
  private final List<List<Series>> groups = new ArrayList<>();

  private Dependents(Arena arena) {
    this.arena = arena;
  }

  static void run(Arena arena) {
    Dependents section = new Dependents(arena);
    String hit = "A hit with " + Catalog.PARTS + " dependencies, ";
    section.compare(
        hit + "16 threads, 0.5 ms added: share of a plain hit's rate",
        Contender.IN_PLACE,
        Servers::withAddedLatency,
        THREADS,
        0.5);
    section.compare(
        "The same on loopback, 1 thread", Contender.IN_PLACE, Servers::onLoopback, 1, 0.5);
    section.compare(
        "The same on loopback, 16 threads", Contender.IN_PLACE, Servers::onLoopback, THREADS, 0.5);
    section.compare(
        "The same from the near cache, 0.5 ms added",
        Contender.DEFAULTS,
        Servers::withAddedLatency,
        THREADS,
        0.2);
    arena.report.throughput("Dependencies", section.groups);
    section.memory();
  }

  private void compare(
      String measure,
      Contender contender,
      Function<Servers, String> server,
      int threads,
      double target) {
    try (Servers servers = new Servers()) {
      List<Trial> trials =
          Stream.of(Value.BUILT, Value.ALONE)
              .map(
                  value ->
                      Trial.annotated(
                          contender, server.apply(servers), value, Access.UNIFORM, threads))
              .toList();
      arena.allowWarmUp(trials.size());
      double seconds = arena.options.seconds;
      List<Series> group =
          arena.compare(
              trials, servers.all(), new Turns(arena.options.rounds, 4 * seconds, 2 * seconds));
      arena.release(trials);
      arena.report.ratio(measure, group.get(0), group.get(1), Target.atLeast(target));
      group.forEach(series -> groups.add(List.of(series)));
    }
  }

  /** Counts what the keys take beyond the same values with no dependencies. */
  private void memory() {
    Table table =
        new Table(
            "Layout",
            "Bytes in the entry for each dependency",
            "Bytes for each entry that others depend on");
    for (Contender contender : List.of(Contender.IN_PLACE, Contender.SWITCHED)) {
      try (RedisServer redis = RedisServer.start()) {
        Trial trial = Trial.annotated(contender, redis.url(), Value.BUILT, Access.UNIFORM, 1);
        arena.workers.tell(Request.Task.FILL, trial);
        arena.release(List.of(trial));
        int parts = trial.keys() * Catalog.PARTS;
        List<String> keys = redis.keys();
        long listed =
            keys.stream()
                .filter(key -> key.contains("}:e:"))
                .mapToLong(
                    key -> Entries.dependencies(redis.binary().get(key.getBytes(UTF_8))).size())
                .sum();
        long anchors =
            keys.stream()
                .filter(key -> key.contains("}:l:"))
                .mapToLong(key -> (Long) requireNonNull(redis.call("MEMORY", "USAGE", key)))
                .sum();
        table.row(
            contender.label,
            Text.number((double) listed / parts),
            Text.number((double) anchors / parts));
      }
    }
    arena.report.paragraph(table.toString());
  }
}
