package dev.molt.drills;

import static java.util.Objects.requireNonNull;

import dev.molt.testkit.RedisServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The program behind {@code scripts/demo}: the shop and its own {@code RedisCacheManager}, without
 * and with Molt's jars on the class path.
 *
 * <pre>{@code
 * scripts/demo
 * }</pre>
 */
public final class Demo {
  private static final int OTHER_KEYS = 1_000_000;

  private final Console console;
  private final Map<Contender, List<Figure>> results = new EnumMap<>(Contender.class);

  private Demo(Console console) {
    this.console = console;
  }

  public static void main(String[] args) {
    Console.run(
        console -> {
          Demo demo = new Demo(console);
          String setting = RedisServer.isInstalled() ? demo.onRedis() : demo.inProcess();
          System.out.println("\n" + demo.table() + "\n" + setting);
          return 0;
        });
  }

  private String onRedis() throws SQLException {
    String version = "";
    for (Contender contender : List.of(Contender.SPRING, Contender.MOLT)) {
      // Both columns use the same keys, so neither may find what the other has left.
      console.progress("Starting Redis with a million unrelated keys");
      try (RedisServer redis = RedisServer.start()) {
        redis.populate(OTHER_KEYS);
        console.progress(
            "Starting " + Database.engine() + " and two shops on " + contender.label());
        measure(2, contender, "--spring.data.redis.url=" + redis.url(), redis);
        version = redis.info("server").getOrDefault("redis_version", "");
      }
    }
    return "Two shops and Redis %s with a million unrelated keys, on %s.%n"
            .formatted(version, Console.machine())
        + "The columns run the same classes and properties. Only one has Molt's jars.";
  }

  private String inProcess() throws SQLException {
    console.progress("There is no redis-server, so one shop runs on Molt's in-process store");
    measure(1, Contender.MOLT, Shops.IN_PROCESS, null);
    return "One shop on Molt's in-process store, on %s.%n".formatted(Console.machine())
        + "Install redis-server to compare Molt with RedisCacheManager.";
  }

  private void measure(
      int instances, Contender contender, String cache, @Nullable RedisServer redis)
      throws SQLException {
    try (Shops shops =
        new Shops(instances, contender, Pace.FULL, Database.start(), List.of(cache))) {
      DemoMeasures measures = new DemoMeasures(shops);
      console.progress("  clearing the cache");
      List<Figure> figures = new ArrayList<>(measures.clear(redis));
      console.progress("  sending a crowd to a cold key");
      figures.add(measures.coldKey());
      console.progress("  racing updates against slow readers");
      figures.add(measures.race());
      results.put(contender, figures);
    }
    console.progress("  restarting with auto-evict, and updating with no evict");
    List<String> watching = List.of(cache, "--spring.profiles.active=auto-evict");
    try (Shops shops = new Shops(instances, contender, Pace.FULL, Database.start(), watching)) {
      results.put(
          contender,
          Stream.concat(
                  requireNonNull(results.get(contender)).stream(),
                  Stream.of(new DemoMeasures(shops).forgottenEvict()))
              .toList());
    }
  }

  private TextTable table() {
    TextTable table = new TextTable();
    table.add(row("", results.keySet().stream().map(Contender::label)));
    List<Figure> first = results.values().iterator().next();
    for (Figure figure : first) {
      int index = first.indexOf(figure);
      table.add(row(figure.name(), results.values().stream().map(it -> it.get(index).text())));
    }
    return table;
  }

  private static List<String> row(String name, Stream<String> cells) {
    return Stream.concat(Stream.of(name), cells).toList();
  }
}
