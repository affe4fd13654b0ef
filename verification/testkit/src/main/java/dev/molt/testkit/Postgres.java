package dev.molt.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A real, empty PostgreSQL on a free port, with {@code fsync} off. PostgreSQL refuses to run as
 * root, so root runs it as the user {@code postgres}.
 */
public final class Postgres extends DatabaseServer {
  private final Path binaries;
  private final Path dir;

  private final boolean root = "root".equals(System.getProperty("user.name"));

  private Postgres(Resources resources, Path binaries) {
    super(resources, "postgresql", "postgres");
    this.binaries = binaries;
    this.dir = resources.directory("molt-postgres-");
    Processes.write(dir.resolve("password"), password);
    if (root) {
      Processes.run(dir, List.of("chown", "-R", "postgres", "."));
    }
    String settings =
        "-p %d -h %s -k '' -c fsync=off -c synchronous_commit=off -c max_connections=300"
            .formatted(port, Ports.HOST);
    resources.open(
        () -> {
          run(
              "initdb",
              "-U",
              USER,
              "--pwfile=password",
              "-A",
              "md5",
              "-N",
              "--no-locale",
              "-E",
              "UTF8");
          run("pg_ctl", "-w", "-l", "postgres.log", "-o", settings, "start");
          return dir;
        },
        started -> run("pg_ctl", "-w", "-m", "immediate", "stop"));
  }

  /** Starts a server, and returns when it accepts connections. */
  public static Postgres start() {
    Path binaries =
        findBinaries().orElseThrow(() -> new IllegalStateException("PostgreSQL is not installed"));
    Resources resources = new Resources();
    return resources.closingOnFailure(() -> new Postgres(resources, binaries));
  }

  /** Returns whether the server is on the path, or where Debian or Homebrew put it. */
  public static boolean isInstalled() {
    return findBinaries().isPresent();
  }

  private void run(String program, String... args) {
    List<String> command = new ArrayList<>();
    if (root) {
      command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"));
    }
    command.addAll(List.of(binaries.resolve(program).toString(), "-D", "data"));
    command.addAll(List.of(args));
    Processes.run(dir, command);
  }

  private static Optional<Path> findBinaries() {
    return Stream.concat(
            path(),
            Stream.of("/usr/lib/postgresql", "/opt/homebrew/opt", "/usr/local/opt")
                .map(Path::of)
                .filter(Files::isDirectory)
                .flatMap(parent -> newestFirst(parent).stream())
                .map(version -> version.resolve("bin")))
        .filter(
            bin -> Stream.of("postgres", "initdb").map(bin::resolve).allMatch(Files::isExecutable))
        .map(Path::toAbsolutePath)
        .findFirst();
  }

  private static List<Path> newestFirst(Path parent) {
    try (Stream<Path> children = Files.list(parent)) {
      return children.sorted(Comparator.reverseOrder()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
