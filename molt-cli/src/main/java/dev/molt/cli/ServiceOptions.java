package dev.molt.cli;

import static java.util.stream.Collectors.joining;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.Service;
import dev.molt.cli.stored.StoredKey;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.format.Namespace;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say whose caches are meant. */
final class ServiceOptions {
  @Option(
      names = {"-s", "--service"},
      paramLabel = "NAME",
      description =
          "The application's molt.service. Default: MOLT_SERVICE, else the only one that fits, found by a scan.")
  @Nullable String service;

  @Option(
      names = {"-e", "--environment", "--env"},
      paramLabel = "NAME",
      description = "Its molt.environment. Default: MOLT_ENVIRONMENT.")
  @Nullable String environment;

  /** Says whether a service is among those that the options allow. */
  boolean allow(Terminal terminal, Service found) {
    return service(terminal).map(found.name()::equals).orElse(true)
        && environment(terminal).map(name -> name.equals(found.environment())).orElse(true);
  }

  /** Returns the service that is named, or else the only one in Redis. */
  Service any(Redis redis, Terminal terminal) {
    return named(terminal).orElseGet(() -> only(redis, terminal, "*", "a cache"));
  }

  /** Returns the service that is named or else the only one, provided that it has this cache. */
  Service ownerOf(String cache, Redis redis, Terminal terminal) {
    if (cache.isBlank()) {
      throw Failure.usage("The cache's name is empty.");
    }
    String escaped = Namespace.escape(cache);
    String wanted = "a cache named '" + cache + "'";
    Service owner = named(terminal).orElseGet(() -> only(redis, terminal, escaped, wanted));
    if (!redis.exists(owner.namespace().generation(escaped))) {
      throw notFound(wanted + " for " + owner, redis);
    }
    return owner;
  }

  private Optional<Service> named(Terminal terminal) {
    return service(terminal).map(name -> new Service(environment(terminal).orElse(null), name));
  }

  private Service only(Redis redis, Terminal terminal, String cacheGlob, String wanted) {
    Set<Service> found = new TreeSet<>(Comparator.comparing(Service::options));
    new Scan(redis, terminal, Scan.DEFAULT_RATE)
        .run(
            "cache:*:{???}:t:" + cacheGlob + "::",
            (node, keys) -> {
              StoredKey.parseAll(keys).stream()
                  .filter(StoredKey::isGeneration)
                  .map(key -> Service.of(key.namespace()))
                  .filter(one -> allow(terminal, one))
                  .forEach(found::add);
              return true;
            });
    if (found.size() > 1) {
      throw Failure.usage(
          "Several services have "
              + wanted
              + ". Choose one: "
              + found.stream().map(Service::options).collect(joining(", or ")));
    }
    return found.stream().findFirst().orElseThrow(() -> notFound(wanted, redis));
  }

  private static Failure notFound(String wanted, Redis redis) {
    return new Failure(
        Exit.ATTENTION,
        redis.endpoint() + " does not have " + wanted + ". 'molt caches' lists what it has.");
  }

  private Optional<String> service(Terminal terminal) {
    return terminal.setting(service, "MOLT_SERVICE");
  }

  private Optional<String> environment(Terminal terminal) {
    return terminal.setting(environment, "MOLT_ENVIRONMENT");
  }
}
