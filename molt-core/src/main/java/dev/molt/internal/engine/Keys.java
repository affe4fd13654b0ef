package dev.molt.internal.engine;

import dev.molt.internal.format.Fingerprint;
import dev.molt.internal.format.Hashes;
import dev.molt.internal.format.KeyDigest;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Witness;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.PlainCache;
import dev.molt.spi.UncacheableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns one cache's keys, scopes and tags into addresses. */
final class Keys {
  private static final int MOST_TAGS = 200;

  private final Engine engine;
  private final CacheSpec spec;
  private final CacheSettings settings;
  private final Namespace namespace;
  private final Report report;
  private final @Nullable Witness witness;
  private final String cache;
  private final KeyDigest digest;
  private final List<Name> generationAlone;

  /** Set in the in-place layout, and in the compact one while the plain cache's instances run. */
  private final @Nullable PlainKeys plainKeys;

  Keys(Engine engine, CacheSpec spec, Report report, @Nullable Witness witness) {
    this.engine = engine;
    this.spec = spec;
    this.report = report;
    this.witness = witness;
    settings = spec.settings();
    namespace = spec.namespace();
    cache = Namespace.escape(settings.name());
    digest = settings.hashKeys() ? engine.tags.digest() : new KeyDigest(null);
    generationAlone = List.of(namespace.generation(cache));
    PlainCache plain = spec.hooks().plain();
    boolean inPlace = spec.inPlace() != null;
    plainKeys =
        plain != null && (inPlace || spec.migrating())
            ? new PlainKeys(engine, plain, inPlace)
            : null;
  }

  /** Creates the generation tokens. */
  CompletableFuture<?> open() {
    return plainKeys != null && spec.inPlace() != null
        ? plainKeys.open()
        : engine.store.keep(generation());
  }

  private Name generation() {
    return generationAlone.get(0);
  }

  /**
   * Says whether a key stands for the same entry on this thread. A tenant may be part of its name.
   */
  boolean isSameHere(Key key) {
    try {
      return key.equals(of(key.user(), Map.of(), List.of()));
    } catch (RuntimeException needsTenant) {
      return false;
    }
  }

  Key of(Object user, Map<String, String> scopeValues, Collection<String> extraTags) {
    PlainCache plain = spec.inPlace();
    try {
      return plain == null
          ? compact(user, scopeValues, extraTags)
          : inPlace(plain, user, extraTags);
    } catch (UncacheableException e) {
      report.uncacheable(CacheEvent.UNCACHEABLE_KEY, "is bypassed for some keys", e.getMessage());
      return Key.uncacheable(user);
    }
  }

  private Key inPlace(PlainCache plain, Object user, Collection<String> extraTags) {
    List<Name> tokens = tags(user, extraTags);
    if (!tokens.isEmpty()) {
      tokens.add(namespace.allTags());
    }
    Address address = Objects.requireNonNull(plainKeys).address(user, tokens, witness);
    return new Key(
        user, address, engine.keyText.fingerprint(plain.identity(user)).value(), null, null);
  }

  private Key compact(Object user, Map<String, String> scopeValues, Collection<String> extraTags) {
    List<String> scopes = requiredScopes(scopeValues);
    CacheSpec.Hooks hooks = spec.hooks();
    Object identity = hooks.keyOf() == null ? user : hooks.keyOf().apply(user);
    String text = digest.of(engine.keyText.of(identity));
    long fingerprint = fingerprint(identity);
    Optional<String> spellings = engine.keyText.sharedText(identity);
    List<Name> tags = tags(user, extraTags);
    if (scopes.isEmpty()
        && settings.variants().isEmpty()
        && tags.isEmpty()
        && spellings.isEmpty()
        && !spec.isUnseenByOthers()) {
      Name entry = namespace.entry(cache, "", text);
      Address address = new Address(Stripes.of("", text), entry, generationAlone, witness);
      return new Key(user, address, fingerprint, null, null);
    }
    String partition = String.join(",", scopes);
    // Variants do not pick the stripe, so that one token reaches them all.
    int stripe = Stripes.of(partition, text);
    List<Name> tokens = new ArrayList<>(generationAlone);
    StringJoiner scope = new StringJoiner(",");
    for (String one : scopes) {
      scope.add(one);
      tokens.add(namespace.scopeIn(cache, one));
      tokens.add(namespace.scope(one));
    }
    String missing = null;
    for (String name : settings.variants()) {
      String value = valueOf(name, scopeValues);
      if (value == null) {
        missing = name;
      } else {
        scope.add(engine.tags.scope(name, value));
      }
    }
    List<Invalidation> eviction = new ArrayList<>();
    if (!settings.variants().isEmpty()) {
      eviction.add(
          Invalidation.drop(
              namespace.variantsOf(cache, partition, text), Stripes.only(stripe), generation()));
    }
    // The spellings of one key lie in any stripe.
    spellings
        .map(shared -> namespace.variantsOf(cache, partition, '=' + digest.of(shared)))
        .ifPresent(token -> eviction.add(Invalidation.drop(token, Stripes.ALL, generation())));
    boolean byToken = !eviction.isEmpty();
    eviction.forEach(drop -> tokens.add(drop.name()));
    tokens.addAll(tags);
    if (!scopes.isEmpty() || !tags.isEmpty()) {
      tokens.add(namespace.allTags());
    }
    Address address =
        new Address(stripe, namespace.entry(cache, scope.toString(), text), tokens, witness);
    if (settings.variants().isEmpty()) {
      eviction.add(0, Invalidation.evict(address));
    }
    eviction.addAll(underOldNames(user));
    return new Key(user, address, fingerprint, new Key.Eviction(eviction, byToken), missing);
  }

