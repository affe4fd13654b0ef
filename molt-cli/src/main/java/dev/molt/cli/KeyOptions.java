package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.KeySearch;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.format.Namespace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name one entry. */
final class KeyOptions {
  @Parameters(index = "0", paramLabel = "CACHE", description = "The cache's name.")
  String cache = "";

  @Parameters(
      index = "1",
      paramLabel = "KEY",
      description = "The key: 42, or as it stands in Redis, such as '[args|42,en]'.")
  String key = "";

  @Option(
      names = {"--scope", "--variant"},
      paramLabel = "NAME=VALUE",
      converter = Scope.Converter.class,
      description = "The value of a scope or variant. Repeat it for each.")
  List<Scope> scopes = new ArrayList<>();

  @Mixin ServiceOptions service = new ServiceOptions();

  /** Fails, saying what is missing, unless the arguments are enough to reach the key. */
  KeySearch.Found find(Redis redis, Terminal terminal, boolean needsVariants) {
    Service owner = service.ownerOf(cache, redis, terminal);

    return new KeySearch(owner, cache, key, valuesByName(), terminal.keySecret())
        .run(new Scan(redis, terminal, Scan.DEFAULT_RATE), needsVariants);
  }

  private Map<String, String> valuesByName() {
    Map<String, String> values = new LinkedHashMap<>();
    for (Scope scope : scopes) {
      if (values.put(Namespace.escape(scope.name()), scope.value()) != null) {
        throw Failure.usage("The scope '" + scope.name() + "' is given twice.");
      }
    }
    return values;
  }
}
