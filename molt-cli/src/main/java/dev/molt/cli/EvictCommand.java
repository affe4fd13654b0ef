package dev.molt.cli;

import dev.molt.cli.redis.Delivery;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.KeySearch;
import dev.molt.cli.stored.Target;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code molt evict}. */
@Command(name = "evict", description = "Evicts one key, in all its variants.")
final class EvictCommand extends Subcommand {
  @Mixin KeyOptions entry = new KeyOptions();

  @Override
  Report run(Terminal terminal) {
    try (Redis redis = connection.open(terminal)) {
      KeySearch.Found found = entry.find(redis, terminal, false);
      List<Target> present = found.targets().stream().filter(target -> target.isIn(redis)).toList();
      // Also without an entry, the evict stops a load that read the source before it.
      Delivery.send(
          redis,
          found.service().namespace(),
          found.targets().stream().map(Target::eviction).distinct().toList());
      String where = "cache '%s' of %s".formatted(entry.cache, found.service());
      if (present.isEmpty()) {
        return new Invalidated(
            found.service(),
            false,
            "Found no key '%s' in %s. %s".formatted(entry.key, where, found.hint()));
      }
      boolean variants = present.stream().anyMatch(target -> target.layout().hasVariants());
      String caveat =
          found.missesHashes()
              ? " The cache also has hashed names. Unless those are only its long keys, set MOLT_KEY_SECRET and evict again."
              : "";
      return new Invalidated(
          found.service(),
          true,
          "Evicted '%s'%s from %s.%s"
              .formatted(entry.key, variants ? " in all its variants" : "", where, caveat));
    }
  }
}
