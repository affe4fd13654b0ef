package dev.molt.testkit;

import java.io.File;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A real, empty database on a free port.
 *
 * <pre>{@code
 * try (DatabaseServer db = Postgres.start();
 *     Connection c = DriverManager.getConnection(db.jdbcUrl())) {
 *   c.createStatement().execute("create table product (id bigint)");
 * }
 * }</pre>
 */
public abstract class DatabaseServer implements AutoCloseable {
  static final String USER = "molt";

  final Resources resources;
  final int port = Ports.free();
  final String password = UUID.randomUUID().toString();
  private final String driver;
  private final String database;

  DatabaseServer(Resources resources, String driver, String database) {
    this.resources = resources;
    this.driver = driver;
    this.database = database;
  }

  /** Returns a URL that holds the user and the password. */
  public final String jdbcUrl() {
    return "jdbc:%s://%s:%s/%s?user=%s&password=%s"
        .formatted(driver, Ports.HOST, port, database, USER, password);
  }

  @Override
  public final void close() {
    resources.close();
  }

  /** Returns the folders of the {@code PATH}. */
  static Stream<Path> path() {
    return Stream.of(
            Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
        .map(Path::of);
  }
}
