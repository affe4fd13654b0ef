package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.CacheScan;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code molt keys}. */
@Command(
    name = "keys",
    description =
        "Lists a cache's keys, each as the arguments that inspect and evict take. It only reads.")
final class KeysCommand extends Subcommand {
  @Parameters(paramLabel = "CACHE", description = "The cache's name.")
  String cache = "";

  @Option(
      names = "--containing",
      paramLabel = "TEXT",
      description = "Only keys that have this text, also in a scope.")
  String containing = "";

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Amounts.Count.class,
      description = "The most to list. Default: 100.")
  int limit = 100;

  @Mixin CacheOptions caches = new CacheOptions();

  /** Each key is a list of arguments. */
  record Listing(List<List<String>> keys, boolean more, List<String> notes) implements Report {
    @Override
    public Exit exit() {
      return Exit.doneIf(!keys.isEmpty());
    }

    @Override
    public List<String> lines() {
      List<String> lines = new ArrayList<>();
      keys.forEach(
          key -> lines.add(key.stream().map(Listing::quoted).collect(Collectors.joining(" "))));
      if (keys.isEmpty() || more) {
        lines.add(
            more
                ? "# There are more. Raise --limit, or narrow them with --containing."
                : "# Found no keys.");
      }
      notes.forEach(note -> lines.add("# " + note));
      return lines;
    }

    private static String quoted(String word) {
      return word.matches("[\\w.,:=/@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
  }

  @Override
  Report run(Terminal terminal) {
    caches.check(cache);
    try (Redis redis = connection.open(terminal)) {
      CacheOptions.Found found = caches.require(cache, redis, terminal);
      Service owner = found.owner();
      String prefix = found.knownPrefix();
      CacheScan scan = new CacheScan(new Scan(redis, terminal, Scan.DEFAULT_RATE));
      Set<List<String>> keys = new LinkedHashSet<>();
      if (owner != null) {
        scan.entries(owner, cache, (name, key) -> add(keys, key.typedScopes(), key.typedKey()));
      }
      if (prefix != null && keys.size() <= limit) {
        scan.plainKeys(
            prefix, key -> add(keys, List.of(), Text.of(key).substring(prefix.length())));
      }
      return new Listing(
          keys.stream().limit(limit).sorted(Comparator.comparing(List::toString)).toList(),
          keys.size() > limit,
          found.notes());
    }
  }

  /** Returns whether to go on. */
  private boolean add(Set<List<String>> keys, List<String> scopes, String key) {
    if (key.contains(containing) || scopes.stream().anyMatch(scope -> scope.contains(containing))) {
      List<String> options = new ArrayList<>();
      scopes.forEach(scope -> options.addAll(List.of("--scope", scope)));
      if (caches.prefix != null) {
        options.addAll(List.of("--prefix", caches.prefix));
      }
      Stream<List<String>> parts =
          key.startsWith("-")
              ? Stream.of(options, List.of("--", cache, key))
              : Stream.of(List.of(cache, key), options);
      keys.add(parts.flatMap(List::stream).toList());
    }
    return keys.size() <= limit;
  }
}
