package dev.molt.internal.engine;

import dev.molt.internal.format.KeyDigest;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Witness;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.UncacheableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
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
  }

  Name generation() {
    return generationAlone.get(0);
  }

  Key of(Object user, Map<String, String> scopeValues, Collection<String> extraTags) {
    List<String> scopes = requiredScopes(scopeValues);
    CacheSpec.Hooks hooks = spec.hooks();
    String text;
    try {
      text = digest.of(engine.keyText.of(hooks.keyOf() == null ? user : hooks.keyOf().apply(user)));
    } catch (UncacheableException e) {
      report.uncacheable(CacheEvent.UNCACHEABLE_KEY, "is bypassed for some keys", e.getMessage());
      return new Key(user, null, null, null, null);
    }
    String legacy = hooks.legacyKey() == null ? null : hooks.legacyKey().apply(user);
    if (scopes.isEmpty()
        && settings.variants().isEmpty()
        && hooks.tags() == null
        && extraTags.isEmpty()) {
      Name entry = namespace.entry(cache, "", text);
      Address address = new Address(Stripes.of("", text), entry, generationAlone, witness);
      return new Key(user, address, null, null, legacy);
    }
    return withTokens(user, text, scopes, scopeValues, tags(user, extraTags), legacy);
  }

  /** Returns something that is equal for keys that mean the same. */
  Object identity(Object user) {
    try {
      return List.of(engine.keyText.of(user));
    } catch (UncacheableException e) {
      return user;
    }
  }

  private Key withTokens(
      Object user,
      String text,
      List<String> scopes,
      Map<String, String> scopeValues,
      Set<Name> tags,
      @Nullable String legacy) {
    String partition = String.join(",", scopes);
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
    Name variants =
        settings.variants().isEmpty() ? null : namespace.variantsOf(cache, partition, text);
    if (variants != null) {
      tokens.add(variants);
    }
    tokens.addAll(tags);
    if (!scopes.isEmpty() || !tags.isEmpty()) {
      tokens.add(namespace.allTags());
    }
    // Variants do not pick the stripe, so that one token reaches them all.
    Name entry = namespace.entry(cache, scope.toString(), text);
    Address address = new Address(Stripes.of(partition, text), entry, tokens, witness);
    return new Key(user, address, variants, missing, legacy);
  }

  private Set<Name> tags(Object user, Collection<String> extra) {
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
    return names;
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
  Invalidation clearing(Map<String, String> scopeValues) {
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
