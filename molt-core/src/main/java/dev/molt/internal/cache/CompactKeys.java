package dev.molt.internal.cache;

import dev.molt.internal.format.Fingerprint;
import dev.molt.internal.format.Hashes;
import dev.molt.internal.format.KeyDigest;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.StandingTokens;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.UncacheableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds addresses in the compact layout, by the key's canonical text. */
final class CompactKeys extends Keys {
  private final CacheSettings settings;
  private final Namespace namespace;
  private final String cache;
  private final KeyDigest digest;
  private final Name generation;
  private final List<Name> generationAlone;

  /** The keys that changes must also reach while instances of the plain cache run. */
  private final @Nullable PlainKeys migratingFrom;

  CompactKeys(OpenCache owner) {
    super(owner);
    settings = spec.settings();
    namespace = spec.namespace();
    cache = Namespace.escape(settings.name());
    digest = settings.hashKeys() ? shared.tags.digest() : new KeyDigest(null);
    generation = namespace.generation(cache);
    generationAlone = new StandingTokens(List.of(generation));
    migratingFrom = spec.migrating() && spec.hooks().plain() != null ? new PlainKeys(owner) : null;
  }

  @Override
  public CompletableFuture<?> open() {
    return shared.store.keep(generation);
  }

  @Override
  CacheKey resolve(Object user, Map<String, String> scopeValues, Collection<String> extraTags) {
    List<String> scopes = requiredScopes(scopeValues);
    Object identity = identityOf(user);
    String text = digest.of(shared.keyText.of(identity));
    long fingerprint = fingerprint(identity);
    Optional<String> spellings = shared.keyText.sharedText(identity);
    List<Name> tags = tags(user, extraTags);
    if (scopes.isEmpty()
        && settings.variants().isEmpty()
        && tags.isEmpty()
        && spellings.isEmpty()
        && !spec.isUnseenByOthers()) {
      Name entry = namespace.entry(cache, "", text);
      Address address = new Address(Stripes.of("", text), entry, generationAlone, owner.witness);
      return CacheKey.simple(user, address, fingerprint, identity);
    }
    List<String> variants = new ArrayList<>();
    String missing = null;
    for (String name : settings.variants()) {
      String pair = pairOf(name, scopeValues);
      if (pair == null) {
        missing = name;
      } else {
        variants.add(pair);
      }
    }
    boolean varied = !settings.variants().isEmpty();
    CompactEntry entry = new CompactEntry(namespace, cache, scopes, varied ? variants : null, text);
    Optional<Name> anySpelling = spellings.map(same -> entry.tokenOf('=' + digest.of(same)));
    List<Name> moreTokens = new ArrayList<>(tags);
    anySpelling.ifPresent(token -> moreTokens.add(0, token));
    if (!scopes.isEmpty() || !tags.isEmpty()) {
      moreTokens.add(namespace.allTags());
    }
    Address address = entry.address(moreTokens, owner.witness);
    List<Invalidation> eviction = new ArrayList<>(List.of(entry.eviction(address)));
    // The spellings of one key lie in any stripe.
    anySpelling.ifPresent(token -> eviction.add(Invalidation.drop(token, Stripes.ALL, generation)));
    eviction.addAll(underOldNames(user));
    return new CacheKey(
        user,
        address,
        fingerprint,
        new CacheKey.Eviction(eviction, varied || anySpelling.isPresent(), missing));
  }

  private Object identityOf(Object user) {
    Function<Object, ?> keyOf = spec.hooks().keyOf();
    return keyOf == null ? user : keyOf.apply(user);
  }

  /** The key function may add a tenant on one thread and none on another. */
  @Override
  boolean isUnchanged(CacheKey known) {
    return known.user().equals(identityOf(known.user()));
  }

  /** A key's hash would let anyone try keys, so with a secret it is hashed again. */
  private long fingerprint(Object identity) {
    Fingerprint fingerprint = shared.keyText.fingerprint(identity);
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
      return List.of(Invalidation.foreign(legacy, generation));
    }
    try {
      return migratingFrom == null
          ? List.of()
          : List.of(Invalidation.evict(migratingFrom.address(user, List.of())));
    } catch (UncacheableException neverStored) {
      return List.of();
    }
  }

  private List<String> requiredScopes(Map<String, String> values) {
    if (settings.scopes().isEmpty()) {
      return List.of();
    }
    return settings.scopes().stream()
        .map(name -> Optional.ofNullable(pairOf(name, values)).orElseThrow(() -> missing(name)))
        .toList();
  }

  /** Returns {@code name=value} for a scope or a variant, or null if it has no value. */
  private @Nullable String pairOf(String name, Map<String, String> values) {
    for (Map.Entry<String, String> given : values.entrySet()) {
      String value = given.getValue();
      if (value != null && !value.isBlank() && Tags.normalize(given.getKey()).equals(name)) {
        return shared.tags.scope(name, value);
      }
    }
    return null;
  }

  @Override
  public Clearing clearing(Map<String, String> scopeValues) {
    Invalidation own =
        settings.scopes().stream()
            .map(name -> pairOf(name, scopeValues))
            .filter(Objects::nonNull)
            .findFirst()
            .map(pair -> Invalidation.drop(namespace.scopeIn(cache, pair), Stripes.ALL, generation))
            .orElse(Invalidation.renew(generation, Stripes.ALL));
    if (migratingFrom == null) {
      return new Clearing(List.of(own), null);
    }
    Clearing plain = migratingFrom.clearing(scopeValues);
    return new Clearing(
        Stream.concat(Stream.of(own), plain.invalidations().stream()).toList(), plain.pattern());
  }
}
