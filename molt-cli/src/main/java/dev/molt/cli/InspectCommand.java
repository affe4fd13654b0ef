package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.KeySearch;
import dev.molt.cli.stored.Leases;
import dev.molt.cli.stored.PlainTarget;
import dev.molt.cli.stored.PlainValidity;
import dev.molt.cli.stored.PlainValue;
import dev.molt.cli.stored.Service;
import dev.molt.cli.stored.StoredDependency;
import dev.molt.cli.stored.StoredValue;
import dev.molt.cli.stored.Target;
import dev.molt.cli.stored.Validity;
import dev.molt.cli.stored.Verdict;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.format.Entries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code molt inspect}. */
@Command(
    name = "inspect",
    description =
        "Shows an entry's age, TTL, size and readers or version, what it depends on, and whether it is valid. It only reads.")
final class InspectCommand extends Subcommand {
  @Mixin KeyOptions entry = new KeyOptions();

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      description = "A tag of the entry. Its validity is known only with all of them.")
  List<String> tags = new ArrayList<>();

  @Option(
      names = "--value",
      description = "Also show the value. An encrypted one needs MOLT_ENCRYPTION_KEYS.")
  boolean showValue;

  @Override
  Report run(Terminal terminal) {
    entry.check();
    try (Redis redis = connection.open(terminal)) {
      KeyOptions.Found found = entry.find(redis, terminal, true);
      KeySearch.Found compact = found.compact();
      PlainTarget plain = found.plain();
      List<Inspection> each = new ArrayList<>();
      if (compact != null) {
        each.add(inspect(redis, terminal, compact));
      }
      if (plain != null) {
        each.add(inspect(redis, terminal, plain));
      }
      each.sort(Comparator.comparing(Inspection::state));
      return each.get(0).with(each.size() > 1 ? each.get(1) : null, found.notes());
    }
  }

  private Inspection inspect(Redis redis, Terminal terminal, KeySearch.Found found) {
    return found.targets().stream()
        .flatMap(target -> inspect(redis, terminal, found.service(), target).stream())
        .min(Comparator.comparing(Inspection::state))
        .orElseGet(() -> missing(redis, found));
  }

  private Optional<Inspection> inspect(
      Redis redis, Terminal terminal, Service service, Target target) {
    String key = target.address().entryKey();
    return redis
        .get(key)
        .map(
            bytes -> {
              long now = redis.ownerOf(key).now();
              Verdict verdict =
                  new Validity(redis, target, tags, terminal.keySecret()).judge(bytes, now);
              List<StoredDependency> dependencies = StoredDependency.allOf(redis, bytes);
              return compact(
                  service,
                  StoredDependency.judge(verdict, dependencies),
                  key,
                  bytes.length,
                  values(terminal, key, bytes, now),
                  dependencies);
            });
  }

  private Inspection missing(Redis redis, KeySearch.Found found) {
    boolean leased =
        found.targets().stream().anyMatch(target -> Leases.isTaken(redis, target.address()));
    Verdict verdict = Verdict.missing(leased, "there is no such entry. " + found.hint());
    return compact(found.service(), verdict, null, 0, List.of(), List.of());
  }

  private Inspection compact(
      Service service,
      Verdict verdict,
      @Nullable String key,
      int bytes,
      List<StoredValue> values,
      List<StoredDependency> dependencies) {
    return new Inspection(
        CacheLayout.COMPACT,
        service,
        entry.cache,
        verdict.state(),
        verdict.reason(),
        key,
        bytes,
        values,
        dependencies,
        null,
        null,
        null,
        List.of());
  }

  private Inspection inspect(Redis redis, Terminal terminal, PlainTarget target) {
    String key = target.address().entryKey();
    byte[] plainKey = target.key().bytes();
    byte[] voucher = redis.get(key).orElse(null);
    byte[] plain = redis.get(plainKey).orElse(null);
    long pttl = redis.call(plainKey, commands -> commands.pttl(plainKey));
    long now = redis.ownerOf(key).now();
    String service = entry.caches.service.named(terminal).map(Service::name).orElse(null);
    List<StoredDependency> dependencies = StoredDependency.allOf(redis, voucher);
    Verdict verdict =
        StoredDependency.judge(
            new PlainValidity(redis, target, tags, terminal.keySecret()).judge(voucher, plain, now),
            dependencies);
    return new Inspection(
        CacheLayout.IN_PLACE,
        null,
        entry.cache,
        verdict.state(),
        verdict.reason(),
        voucher == null ? null : key,
        voucher == null ? 0 : voucher.length,
        voucher == null ? List.of() : values(terminal, key, voucher, now),
        dependencies,
        target.toString(),
        plain == null ? null : PlainValue.of(plain, pttl, voucher, now, service, showValue),
        null,
        List.of());
  }

  private List<StoredValue> values(Terminal terminal, String key, byte[] bytes, long now) {
    return Entries.payloads(bytes).stream()
        .map(
            payload ->
                StoredValue.of(
                    payload, now, showValue ? StoredValue.reveal(payload, key, terminal) : null))
        .toList();
  }
}
