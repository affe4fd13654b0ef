package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.Service;
import dev.molt.cli.stored.StoredKey;
import dev.molt.cli.stored.Token;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Stripes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code molt caches}. */
@Command(name = "caches", description = "Lists Molt's caches. It only reads.")
final class CachesCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "URL", description = "The same as --url.")
  @Nullable String url;

  @Option(
      names = "--rate",
      paramLabel = "N",
      converter = Amounts.Count.class,
      description = "Keys to scan each second. Default: 100k.")
  int rate = Scan.DEFAULT_RATE;

  @Mixin ServiceOptions service = new ServiceOptions();

  /**
   * One cache.
   *
   * @param stored its entries in Redis, with those that are invalid and have yet to expire
   * @param generationAgeMillis the time since it was cleared or first opened
   */
  record Row(
      Service service,
      String cache,
      long stored,
      Set<String> scopes,
      @Nullable Long generationAgeMillis) {}

  record Listing(List<Row> caches) implements Report {
    @Override
    public Exit exit() {
      return Exit.DONE;
    }

    @Override
    public List<String> lines() {
      if (caches.isEmpty()) {
        return List.of("Found no Molt caches.");
      }
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("ENVIRONMENT", "SERVICE", "CACHE", "STORED", "CLEARED OR OPENED", "SCOPES"));
      for (Row row : caches) {
        Long age = row.generationAgeMillis;
        rows.add(
            List.of(
                Objects.requireNonNullElse(row.service.environment(), "-"),
                row.service.name(),
                row.cache,
                Text.format("%,d", row.stored),
                age == null ? "-" : Text.millis(age.doubleValue()) + " ago",
                row.scopes.isEmpty() ? "-" : String.join(",", row.scopes)));
      }
      return Text.table(rows);
    }
  }

  private record Id(Service service, String cache) {}

  /** What the scan has seen of one cache. */
  private static final class Tally {
    final Set<String> scopes = new LinkedHashSet<>();
    long stored;
    long stripes;

    void add(StoredKey key) {
      if (key.kind() == 'e') {
        stored++;
        key.scopeNames().forEach(name -> scopes.add(StoredKey.unescape(name)));
      } else {
        stripes |= Stripes.only(key.stripe());
      }
    }
  }

  @Override
  Report run(Terminal terminal) {
    try (Redis redis = connection.open(terminal, url)) {
      Map<Id, Tally> tallies =
          new TreeMap<>(
              Comparator.comparing((Id id) -> id.service.options()).thenComparing(Id::cache));
      new Scan(redis, terminal, rate)
          .run(
              "cache:*",
              (node, keys) -> {
                for (StoredKey key : StoredKey.parseAll(keys)) {
                  Service owner = Service.of(key.namespace());
                  if ((key.kind() == 'e' || key.isGeneration()) && service.allow(terminal, owner)) {
                    tallies.computeIfAbsent(new Id(owner, key.cache()), id -> new Tally()).add(key);
                  }
                }
                return true;
              });
      return new Listing(
          tallies.entrySet().stream()
              .map(one -> row(redis, one.getKey(), one.getValue()))
              .toList());
    }
  }

  private static Row row(Redis redis, Id id, Tally tally) {
    String key =
        id.service
            .namespace()
            .generation(id.cache)
            .in(Stripes.in(tally.stripes).findFirst().orElse(0));
    Long age =
        Token.read(redis, key)
            .map(token -> (redis.ownerOf(key).now() - token.created()) / 1000)
            .orElse(null);
    return new Row(id.service, StoredKey.unescape(id.cache), tally.stored, tally.scopes, age);
  }
}
