package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.KeySearch;
import dev.molt.cli.stored.Service;
import dev.molt.cli.stored.StoredValue;
import dev.molt.cli.stored.Target;
import dev.molt.cli.stored.Validity;
import dev.molt.cli.stored.Verdict;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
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
        "Shows an entry's age, TTL, version and size, and whether it is valid. It only reads.")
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

  record Inspection(
      Service service,
      String cache,
      Verdict.State state,
      String reason,
      @Nullable String redisKey,
      int bytes,
      List<StoredValue> values)
      implements Report {
    @Override
    public Exit exit() {
      return Exit.doneIf(state == Verdict.State.VALID);
    }

    @Override
    public List<String> lines() {
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("Cache", "'" + cache + "' of " + service));
      rows.add(List.of("State", state + ": " + reason));
      if (redisKey != null) {
        rows.add(List.of("Redis key", redisKey));
        rows.add(List.of("Size", Text.size(bytes)));
      }
      for (StoredValue value : values) {
        if (values.size() > 1) {
          rows.add(List.of("", ""));
        }
        rows.addAll(value.rows());
      }
      return Text.table(rows);
    }
  }

  @Override
  Report run(Terminal terminal) {
    try (Redis redis = connection.open(terminal)) {
      KeySearch.Found found = entry.find(redis, terminal, true);
      return found.targets().stream()
          .flatMap(target -> inspect(redis, terminal, found.service(), target).stream())
          .min(Comparator.comparing(Inspection::state))
          .orElseGet(() -> missing(redis, found));
    }
  }

  private Optional<Inspection> inspect(
      Redis redis, Terminal terminal, Service service, Target target) {
    String key = target.address().entryKey();
    return redis
        .get(key)
        .map(
            bytes -> {
              long now = redis.ownerOf(key).now();
              List<StoredValue> values =
                  Entries.payloads(bytes).stream()
                      .map(
                          payload ->
                              StoredValue.of(
                                  payload,
                                  now,
                                  showValue ? StoredValue.reveal(payload, key, terminal) : null))
                      .toList();
              Verdict verdict =
                  new Validity(redis, target, tags, terminal.keySecret()).judge(bytes, now);
              return new Inspection(
                  service,
                  entry.cache,
                  verdict.state(),
                  verdict.reason(),
                  key,
                  bytes.length,
                  values);
            });
  }

  private Inspection missing(Redis redis, KeySearch.Found found) {
    boolean leased =
        found.targets().stream().anyMatch(target -> redis.exists(target.address().leaseKey()));
    String reason =
        leased
            ? "a load of this key is under way, or ended without storing a value."
            : "there is no such entry. " + found.hint();
    return new Inspection(
        found.service(), entry.cache, Verdict.State.MISSING, reason, null, 0, List.of());
  }
}
