package dev.molt.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A real MariaDB on a free port, with one empty database.
 *
 * <pre>{@code
 * try (MariaDb db = MariaDb.start();
 *     Connection c = DriverManager.getConnection(db.jdbcUrl(), db.user(), db.password())) {
 *   c.createStatement().execute("create table product (id bigint)");
 * }
 * }</pre>
 */
public final class MariaDb implements AutoCloseable {
  private final Resources resources;
  private final int port = Ports.free();
  private final String password = UUID.randomUUID().toString();

  private MariaDb(Resources resources, Path server) {
    this.resources = resources;
    Path dir = resources.directory("molt-mariadb-");
    Path log = dir.resolve("server.log");
    Path init =
        Processes.write(
            dir.resolve("init.sql"),
            "create database molt;\ngrant all on molt.* to '%s'@'%s' identified by '%s';\n"
                .formatted(user(), Ports.HOST, password));
    List<String> common =
        List.of(
            "--no-defaults",
            "--datadir=" + dir.resolve("data"),
            "--user=" + System.getProperty("user.name"),
            "--innodb-log-file-size=8M",
            "--skip-name-resolve");
    Processes.run(dir, Stream.concat(Stream.of("mariadb-install-db"), common.stream()).toList());
    List<String> own =
        List.of(
            "--bind-address=" + Ports.HOST,
            "--port=" + port,
            "--socket=" + dir.resolve("socket"),
            "--init-file=" + init);
    List<String> command =
        Stream.of(List.of(server.toString()), common, own).flatMap(List::stream).toList();
    Process process =
        resources.process(
            new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()));
    Waits.until(
        "MariaDB to start",
        () -> !process.isAlive() || Processes.read(log).contains("ready for connections"));
    if (!process.isAlive()) {
      throw new IllegalStateException("MariaDB did not start:\n" + Processes.read(log));
    }
  }

  /** Starts a server, and returns when it accepts connections. */
  public static MariaDb start() {
    Path server = find().orElseThrow(() -> new IllegalStateException("MariaDB is not installed"));
    Resources resources = new Resources();
    return resources.closingOnFailure(() -> new MariaDb(resources, server));
  }

  /** Returns whether the server is on the path, or where Debian puts it. */
  public static boolean isInstalled() {
    return find().isPresent();
  }

  public String jdbcUrl() {
    return "jdbc:mariadb://" + Ports.HOST + ":" + port + "/molt";
  }

  public String user() {
    return "molt";
  }

  public String password() {
    return password;
  }

  @Override
  public void close() {
    resources.close();
  }

  private static Optional<Path> find() {
    String path =
        Objects.requireNonNullElse(System.getenv("PATH"), "") + File.pathSeparator + "/usr/sbin";
    return Stream.of(path.split(File.pathSeparator))
        .map(dir -> Path.of(dir, "mariadbd"))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
