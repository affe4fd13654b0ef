package dev.molt.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real MariaDB on a free port, with one empty database. */
public final class MariaDb extends DatabaseServer {

  private MariaDb(Resources resources, Path server) {
    super(resources, "mariadb", "molt");
    Path dir = resources.directory("molt-mariadb-");
    Path log = dir.resolve("server.log");
    Path init =
        Processes.write(
            dir.resolve("init.sql"),
            "create database molt;\ngrant all on molt.* to '%s'@'%s' identified by '%s';\n"
                .formatted(USER, Ports.HOST, password));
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

  private static Optional<Path> find() {
    return Stream.concat(path(), Stream.of(Path.of("/usr/sbin")))
        .map(dir -> dir.resolve("mariadbd"))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
