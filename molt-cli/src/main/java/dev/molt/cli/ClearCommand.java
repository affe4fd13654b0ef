package dev.molt.cli;

import dev.molt.cli.redis.Delivery;
import dev.molt.cli.redis.Redis;
import dev.molt.cli.stored.PlainPrefix;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.cache.Tags;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Invalidation;
import java.time.Duration;
import java.util.ArrayList;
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
      description = "Clear only the entries of this scope, in compact caches.")
  @Nullable Scope scope;

  @Option(
      names = "--sweep",
      description =
          "Delete an in-place cache's plain keys, even if no client without Molt has been seen.")
  boolean sweep;

  @Option(
      names = "--wait",
      paramLabel = "TIME",
      converter = Amounts.Time.class,
      description = "The longest wait for a sweep. Default: 600s.")
  Duration longestWait = Duration.ofMinutes(10);

  @Mixin CacheOptions caches = new CacheOptions();

  @Override
  Report run(Terminal terminal) {
    check();
    try (Redis redis = connection.open(terminal)) {
      Invalidated done =
          scope == null
              ? clear(redis, caches.find(cache, redis, terminal))
              : cache == null
                  ? clearEverywhere(redis, terminal, scope)
                  : clearScope(redis, terminal, cache, scope);
      return done.logged(redis, terminal, caches.service, "clear", cache);
    }
  }

  private void check() {
    String prefix = caches.prefix;
    if (cache == null && scope == null && prefix == null) {
      throw Failure.usage("Name a cache, or give --prefix PREFIX or --scope NAME=VALUE.");
    }
    caches.check(cache);
    if (scope != null && (prefix != null || sweep || !caches.service.allow(CacheLayout.COMPACT))) {
      throw CacheOptions.noScopesInPlace();
    }
    if (prefix != null && !prefix.isEmpty() && !PlainPrefix.of(prefix).prefix().isUsable()) {
      throw Failure.usage(
          "Give the prefix with its separator, such as products::. Caches whose prefix has none are cleared together, with --prefix ''.");
    }
    if (sweep && "".equals(prefix)) {
      throw Failure.usage("A sweep needs a prefix. An empty one would match every key.");
    }
  }

  private Invalidated clear(Redis redis, CacheOptions.Found found) {
    Service owner = found.owner();
    if (owner == null && !found.inPlace()) {
      throw found.notFound(redis);
    }
    List<Invalidated.Part> parts = new ArrayList<>();
    List<String> notes = new ArrayList<>(found.notes());
    if (owner != null) {
      Name generation =
          owner.namespace().generation(Namespace.escape(Objects.requireNonNull(cache)));
      Delivery.send(redis, owner.namespace(), List.of(Invalidation.renew(generation, Stripes.ALL)));
      parts.add(
          new Invalidated.Part(
              CacheLayout.COMPACT, true, "Cleared cache '%s' of %s.".formatted(cache, owner)));
    }
    if (!found.inPlace()) {
      if (sweep) {
        notes.add("No in-place cache was swept. 'molt purge' removes the keys of an old library.");
      }
      return Invalidated.of(owner, parts, null, notes);
    }
    PlainPrefix prefix = PlainPrefix.of(Objects.requireNonNull(found.prefix()));
    boolean swept = prefix.clear(redis, sweep, longestWait);
    parts.add(new Invalidated.Part(CacheLayout.IN_PLACE, true, "Cleared " + prefix + "."));
    notes.add(0, otherClients(prefix, swept));
    return Invalidated.of(owner, parts, swept, notes);
  }

  private static String otherClients(PlainPrefix prefix, boolean swept) {
    if (swept) {
      return "Its plain keys were deleted, so the clear also reached clients without Molt.";
    }
    return "The plain keys stay, so the clear did not reach clients without Molt. "
        + (prefix.prefix().isUsable()
            ? "If there are any, add --sweep."
            : "A Cache.get with no loader may also still read them.");
  }

  private Invalidated clearEverywhere(Redis redis, Terminal terminal, Scope only) {
    Service owner =
        ServiceOptions.atMostOne(caches.service.candidates(redis, terminal), "a cache")
            .orElseThrow(
                () ->
                    ServiceOptions.notFound(
                        "a compact cache", redis, List.of("In-place caches have no scopes.")));
    Invalidation drop =
        new Tags(terminal.keySecret())
            .invalidationOfScope(owner.namespace(), only.name(), only.value());
    return drop(redis, terminal, owner, drop, "with the scope " + only, List.of());
  }

  private Invalidated clearScope(Redis redis, Terminal terminal, String name, Scope only) {
    CacheOptions.Found found = caches.find(name, redis, terminal);
    Service owner = found.owner();
    if (owner == null) {
      throw found.inPlace() ? CacheOptions.noScopesInPlace() : found.notFound(redis);
    }
    List<String> notes = new ArrayList<>(found.notes());
    if (found.inPlace()) {
      notes.add("The in-place cache of this name has no scopes, and was not cleared.");
    }
    Namespace namespace = owner.namespace();
    String escaped = Namespace.escape(name);
    Name token =
        namespace.scopeIn(escaped, new Tags(terminal.keySecret()).scope(only.name(), only.value()));
    Invalidation drop = Invalidation.drop(token, Stripes.ALL, namespace.generation(escaped));
    String subject = "of cache '%s' with the scope %s".formatted(name, only);
    return drop(redis, terminal, owner, drop, subject, notes);
  }

  private static Invalidated drop(
      Redis redis,
      Terminal terminal,
      Service owner,
      Invalidation drop,
      String subject,
      List<String> notes) {
    Invalidated.Part part = Invalidated.byDropping(redis, owner, drop, subject);
    List<String> all = new ArrayList<>(notes);
    if (!part.matched()) {
      all.add(Invalidated.secretHint(terminal));
    }
    return Invalidated.of(owner, List.of(part), null, all);
  }
}
