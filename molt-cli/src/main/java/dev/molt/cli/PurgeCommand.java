package dev.molt.cli;

import dev.molt.cli.redis.Node;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.InPlaceKeys;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code molt purge}. */
@Command(
    name = "purge",
    description =
        "Removes the strings under a prefix, such as those that RedisCacheManager left, or what a clear has left of a cache. Without --yes it only counts them.")
final class PurgeCommand extends Subcommand {
  private static final int EXAMPLES = 5;

  @Parameters(
      paramLabel = "PREFIX",
      description =
          "The literal start of the keys, such as products::, or with --cleared a cache's name.")
  String prefix = "";

  @Option(
      names = {"-y", "--yes"},
      description = "Really remove them.")
  boolean confirmed;

  @Option(
      names = "--rate",
      paramLabel = "N",
      converter = Amounts.Count.class,
      description = "Keys to scan each second. Default: 20k.")
  int rate = 20_000;

  @Option(
      names = "--cleared",
      description = "Remove only the values that a clear of this cache has made invalid.")
  boolean cleared;

  @Mixin CacheOptions caches = new CacheOptions();

  private final List<String> examples = new ArrayList<>();
  private long matched;
  private long removed;
  private long keptMolt;
  private long keptInPlace;
  private long keptOtherTypes;

  record Purged(
      String prefix,
      boolean dryRun,
      long matched,
      long removed,
      long keptMolt,
      long keptInPlace,
      long keptOtherTypes,
      List<String> examples)
      implements Report {
    @Override
    public Exit exit() {
      return Exit.doneIf(matched > 0);
    }

    @Override
    public List<String> lines() {
      List<String> lines = new ArrayList<>();
      if (matched == 0) {
        lines.add(
            "Found nothing to remove that starts with '"
                + prefix
                + "'."
                + (prefix.contains("*") ? " The prefix is literal: leave out the *." : ""));
      } else {
        lines.add(
            "%s %s starting with '%s', such as:"
                .formatted(
                    dryRun ? "Would remove" : "Removed",
                    Text.count(dryRun ? matched : removed, "key"),
                    prefix));
        examples.forEach(example -> lines.add("  " + example));
      }
      if (keptMolt > 0) {
        lines.add("Kept " + Text.count(keptMolt, "key") + " of Molt. Use 'molt clear' for those.");
      }
      if (keptInPlace > 0) {
        lines.add(
            "Kept "
                + Text.count(keptInPlace, "key")
                + " that Molt vouches for in place. Use 'molt clear --sweep' for those.");
      }
      if (keptOtherTypes > 0) {
        lines.add(
            "Kept "
                + Text.count(keptOtherTypes, "key")
                + " of other types, such as hashes and lists. RedisCacheManager writes only strings.");
      }
      if (dryRun && matched > 0) {
        lines.add("This was a dry run. Add --yes to remove them.");
      }
      return lines;
    }
  }

  @Override
  Report run(Terminal terminal) {
    if (prefix.isBlank()) {
      throw Failure.usage("The prefix is empty, which would match every key.");
    }
    if (cleared) {
      caches.check(prefix);
      try (Redis redis = connection.open(terminal)) {
        return new ClearedPurge(redis, confirmed).run(prefix, caches, terminal, rate);
      }
    }
    if (caches.prefix != null || caches.service.layout != null) {
      throw Failure.usage("--prefix and --layout need --cleared.");
    }
    try (Redis redis = connection.open(terminal)) {
      new Scan(redis, terminal, rate)
          .run(Text.glob(prefix) + "*", (node, keys) -> purge(redis, node, keys));
    } catch (Failure e) {
      throw confirmed && matched > 0
          ? new Failure(
              e.exit(),
              "Stopped after removing at least %s. Repeating it is safe. %s"
                  .formatted(Text.count(removed, "key"), e.getMessage()))
          : e;
    }
    return new Purged(
        prefix, !confirmed, matched, removed, keptMolt, keptInPlace, keptOtherTypes, examples);
  }

  private boolean purge(Redis redis, Node node, List<byte[]> keys) {
    List<byte[]> foreign = keys.stream().filter(key -> !InPlaceKeys.isMolts(key)).toList();
    keptMolt += keys.size() - foreign.size();
    List<String> types = node.forEach(foreign, RedisAsyncCommands::type);
    List<byte[]> strings = new ArrayList<>();
    for (int i = 0; i < foreign.size(); i++) {
      if (types.get(i).equals("string")) {
        strings.add(foreign.get(i));
      } else if (!types.get(i).equals("none")) {
        keptOtherTypes++;
      }
    }
    List<byte[]> leftovers = withoutVouched(redis, strings);
    keptInPlace += strings.size() - leftovers.size();
    matched += leftovers.size();
    leftovers.stream()
        .limit(EXAMPLES - examples.size())
        .forEach(key -> examples.add(Text.shorten(Text.of(key))));
    if (confirmed) {
      // One command a key, as the keys of a Cluster's node lie in different slots.
      removed +=
          node.forEach(leftovers, (commands, key) -> commands.unlink(key)).stream()
              .mapToLong(Long::longValue)
              .sum();
    }
    return true;
  }

  private static List<byte[]> withoutVouched(Redis redis, List<byte[]> keys) {
    try {
      List<Boolean> hasVoucher = InPlaceKeys.haveVouchers(redis, keys);
      return IntStream.range(0, keys.size())
          .filter(i -> !hasVoucher.get(i) || !InPlaceKeys.isVouchedFor(redis, keys.get(i)))
          .mapToObj(keys::get)
          .toList();
    } catch (Refusal e) {
      throw new Failure(
          e.exit(),
          "To tell leftovers from in-place values, purge must read the keys under molt:. "
              + e.getMessage());
    }
  }
}
