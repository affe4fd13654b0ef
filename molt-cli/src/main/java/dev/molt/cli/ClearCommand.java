package dev.molt.cli;

import dev.molt.cli.redis.Delivery;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.engine.Tags;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Invalidation;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code molt clear}. */
@Command(name = "clear", description = "Clears a cache, or one scope in it or in every cache.")
final class ClearCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "CACHE",
      description = "The cache's name. With --scope alone, every cache.")
  @Nullable String cache;

  @Option(
      names = "--scope",
      paramLabel = "NAME=VALUE",
      converter = Scope.Converter.class,
      description = "Clear only the entries of this scope.")
  @Nullable Scope scope;

  @Mixin ServiceOptions service = new ServiceOptions();

  @Override
  Report run(Terminal terminal) {
    if (cache == null && scope == null) {
      throw Failure.usage("Name a cache, or give --scope NAME=VALUE.");
    }
    try (Redis redis = connection.open(terminal)) {
      Service owner =
          cache == null ? service.any(redis, terminal) : service.ownerOf(cache, redis, terminal);
      return scope == null
          ? clear(redis, owner, Objects.requireNonNull(cache))
          : clear(redis, terminal, owner, scope);
    }
  }

  private static Report clear(Redis redis, Service owner, String name) {
    Name generation = owner.namespace().generation(Namespace.escape(name));
    Delivery.send(redis, owner.namespace(), List.of(Invalidation.renew(generation, Stripes.ALL)));
    return new Invalidated(owner, true, "Cleared cache '%s' of %s.".formatted(name, owner));
  }

  private Report clear(Redis redis, Terminal terminal, Service owner, Scope only) {
    Namespace namespace = owner.namespace();
    Tags tags = new Tags(terminal.keySecret());
    if (cache == null) {
      Invalidation drop = tags.invalidationOfScope(namespace, only.name(), only.value());
      return Invalidated.byDropping(redis, terminal, owner, drop, "with the scope " + only);
    }
    String escaped = Namespace.escape(cache);
    Name token = namespace.scopeIn(escaped, tags.scope(only.name(), only.value()));
    Invalidation drop = Invalidation.drop(token, Stripes.ALL, namespace.generation(escaped));
    return Invalidated.byDropping(
        redis, terminal, owner, drop, "of cache '%s' with the scope %s".formatted(cache, only));
  }
}
