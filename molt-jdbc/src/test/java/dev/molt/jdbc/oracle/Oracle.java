package dev.molt.jdbc.oracle;

import com.zaxxer.hikari.HikariDataSource;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.jdbc.AutoEvict;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * Compares cached answers with the database's own. Two instances share a Redis, and each write goes
 * through one of them. Its types are the JDK's, so that {@link Mutant} can load it anew.
 */
public final class Oracle implements LongFunction<Map<String, Long>> {
  private static final int QUERIES = 50;
  private static final int WRITES = 100;

  private final String databaseUrl;
  private final String redisUrl;
  private final char kind;

  public Oracle(String databaseUrl, String redisUrl) {
    this.databaseUrl = databaseUrl;
    this.redisUrl = redisUrl;
    kind = databaseUrl.charAt("jdbc:".length());
  }

  /**
   * Runs one seed and returns its counts, or throws an {@link AssertionError} at the first
   * difference.
   */
  @Override
  public Map<String, Long> apply(long seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    ExecutorService other = Executors.newSingleThreadExecutor();
    try {
      Grammar grammar = new Grammar(kind, random);
      Writer writer = new Writer(grammar, random);
      create(grammar, writer);
      String group = UUID.randomUUID().toString();
      try (HikariDataSource pool = new HikariDataSource();
          Instance first = new Instance(pool, group, seed % 2 == 0);
          Instance second = new Instance(pool, group, seed % 2 == 0)) {
        pool.setJdbcUrl(databaseUrl);
        pool.setMaximumPoolSize(3);
        List<Grammar.Sql> queries =
            Stream.generate(() -> grammar.next("query")).limit(QUERIES).toList();
        List<Instance> both = List.of(first, second);
        for (int i = 0; i < WRITES; i++) {
          Instance writing = both.get(random.nextInt(2));
          Instance reading = both.get(random.nextInt(2));
          Supplier<String> context = () -> "Seed " + seed + ", after " + writer.latest;
          writer.write(
              writing.watched,
              own -> {
                if (own != null) {
                  writing.compare(queries, own, context);
                } else {
                  CompletableFuture.runAsync(() -> reading.compare(queries, null, context), other)
                      .join();
                }
              });
          reading.compare(queries, null, context);
        }
        return Map.of(
            "comparisons",
            first.comparisons + second.comparisons,
            "hits",
            first.hits + second.hits);
      }
    } catch (CompletionException e) {
      if (e.getCause() instanceof AssertionError difference) {
        throw difference;
      }
      throw e;
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("Seed " + seed, e);
    } finally {
      other.shutdown();
    }
  }

  private void create(Grammar grammar, Writer writer) throws SQLException {
    try (Connection connection = DriverManager.getConnection(databaseUrl);
        Statement statement = connection.createStatement()) {
      for (String ddl : grammar.schema()) {
        statement.execute(ddl);
      }
      for (int i = 0; i < 80; i++) {
        writer.run(connection, grammar.next("insert"));
      }
    }
  }

  private static String answer(Connection connection, Grammar.Sql query) {
    try (PreparedStatement statement = query.prepare(connection);
        ResultSet found = statement.executeQuery()) {
      List<String> rows = new ArrayList<>();
      while (found.next()) {
        StringJoiner row = new StringJoiner(",");
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          row.add(found.getString(i));
        }
        rows.add(row.toString());
      }
      return rows.stream().sorted().toList().toString();
    } catch (SQLException e) {
      throw new IllegalStateException(query.toString(), e);
    }
  }

  private static String answer(DataSource database, Grammar.Sql query) {
    try (Connection connection = database.getConnection()) {
      return answer(connection, query);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private final class Instance implements AutoCloseable {
    final DataSource watched;
    long comparisons;
    long hits;
    private final DataSource direct;
    private final Molt molt;
    private final MoltCache<Integer, String> cache;

    Instance(DataSource direct, String group, boolean near) {
      this.direct = direct;
      molt =
          Molt.builder(group)
              .redis(redisUrl)
              .readTimeout(Duration.ofSeconds(5))
              .writeTimeout(Duration.ofSeconds(5))
              .build();
      watched = AutoEvict.start(molt, group).watch(direct);
      cache =
          molt.cache(
              "answers",
              String.class,
              settings ->
                  (near ? settings : settings.noNearCache()).autoEvict(true).earlyRefresh(false));
    }

    /** Takes the connection of the thread's open transaction, or null. */
    void compare(List<Grammar.Sql> queries, Connection own, Supplier<String> context) {
      for (int i = 0; i < queries.size(); i++) {
        Grammar.Sql query = queries.get(i);
        boolean[] loaded = {false};
        String cached =
            cache.get(
                i,
                key -> {
                  loaded[0] = true;
                  return own == null ? answer(watched, query) : answer(own, query);
                });
        String truth = own == null ? answer(direct, query) : answer(own, query);
        if (!truth.equals(cached)) {
          throw new AssertionError(
              "%s: %s gave %s from the cache, and %s from the database"
                  .formatted(context.get(), query, cached, truth));
        }
        comparisons++;
        hits += loaded[0] ? 0 : 1;
      }
    }

    @Override
    public void close() {
      molt.close();
    }
  }
}
