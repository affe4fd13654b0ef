package dev.molt.cli;

import static java.util.stream.Collectors.joining;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.redis.Scan;
import dev.molt.cli.stored.Directory;
import dev.molt.cli.stored.PlainPrefix;
import dev.molt.cli.stored.Service;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Terminal;
import dev.molt.internal.format.Namespace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Finds the caches that a name stands for, in both layouts. */
final class CacheOptions {
  static final String IN_PLACE_REFUSED =
      "Redis does not let this user read the keys of in-place caches, so those were not reached.";

  private static final int PREFIXES_SHOWN = 5;

  @Option(
      names = "--prefix",
      paramLabel = "PREFIX",
      description =
          "The start of an in-place cache's keys, such as acme:products::. Default: CACHE::, and the compact cache of that name too.")
  @Nullable String prefix;

  @Mixin ServiceOptions service = new ServiceOptions();

  /**
   * What Redis has under a name.
   *
   * @param wanted says what was looked for
   * @param owner the service that has a compact cache of the name
   * @param prefix how the plain keys start, or null if the in-place layout is left out
   * @param inPlace whether an in-place cache is known to have that prefix
   * @param notes what the command leaves out that the operator may have meant
   */
  record Found(
      String wanted,
      @Nullable Service owner,
      @Nullable String prefix,
      boolean inPlace,
      List<String> notes) {
    /** Returns how the plain keys start, if an in-place cache has them. */
    @Nullable String knownPrefix() {
      return inPlace ? prefix : null;
    }

    Failure notFound(Redis redis) {
      return ServiceOptions.notFound(wanted, redis, notes);
    }
  }

  /** Checks what can be checked before connecting. */
  void check(@Nullable String cache) {
    if (cache != null && cache.isBlank()) {
      throw Failure.usage("The cache's name is empty.");
    }
    if (prefix != null && !service.allow(CacheLayout.IN_PLACE)) {
      throw Failure.usage("Only an in-place cache has a --prefix. Leave out --layout compact.");
    }
  }

  static Failure noScopesInPlace() {
    return Failure.usage(
        "An in-place cache has no scopes or variants: a tenant is part of its keys. Give that tenant's --prefix, and leave out --scope.");
  }

  /** Fails unless Redis has the cache in some layout. */
  Found require(String cache, Redis redis, Terminal terminal) {
    Found found = find(cache, redis, terminal);
    if (found.owner == null && found.knownPrefix() == null) {
      throw found.notFound(redis);
    }
    return found;
  }

  Found find(@Nullable String cache, Redis redis, Terminal terminal) {
    if (prefix != null) {
      return new Found(
          "an in-place cache with the prefix '" + prefix + "'",
          null,
          prefix,
          PlainPrefix.of(prefix).isKnown(redis),
          prefix.contains("*") ? List.of("The prefix is literal: leave out the *.") : List.of());
    }
    return byName(Objects.requireNonNull(cache), redis, terminal);
  }

  private Found byName(String cache, Redis redis, Terminal terminal) {
    String usual = cache + "::";
    List<String> notes = new ArrayList<>();
    Optional<Boolean> known = Optional.empty();
    if (service.allow(CacheLayout.IN_PLACE)) {
      known = Refusal.ifAllowed(() -> PlainPrefix.of(usual).isKnown(redis));
      if (known.isEmpty()) {
        notes.add(IN_PLACE_REFUSED);
      }
    }
    boolean inPlace = known.orElse(false);
    boolean compact = service.allow(CacheLayout.COMPACT);
    Optional<Service> named = service.named(terminal).filter(one -> compact);
    String wanted = "a cache named '" + cache + "'";
    Optional<Service> owner =
        named.filter(one -> redis.exists(one.namespace().generation(Namespace.escape(cache))));
    if (owner.isEmpty()) {
      try {
        Directory directory = Directory.scan(new Scan(redis, terminal, Scan.DEFAULT_RATE), cache);
        owner = ServiceOptions.atMostOne(service.allowed(terminal, directory), wanted);
        if (service.allow(CacheLayout.IN_PLACE)) {
          otherPrefixes(directory, usual).ifPresent(notes::add);
        }
      } catch (Refusal e) {
        if (!inPlace && named.isEmpty()) {
          throw e;
        }
        notes.add("Redis refused SCAN, so other caches of this name were not looked for.");
      }
    }
    if (owner.isEmpty() && known.isEmpty() && service.allow(CacheLayout.IN_PLACE)) {
      throw new Failure(
          Exit.REFUSED, "Found no compact cache named '" + cache + "'. " + IN_PLACE_REFUSED);
    }
    return new Found(
        wanted + named.map(one -> " for " + one).orElse(""),
        owner.orElse(null),
        known.isPresent() ? usual : null,
        inPlace,
        notes);
  }

  private static Optional<String> otherPrefixes(Directory directory, String usual) {
    List<String> others =
        directory.prefixes().stream()
            .map(PlainPrefix::text)
            .filter(text -> !text.startsWith(usual))
            .toList();
    if (others.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "Other in-place prefixes contain this name and were left out: %s%s. Give one with --prefix."
            .formatted(
                others.stream().limit(PREFIXES_SHOWN).collect(joining("', '", "'", "'")),
                others.size() > PREFIXES_SHOWN
                    ? " and " + (others.size() - PREFIXES_SHOWN) + " more"
                    : ""));
  }
}
