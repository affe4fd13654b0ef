package dev.molt.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.molt.testkit.RedisServer;
import java.util.ArrayList;
import java.util.List;

/** The memory that Redis gives back when a contender's keys are flushed. */
final class Memory {

  private Memory() {}

  static void run(Arena arena) {
    arena.report.heading("Redis memory");
    try (RedisServer redis = RedisServer.start()) {
      perRecord(arena, redis);
      forTenants(arena, redis);
    }
  }

  private static void perRecord(Arena arena, RedisServer redis) {
    Table table = new Table("Contender", "Bytes per record, with its key");
    List<Double> bytes = new ArrayList<>();
    for (Trial trial :
        Arena.trials(Contender.COMPARED, redis.url(), Value.RECORD, Access.UNIFORM, 1)) {
      arena.workers.tell(Request.Task.FILL, trial);
      arena.release(List.of(trial));
      double each = flush(redis) / trial.keys();
      bytes.add(each);
      table.row(trial.setup().contender().label, Text.number(each));
    }
    arena.report.ratio(
        "Redis memory per record: share of RedisCacheManager's",
        Spread.of(bytes.get(0) / bytes.get(1)),
        Target.atMost(0.45),
        true);
    arena.report.paragraph(table.toString());
  }

  private static void forTenants(Arena arena, RedisServer redis) {
    arena.progress("tenants");
    Table table =
        new Table(
            Text.count(Tenants.COUNT) + " tenants with " + Tenants.ENTRIES_EACH + " records each",
            "Redis keys",
            "MB",
            "Bytes per record");
    for (Trial trial :
        Arena.trials(
            List.of(Contender.MOLT, Contender.SPRING),
            redis.url(),
            Value.RECORD,
            Access.UNIFORM,
            64)) {
      arena.workers.tell(Request.Task.FILL_TENANTS, trial);
      long keys = (Long) requireNonNull(redis.call("DBSIZE"));
      double bytes = flush(redis);
      Contender contender = trial.setup().contender();
      table.row(
          contender.label
              + (contender == Contender.MOLT
                  ? ", a scope for each tenant"
                  : ", the tenant in the key"),
          Text.count((double) keys),
          Text.number(bytes / 1e6),
          Text.number(bytes / Tenants.COUNT / Tenants.ENTRIES_EACH));
    }
    arena.report.paragraph(table.toString());
  }

  static double flush(RedisServer redis) {
    double before = redis.figure("memory", "used_memory");
    redis.call("FLUSHALL", "SYNC");
    return before - redis.figure("memory", "used_memory");
  }
}
