package dev.molt.cli;

import dev.molt.adapter.CacheOverride;
import dev.molt.adapter.Overrides;
import dev.molt.cli.redis.Delivery;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code molt override}. */
@Command(
    name = "override",
    description =
        "Changes a cache's settings for a while on every instance of a service, or lists such changes.",
    footer = {
      "%nExamples:",
      "  molt override products enabled=false --for 2h",
      "  molt override products ttl=30s audit=0.01",
      "  molt override products --undo"
    })
final class OverrideCommand extends Subcommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "CACHE", description = "The cache's name.")
  @Nullable String cache;

  @Parameters(
      index = "1..*",
      paramLabel = "SETTING=VALUE",
      description = "enabled, ttl or audit, with its value.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = "--for",
      paramLabel = "TIME",
      description = "How long it lasts, up to 7d. Default: 1h.")
  String life = CacheOverride.USUAL_LIFE;

  @Option(names = "--undo", description = "End the cache's overrides now.")
  boolean undo;

  @Mixin ServiceOptions service = new ServiceOptions();

  record Row(String cache, String setting, String value, String until, String by) {}

  /**
   * What is in force now. After a change, {@code reached} names the instances that confirmed it.
   */
  record Overridden(Service service, List<Row> overrides, @Nullable List<String> reached)
      implements Report {
    @Override
    public Exit exit() {
      return Exit.doneIf(reached == null || !reached.isEmpty());
    }

    @Override
    public List<String> lines() {
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("CACHE", "OVERRIDE", "UNTIL", "BY"));
      overrides.forEach(
          row -> rows.add(List.of(row.cache, row.setting + "=" + row.value, row.until, row.by)));
      List<String> lines =
          new ArrayList<>(
              overrides.isEmpty()
                  ? List.of("No override is in force for " + service + ".")
                  : Text.table(rows));
      if (reached != null) {
        lines.add(
            reached.isEmpty()
                ? "No instance has confirmed it. Check the names of the service and the cache. An idle instance takes it at its next call."
                : "Reached %s: %s. An idle one takes it at its next call."
                    .formatted(Text.count(reached.size(), "instance"), String.join(", ", reached)));
      }
      return lines;
    }
  }

  @Override
  Report run(Terminal terminal) {
    if (undo && (cache == null || !settings.isEmpty())) {
      throw Failure.usage("--undo takes the cache's name and no setting.");
    }
    if (cache != null && settings.isEmpty() && cache.contains("=")) {
      throw Failure.usage("Give the cache's name before the setting.");
    }
    List<CacheOverride> wanted = settings.stream().map(typed -> parse(typed, terminal)).toList();
    Service owner =
        service
            .named(terminal)
            .orElseThrow(
                () ->
                    Failure.usage(
                        "Give --service or set MOLT_SERVICE. It is the application's molt.service, or else its spring.application.name."));
    try (Redis redis = connection.open(terminal)) {
      return Delivery.withOverrides(
          redis, owner.namespace(), board -> apply(board, owner, wanted, terminal));
    }
  }

  private Overridden apply(
      Overrides board, Service owner, List<CacheOverride> wanted, Terminal terminal) {
    List<CacheOverride> changes =
        undo ? inForce(board).map(one -> one.undoneBy(terminal.user())).toList() : wanted;

    List<String> reached = changes.isEmpty() ? null : board.spread(changes);
    return new Overridden(
        owner,
        inForce(board)
            .map(
                one ->
                    new Row(
                        one.cache(),
                        one.setting(),
                        one.value(),
                        one.until().truncatedTo(ChronoUnit.SECONDS).toString(),
                        one.by()))
            .toList(),
        reached);
  }

  private Stream<CacheOverride> inForce(Overrides board) {
    return board.inForce().stream().filter(one -> cache == null || one.cache().equals(cache));
  }

  private CacheOverride parse(String typed, Terminal terminal) {
    String[] parts = typed.split("=", 2);
    if (parts.length < 2) {
      throw Failure.usage("Write a setting as NAME=VALUE, such as enabled=false.");
    }
    try {
      return CacheOverride.of(
          Objects.requireNonNull(cache), parts[0], parts[1], life, terminal.user());
    } catch (IllegalArgumentException e) {
      throw Failure.usage(String.valueOf(e.getMessage()));
    }
  }
}
