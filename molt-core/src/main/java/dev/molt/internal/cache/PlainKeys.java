package dev.molt.internal.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.StandingTokens;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.spi.PlainCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds addresses in place, by the keys that a plain cache spells on the calling thread. */
final class PlainKeys extends Keys {
  private record PrefixTokens(List<Name> names, CompletableFuture<?> created) {}

  @SuppressWarnings("ArrayRecordComponent") // Compared by hand.
  private record Spelling(byte[] pattern, Prefix prefix, List<Name> tokens) {}

  private final PlainCache plain;
  private final Cache<Prefix, PrefixTokens> tokens =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(10_000).build();

  /** The pattern of the last key, with its tokens. Most caches only ever have one. */
  private volatile @Nullable Spelling last;

  PlainKeys(OpenCache owner) {
    super(owner);
    plain = Objects.requireNonNull(spec.hooks().plain());
  }

  @Override
  public CompletableFuture<?> open() {
    try {
      return tokensOf(Prefix.ofPattern(plain.pattern())).created;
    } catch (RuntimeException needsTenant) {
      return completedFuture(false);
    }
  }

  @Override
  CacheKey resolve(Object user, Map<String, String> scopeValues, Collection<String> extraTags) {
    List<Name> tags = tags(user, extraTags);
    Address address = address(user, tags);
    Object identity = plain.identity(user);
    long fingerprint = shared.keyText.fingerprint(identity).value();
    return tags.isEmpty()
        ? CacheKey.simple(user, address, fingerprint, identity)
        : new CacheKey(user, address, fingerprint, null);
  }

  /** The same bytes for the same key have the same prefix too. */
  @Override
  boolean isUnchanged(CacheKey known) {
    Address address = known.address();
    PlainKey key = Objects.requireNonNull(address.plain());
    if (!Arrays.equals(plain.key(known.user()), key.bytes())
        || !known.user().equals(plain.identity(known.user()))) {
      return false;
    }
    Optional<Name> history = shared.store.historyOf(key);
    return history.isEmpty() || address.tokens().contains(history.get());
  }

  Address address(Object user, List<Name> tags) {
    PlainKey key = new PlainKey(plain.key(user));
    Spelling spelling = spelling(plain.pattern());
    List<Name> names =
        spelling.prefix.starts(key.bytes()) ? spelling.tokens : tokensOf(Prefix.NONE).names;
    Optional<Name> history = shared.store.historyOf(key);
    if (!tags.isEmpty() || history.isPresent()) {
      names = new ArrayList<>(names);
      names.addAll(tags);
      if (!tags.isEmpty()) {
        names.add(spec.namespace().allTags());
      }
      history.ifPresent(names::add);
    }
    return new Address(key, names, owner.witness);
  }

  private Spelling spelling(byte[] pattern) {
    Spelling known = last;
    if (known == null || !Arrays.equals(known.pattern, pattern)) {
      Prefix prefix = Prefix.ofPattern(pattern);
      // With a prefix for each tenant, the next key is likely to have another.
      List<Name> names = tokensOf(prefix).names;
      known = new Spelling(pattern, prefix, known == null ? new StandingTokens(names) : names);
      last = known;
    }
    return known;
  }

  /** A compact cache that is migrating only evicts plain keys, so it creates no tokens for them. */
  private PrefixTokens tokensOf(Prefix prefix) {
    return tokens.get(
        prefix,
        unused -> {
          List<Name> names = prefix.lineage().stream().map(Prefix::token).toList();
          shared.usePrefix(prefix);
          List<Name> needed = spec.inPlace() == null ? List.of() : names;
          return new PrefixTokens(
              names, Futures.all(needed.stream().map(shared::keepIfRoom).toList()));
        });
  }

  @Override
  public Clearing clearing(Map<String, String> scopeValues) {
    byte[] pattern = plain.pattern();
    Prefix prefix = Prefix.ofPattern(pattern);
    return new Clearing(Invalidation.clearOf(prefix), prefix.isUsable() ? null : pattern);
  }
}
