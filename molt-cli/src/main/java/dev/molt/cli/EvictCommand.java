package dev.molt.cli;

import dev.molt.cli.redis.Delivery;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.KeySearch;
import dev.molt.cli.stored.PlainTarget;
import dev.molt.cli.stored.Target;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.format.Namespace;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code molt evict}. */
@Command(name = "evict", description = "Evicts one key, in all its variants.")
final class EvictCommand extends Subcommand {
  @Mixin KeyOptions entry = new KeyOptions();

  @Override
  Report run(Terminal terminal) {
    entry.check();
    try (Redis redis = connection.open(terminal)) {
      KeyOptions.Found found = entry.find(redis, terminal, false);
      KeySearch.Found compact = found.compact();
      PlainTarget plain = found.plain();
      List<Invalidated.Part> parts = new ArrayList<>();
      // Also without an entry, an evict stops a load that read the source before it.
      if (compact != null) {
        parts.add(evict(redis, compact));
      }
      if (plain != null) {
        parts.add(evict(redis, plain));
      }
      return Invalidated.of(compact == null ? null : compact.service(), parts, null, found.notes())
          .logged(redis, terminal, entry.caches.service, "evict", entry.cache);
    }
  }

  private Invalidated.Part evict(Redis redis, KeySearch.Found found) {
    List<Target> present = found.targets().stream().filter(target -> target.isIn(redis)).toList();
    Delivery.send(
        redis,
        found.service().namespace(),
        found.targets().stream().map(Target::eviction).distinct().toList());
    String where = "cache '%s' of %s".formatted(entry.cache, found.service());
    if (present.isEmpty()) {
      return new Invalidated.Part(
          CacheLayout.COMPACT,
          false,
          "Found no key '%s' in %s. %s".formatted(entry.key, where, found.hint()));
    }
    boolean variants = present.stream().anyMatch(target -> target.layout().hasVariants());
    String caveat =
        found.missesHashes()
            ? " The cache also has hashed names. Unless those are only its long keys, set MOLT_KEY_SECRET and evict again."
            : "";
    return new Invalidated.Part(
        CacheLayout.COMPACT,
        true,
        "Evicted '%s'%s from %s.%s"
            .formatted(entry.key, variants ? " in all its variants" : "", where, caveat));
  }

  private static Invalidated.Part evict(Redis redis, PlainTarget target) {
    String type = target.type(redis);
    if (!type.equals("string") && !type.equals("none")) {
      return new Invalidated.Part(
          CacheLayout.IN_PLACE,
          false,
          "Kept '%s': it is a %s, and a cached value is a string.".formatted(target, type));
    }
    boolean present = target.isIn(redis);
    Delivery.send(redis, Namespace.IN_PLACE, target.eviction());
    return new Invalidated.Part(
        CacheLayout.IN_PLACE,
        present,
        present
            ? "Evicted the plain key '%s', for clients with and without Molt.".formatted(target)
            : "Found no plain key '%s'.".formatted(target));
  }
}
