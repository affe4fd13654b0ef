package dev.molt.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.molt.Molt;
import dev.molt.MoltBuilder;
import dev.molt.MoltCache;
import dev.molt.spi.CacheEvent;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.awaitility.Awaitility;

/** One instance of an application with no evict, whose cache is keyed by the text of a query. */
final class Shop implements AutoCloseable {
  final HikariDataSource pool = new HikariDataSource();
  final Molt molt;
  final AutoEvict autoEvict;
  final DataSource database;
  final MoltCache<String, String> cache;

  Shop(String databaseUrl, String group, Consumer<MoltBuilder> settings) {
    pool.setJdbcUrl(databaseUrl);
    pool.setMaximumPoolSize(2);
    MoltBuilder builder =
        Molt.builder(group).readTimeout(Duration.ofSeconds(5)).writeTimeout(Duration.ofSeconds(5));
    settings.accept(builder);
    molt = builder.build();
    autoEvict = AutoEvict.start(molt, group);
    database = autoEvict.watch(pool);
    cache = molt.cache("answers", String.class, own -> own.autoEvict(true).earlyRefresh(false));
  }

  String read(String query) {
    return cache.get(query, this::query);
  }

  /**
   * Reads until the value is stored, since a load stores nothing while a new catalogue is being
   * agreed on.
   */
  void warm(String query) {
    until("a hit", () -> read(query).equals(cache.getIfPresent(query)));
  }

  boolean has(String query) {
    return cache.getIfPresent(query) != null;
  }

  long count(CacheEvent event) {
    return cache.stats().count(event);
  }

  String query(String sql) {
    return run(database, sql);
  }

  void write(String sql) {
    run(database, sql);
  }

  static String run(DataSource source, String sql) {
    try (Connection connection = source.getConnection()) {
      return run(connection, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the first column of each row. */
  static String run(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      StringJoiner rows = new StringJoiner(",");
      if (statement.execute(sql)) {
        for (ResultSet found = statement.getResultSet(); found.next(); ) {
          rows.add(found.getString(1));
        }
      }
      return rows.toString();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    molt.close();
    pool.close();
  }

  static void until(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(30))
        .until(condition);
  }
}
