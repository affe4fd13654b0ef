package dev.molt.cli;

import static java.util.stream.Collectors.joining;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.Directory;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Terminal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say whose caches are meant, and in which layout. */
final class ServiceOptions {
  @Option(
      names = {"-s", "--service"},
      paramLabel = "NAME",
      description =
          "The application's molt.service, for compact caches. Default: MOLT_SERVICE, else the only one that fits, found by a scan.")
  @Nullable String service;

  @Option(
      names = {"-e", "--environment", "--env"},
      paramLabel = "NAME",
      description = "Its molt.environment. Default: MOLT_ENVIRONMENT.")
  @Nullable String environment;

  @Option(
      names = "--layout",
      paramLabel = "LAYOUT",
      converter = CacheLayout.Converter.class,
      description = "Only in-place or only compact caches. Default: both.")
  @Nullable CacheLayout layout;

  boolean allow(CacheLayout wanted) {
    return layout == null || layout == wanted;
  }

  /** Says whether a service is among those that the options allow. */
  boolean allow(Terminal terminal, Service found) {
    return allow(CacheLayout.COMPACT)
        && service(terminal).map(found.name()::equals).orElse(true)
        && environment(terminal).map(name -> name.equals(found.environment())).orElse(true);
  }

  /** Returns the service that is named, or else those in Redis that the options allow. */
  List<Service> candidates(Redis redis, Terminal terminal) {
    return named(terminal)
        .map(List::of)
        .orElseGet(
            () ->
                allowed(
                    terminal, Directory.scan(new Scan(redis, terminal, Scan.DEFAULT_RATE), null)));
  }

  List<Service> allowed(Terminal terminal, Directory directory) {
    return directory.services().stream().filter(one -> allow(terminal, one)).toList();
  }

  Optional<Service> named(Terminal terminal) {
    return service(terminal).map(name -> new Service(environment(terminal).orElse(null), name));
  }

  /** Refuses to choose among several services. */
  static Optional<Service> atMostOne(List<Service> found, String wanted) {
    if (found.size() > 1) {
      throw Failure.usage(
          "Several services have "
              + wanted
              + ". Choose one: "
              + found.stream().map(Service::options).collect(joining(", or "))
              + ". In-place caches need none: give --layout in-place.");
    }
    return found.stream().findFirst();
  }

  static Failure notFound(String wanted, Redis redis, List<String> notes) {
    return new Failure(
        Exit.ATTENTION,
        redis.endpoint()
            + " does not have "
            + wanted
            + ". 'molt caches' lists what it has."
            + notes.stream().map(note -> " " + note).collect(joining()));
  }

  private Optional<String> service(Terminal terminal) {
    return terminal.setting(service, "MOLT_SERVICE");
  }

  private Optional<String> environment(Terminal terminal) {
    return terminal.setting(environment, "MOLT_ENVIRONMENT");
  }
}