  /** A key's hash would let anyone try keys, so with a secret it is hashed again. */
  private long fingerprint(Object identity) {
    Fingerprint fingerprint = engine.keyText.fingerprint(identity);
    if (!fingerprint.beyondText()) {
      return 0;
    }
    return settings.hashKeys()
        ? Hashes.of(digest.of(Long.toString(fingerprint.value())))
        : fingerprint.value();
  }

  /** Returns what evicts a key for the instances that this cache is moving away from. */
  private List<Invalidation> underOldNames(Object user) {
    var legacyKey = spec.hooks().legacyKey();
    String legacy = legacyKey == null ? null : legacyKey.apply(user);
    if (legacy != null) {
      return List.of(Invalidation.foreign(legacy, generation()));
    }
    try {
      return plainKeys == null
          ? List.of()
          : List.of(Invalidation.evict(plainKeys.address(user, List.of(), null)));
    } catch (UncacheableException neverStored) {
      return List.of();
    }
  }

  /** Returns something that is equal for keys that mean the same. */
  Object identity(Object user) {
    try {
      Fingerprint fingerprint = engine.keyText.fingerprint(user);
      return List.of(engine.keyText.of(user), fingerprint.value());
    } catch (UncacheableException e) {
      return user;
    }
  }

  private List<Name> tags(Object user, Collection<String> extra) {
    if (extra.isEmpty() && spec.hooks().tags() == null) {
      return List.of();
    }
    List<String> texts = new ArrayList<>(extra);
    if (spec.hooks().tags() != null) {
      texts.addAll(spec.hooks().tags().apply(user));
    }
    if (texts.size() > MOST_TAGS) {
      throw new IllegalArgumentException(
          "Cache '%s' got %d tags for one key, and the limit is %d. Use fewer, broader tags."
              .formatted(settings.name(), texts.size(), MOST_TAGS));
    }
    Set<Name> names = new TreeSet<>(Comparator.comparing(Name::tail));
    texts.forEach(tag -> names.add(engine.tags.tag(namespace, tag)));
    return new ArrayList<>(names);
  }

  private List<String> requiredScopes(Map<String, String> values) {
    if (settings.scopes().isEmpty()) {
      return List.of();
    }
    List<String> scopes = new ArrayList<>();
    for (String name : settings.scopes()) {
      String value = valueOf(name, values);
      if (value == null) {
        throw missing(name);
      }
      scopes.add(engine.tags.scope(name, value));
    }
    return scopes;
  }

  IllegalStateException missing(String name) {
    return new IllegalStateException(
        "Cache '%s' needs a value for '%s', and this call has none. Use cache.scoped(\"%s\", value), or have the ScopeResolver give one."
            .formatted(settings.name(), name, name));
  }

  private static @Nullable String valueOf(String name, Map<String, String> values) {
    for (Map.Entry<String, String> given : values.entrySet()) {
      String value = given.getValue();
      if (value != null && !value.isBlank() && Tags.normalize(given.getKey()).equals(name)) {
        return value;
      }
    }
    return null;
  }

  /** Returns what clears the entries that have the first of the cache's scopes given, or all. */
  Clearing clearing(Map<String, String> scopeValues) {
    if (plainKeys == null) {
      return new Clearing(List.of(compactClear(scopeValues)), null);
    }
    Clearing plain = plainKeys.clearing();
    if (spec.inPlace() != null) {
      return plain;
    }
    List<Invalidation> both = new ArrayList<>(plain.invalidations());
    both.add(0, compactClear(scopeValues));
    return new Clearing(both, plain.pattern());
  }

  private Invalidation compactClear(Map<String, String> scopeValues) {
    for (String name : settings.scopes()) {
      String value = valueOf(name, scopeValues);
      if (value != null) {
        Name token = namespace.scopeIn(cache, engine.tags.scope(name, value));
        return Invalidation.drop(token, Stripes.ALL, generation());
      }
    }
    return Invalidation.renew(generation(), Stripes.ALL);
  }
}
