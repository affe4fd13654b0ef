package dev.molt.benchmarks;

import dev.molt.CacheBuilder;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.jdbc.AutoEvict;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import dev.molt.testkit.Zipf;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;

/** What watching SQL costs a read and a write, and the shop's hit ratio without its evicts. */
final class Watched {
  private static final int ROWS = 10_000;
  private static final int READS = 100_000;
  private static final int WRITES = 300;
  private static final int REQUESTS = 30_000;
  private static final int CLIENTS = 4;

  /** Long enough that a round trip stands out from the work around it. */
  private static final Duration DISTANCE = Duration.ofMillis(5);

  private interface Step {
    void run(long row) throws SQLException;
  }

  private final Arena arena;

  private Watched(Arena arena) {
    this.arena = arena;
  }

  static void run(Arena arena) {
    Watched section = new Watched(arena);
    try {
      section.statements();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    double byHand = hitRatio(true);
    double watched = hitRatio(false);
    arena.report.ratio(
        "`auto-evict`, the shop at 95%% reads: points of hit ratio below the evicts' %s"
            .formatted(Text.percent(byHand)),
        Spread.of(Math.max(0, 100 * (byHand - watched))),
        Target.atMost(5),
        true);
  }

  private void statements() throws SQLException {
    JdbcConnectionPool bare = JdbcConnectionPool.create("jdbc:h2:mem:watched", "", "");
    try (RedisServer redis = RedisServer.start();
        FaultyProxy proxy = FaultyProxy.to(redis.port());
        Molt molt = Molt.builder("bench").redis(proxy.url()).build();
        Connection setUp = bare.getConnection();
        Statement statement = setUp.createStatement()) {
      statement.execute(
          "create table product (id bigint primary key, name varchar(99), stock int) as select x, concat('Product ', x), 20 from system_range(0, "
              + ROWS
              + ")");
      DataSource watched = AutoEvict.start(molt).watch(bare);
      Spread read =
          added(READS, row -> read(watched, row), row -> read(bare, row), row -> {}, true);
      arena.report.ratio(
          "`auto-evict`, µs added to a read by key on H2, with its connection and its result",
          read,
          Target.atMost(5),
          true);

      proxy.delay(DISTANCE);
      MoltCache<Long, String> plain = molt.cache("plain", String.class, CacheBuilder::noNearCache);
      Spread write =
          added(
              WRITES,
              row -> write(watched, row),
              row -> write(bare, row),
              row -> plain.get(1L, key -> "value"),
              false);
      arena.report.ratio(
          "`auto-evict`, Redis round trips added to a transaction that updates two rows",
          write,
          Target.atMost(1.2),
          true);
    } finally {
      bare.dispose();
    }
  }

  /**
   * Returns what the first step takes beyond the second, in microseconds or as a multiple of the
   * unit's time.
   */
  private Spread added(int times, Step with, Step without, Step unit, boolean inMicros)
      throws SQLException {
    int warmUps = 3;
    double[] rounds = new double[arena.options.rounds];
    for (int round = -warmUps; round < rounds.length; round++) {
      double more = micros(times, with) - micros(times, without);
      rounds[Math.max(0, round)] = inMicros ? more : more / micros(times, unit);
    }
    return Spread.of(rounds);
  }

  private static double micros(int times, Step step) throws SQLException {
    long start = System.nanoTime();
    for (int i = 0; i < times; i++) {
      step.run(1 + i % (ROWS - 1));
    }
    return (System.nanoTime() - start) / 1e3 / times;
  }

  private static void read(DataSource database, long row) throws SQLException {
    try (Connection connection = database.getConnection();
        PreparedStatement query =
            connection.prepareStatement("select id, name, stock from product where id = ?")) {
      query.setLong(1, row);
      try (ResultSet found = query.executeQuery()) {
        if (!found.next()
            || found.getLong(1) != row
            || found.getString(2).isEmpty()
            || found.getInt(3) < 0) {
          throw new IllegalStateException("Row " + row + " is wrong");
        }
      }
    }
  }

  private static void write(DataSource database, long row) throws SQLException {
    try (Connection connection = database.getConnection();
        PreparedStatement update =
            connection.prepareStatement("update product set stock = stock + 1 where id = ?")) {
      connection.setAutoCommit(false);
      for (long id : new long[] {row, row + 1}) {
        update.setLong(1, id);
        update.executeUpdate();
      }
      connection.commit();
    }
  }

  /** Both sides get the same requests from a cold start. */
  private static double hitRatio(boolean evicts) {
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    String[] arguments =
        evicts ? new String[0] : new String[] {"--spring.profiles.active=auto-evict"};
    try (RedisServer redis = RedisServer.start();
        ShopClient shop =
            new ShopClient(new CacheSetup(Contender.SHOP, redis.url(), Value.RECORD), arguments)) {
      IntStream.range(0, CLIENTS)
          .mapToObj(seed -> CompletableFuture.runAsync(() -> browse(shop, seed, evicts), threads))
          .toList()
          .forEach(CompletableFuture::join);
      double hits = shop.requiredMetric("cache.gets?tag=result:hit");
      return hits / (hits + shop.requiredMetric("cache.gets?tag=result:miss"));
    } finally {
      threads.shutdown();
    }
  }

  private static void browse(ShopClient shop, int seed, boolean evicts) {
    SplittableRandom random = new SplittableRandom(seed);
    Zipf products = new Zipf(ROWS, 0.99);
    for (int i = 0; i < REQUESTS / CLIENTS; i++) {
      if (random.nextInt(100) < 95) {
        shop.read(products.next(random));
      } else {
        shop.write(products.next(random), evicts, i);
      }
    }
  }
}
