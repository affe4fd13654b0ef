package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.Footprint;
import dev.molt.cli.stored.InPlaceKeys;
import dev.molt.cli.stored.PlainPrefix;
import dev.molt.cli.stored.PrefixCensus;
import dev.molt.cli.stored.Service;
import dev.molt.cli.stored.StoredKey;
import dev.molt.cli.stored.Token;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Stripes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
   * @param service null in place, where all services share a cache
   * @param cache the name of a compact cache
   * @param prefix the prefix of an in-place cache; empty for all that have no usable one
   * @param stored its entries or plain keys, with those that are invalid and have yet to expire
   * @param generationAgeMillis the time since it was cleared or first opened
   */
  record Row(
      CacheLayout layout,
      @Nullable Service service,
      @Nullable String cache,
      @Nullable String prefix,
      @Nullable Long stored,
      @Nullable Long bytes,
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
      rows.add(
          List.of(
              "ENVIRONMENT",
              "SERVICE",
              "CACHE OR PREFIX",
              "LAYOUT",
              "STORED",
              "MEMORY",
              "CLEARED OR OPENED",
              "SCOPES"));
      for (Row row : caches) {
        Long age = row.generationAgeMillis;
        Optional<Service> owner = Optional.ofNullable(row.service);
        rows.add(
            List.of(
                owner.map(Service::environment).orElse("-"),
                owner.map(Service::name).orElse("-"),
                "".equals(row.prefix)
                    ? "(no usable prefix)"
                    : row.prefix == null ? String.valueOf(row.cache) : row.prefix,
                row.layout.toString(),
                row.stored == null ? "-" : Text.format("%,d", row.stored),
                row.bytes == null ? "-" : Text.size(row.bytes),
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
    final Footprint stored = new Footprint();
    long stripes;

    void add(byte[] whole, StoredKey key) {
      if (key.kind() == 'e') {
        stored.add(whole);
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
      Map<Prefix, String> tokens = new TreeMap<>(Comparator.comparing(Prefix::text));
      Scan scan = new Scan(redis, terminal, rate);
      scan.run(
          "*:{???}:[et]:*",
          (node, keys) -> {
            for (byte[] key : keys) {
              StoredKey.parse(key)
                  .filter(
                      own ->
                          (own.kind() == 'e' || own.isGeneration())
                              && service.allow(terminal, Service.of(own.namespace())))
                  .ifPresent(
                      own ->
                          tallies
                              .computeIfAbsent(
                                  new Id(Service.of(own.namespace()), own.cache()),
                                  id -> new Tally())
                              .add(key, own));
              InPlaceKeys.prefixOfToken(key)
                  .filter(prefix -> service.allow(CacheLayout.IN_PLACE))
                  .ifPresent(prefix -> tokens.putIfAbsent(prefix, Text.of(key)));
            }
            return true;
          });
      List<Row> rows = new ArrayList<>();
      tallies.forEach((id, tally) -> rows.add(row(redis, id, tally)));
      Map<Prefix, Footprint> counts = PrefixCensus.count(scan, tokens.keySet());
      tokens.forEach(
          (prefix, token) -> {
            if (counts.containsKey(prefix) || !prefix.isUsable()) {
              rows.add(row(redis, prefix, token, counts.get(prefix)));
            }
          });
      return new Listing(rows);
    }
  }

  private static Row row(Redis redis, Id id, Tally tally) {
    String token =
        id.service
            .namespace()
            .generation(id.cache)
            .in(Stripes.in(tally.stripes).findFirst().orElse(0));
    return new Row(
        CacheLayout.COMPACT,
        id.service,
        StoredKey.unescape(id.cache),
        null,
        tally.stored.count(),
        tally.stored.bytes(redis, false).orElse(null),
        tally.scopes,
        age(redis, token).orElse(null));
  }

  private static Row row(Redis redis, Prefix prefix, String token, @Nullable Footprint stored) {
    // A user who may read only one service's keys still gets the list.
    Long age = Refusal.ifAllowed(() -> age(redis, token)).flatMap(read -> read).orElse(null);
    return new Row(
        CacheLayout.IN_PLACE,
        null,
        null,
        new PlainPrefix(prefix).text(),
        stored == null ? null : stored.count(),
        stored == null ? null : stored.bytes(redis, true).orElse(null),
        Set.of(),
        age);
  }

  private static Optional<Long> age(Redis redis, String key) {
    return Token.read(redis, key).map(token -> (redis.ownerOf(key).now() - token.created()) / 1000);
  }
}
