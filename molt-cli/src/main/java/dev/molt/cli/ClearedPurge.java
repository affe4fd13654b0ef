package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.CacheScan;
import dev.molt.cli.stored.DeadEntries;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import java.util.List;

/** {@code molt purge --cleared}, which frees what a clear has left of one cache. */
final class ClearedPurge {
  private final Redis redis;
  private final boolean confirmed;
  private long dead;
  private long kept;

  record Freed(String cache, boolean dryRun, long cleared, long kept) implements Report {
    @Override
    public Exit exit() {
      return Exit.doneIf(cleared > 0);
    }

    @Override
    public List<String> lines() {
      String counts =
          "%s %s that a clear had left of the cache '%s', and kept %s."
              .formatted(
                  dryRun ? "Would remove" : "Removed",
                  Text.count(cleared, "value"),
                  cache,
                  Text.count(kept, "other"));
      return dryRun && cleared > 0
          ? List.of(counts, "This was a dry run. Add --yes to remove them.")
          : List.of(counts);
    }
  }

  ClearedPurge(Redis redis, boolean confirmed) {
    this.redis = redis;
    this.confirmed = confirmed;
  }

  Freed run(String cache, CacheOptions caches, Terminal terminal, int rate) {
    CacheOptions.Found found = caches.require(cache, redis, terminal);
    Service owner = found.owner();
    String prefix = found.knownPrefix();
    CacheScan scan = new CacheScan(new Scan(redis, terminal, rate));
    DeadEntries judge = new DeadEntries(redis, terminal.keySecret());
    if (owner != null) {
      scan.entries(
          owner, cache, (name, key) -> remove(judge.isDead(name, key) ? List.of(name) : List.of()));
    }
    if (prefix != null) {
      scan.plainKeys(prefix, key -> remove(judge.keysOfDead(key)));
    }
    return new Freed(cache, !confirmed, dead, kept);
  }

  private boolean remove(List<byte[]> keysOfOneValue) {
    if (keysOfOneValue.isEmpty()) {
      kept++;
      return true;
    }
    dead++;
    if (confirmed) {
      keysOfOneValue.forEach(key -> redis.call(key, commands -> commands.unlink(key)));
    }
    return true;
  }
}
