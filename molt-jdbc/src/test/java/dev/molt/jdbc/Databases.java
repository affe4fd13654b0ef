package dev.molt.jdbc;

import dev.molt.testkit.MariaDb;
import dev.molt.testkit.Postgres;
import dev.molt.testkit.RedisServer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The servers that all tests of this module share. Each starts when it is first asked for. */
public final class Databases {
  public static final RedisServer REDIS = RedisServer.start();

  private static final Map<String, String> URLS = new ConcurrentHashMap<>();

  private Databases() {}

  public static Stream<String> names() {
    return Stream.of("H2", "PostgreSQL", "MariaDB")
        .filter(name -> !name.equals("MariaDB") || MariaDb.isInstalled());
  }

  public static String urlOf(String name) {
    return URLS.computeIfAbsent(
        name,
        first ->
            switch (name) {
              case "H2" -> "jdbc:h2:mem:molt;DB_CLOSE_DELAY=-1";
              case "PostgreSQL" -> Postgres.start().jdbcUrl();
              default -> MariaDb.start().jdbcUrl() + "&allowMultiQueries=true";
            });
  }
}
