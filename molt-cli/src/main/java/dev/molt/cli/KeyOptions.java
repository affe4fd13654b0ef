package dev.molt.cli;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.InPlaceKeys;
import dev.molt.cli.stored.KeySearch;
import dev.molt.cli.stored.PlainTarget;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Terminal;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Namespace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name one entry. */
final class KeyOptions {
  @Parameters(index = "0", arity = "0..1", paramLabel = "CACHE", description = "The cache's name.")
  @Nullable String cache;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "KEY",
      description = "The key: 42, or as it stands in Redis, such as '[args|42,en]'.")
  @Nullable String key;

  @Option(
      names = "--plain-key",
      paramLabel = "KEY",
      description =
          "The whole Redis key of an in-place value, such as acme:products::42, instead of CACHE and KEY.")
  @Nullable String plainKey;

  @Option(
      names = {"--scope", "--variant"},
      paramLabel = "NAME=VALUE",
      converter = Scope.Converter.class,
      description = "The value of a scope or variant. Repeat it for each.")
  List<Scope> scopes = new ArrayList<>();

  @Mixin CacheOptions caches = new CacheOptions();

  /**
   * Where the key may be. At least one of the two layouts is set.
   *
   * @param notes what the command leaves out that the operator may have meant
   */
  record Found(
      KeySearch.@Nullable Found compact, @Nullable PlainTarget plain, List<String> notes) {}

  /** Checks what can be checked before connecting. */
  void check() {
    if (plainKey == null && key == null) {
      throw Failure.usage("Give CACHE and KEY, or --plain-key.");
    }
    if (plainKey != null
        && (cache != null
            || caches.prefix != null
            || !caches.service.allow(CacheLayout.IN_PLACE))) {
      throw Failure.usage(
          "--plain-key is the whole key of an in-place value. Leave out CACHE, KEY, --prefix and --layout.");
    }
    if (!scopes.isEmpty() && (plainKey != null || caches.prefix != null)) {
      throw CacheOptions.noScopesInPlace();
    }
    caches.check(cache);
  }

  /** Fails, saying what is missing, unless the arguments are enough to reach the key. */
  Found find(Redis redis, Terminal terminal, boolean needsVariants) {
    if (plainKey != null) {
      return new Found(null, target(redis, plainKey), List.of());
    }
    String name = Objects.requireNonNull(cache);
    String typed = Objects.requireNonNull(key);
    CacheOptions.Found found = caches.find(name, redis, terminal);
    Service owner = found.owner();
    if (owner == null && found.inPlace() && !scopes.isEmpty()) {
      throw CacheOptions.noScopesInPlace();
    }
    KeySearch.Found compact =
        owner == null
            ? null
            : new KeySearch(owner, name, typed, valuesByName(), terminal.keySecret())
                .run(new Scan(redis, terminal, Scan.DEFAULT_RATE), needsVariants);
    PlainTarget plain = null;
    if (found.inPlace() || caches.prefix != null) {
      plain = target(redis, found.prefix() + typed);
    } else if (found.prefix() != null && (owner == null || terminal.keySecret() == null)) {
      // No cache is known in place, but the old library may hold the key. The plain text of a
      // compact cache's secret key is not sent to Redis.
      plain =
          Refusal.ifAllowed(
                  () ->
                      Optional.of(target(redis, found.prefix() + typed))
                          .filter(one -> one.isIn(redis)))
              .flatMap(held -> held)
              .orElse(null);
    }
    if (compact == null && plain == null) {
      throw found.notFound(redis);
    }
    return new Found(compact, plain, found.notes());
  }

  private static PlainTarget target(Redis redis, String whole) {
    if (InPlaceKeys.isMolts(Text.bytes(whole))) {
      throw Failure.usage(
          "'"
              + whole
              + "' is one of Molt's own keys. Give the application's, such as products::42.");
    }
    return PlainTarget.find(redis, whole);
  }

  private Map<String, String> valuesByName() {
    Map<String, String> values = new LinkedHashMap<>();
    for (Scope scope : scopes) {
      if (values.put(Namespace.escape(scope.name()), scope.value()) != null) {
        throw Failure.usage("The scope '" + scope.name() + "' is given twice.");
      }
    }
    return values;
  }
}
