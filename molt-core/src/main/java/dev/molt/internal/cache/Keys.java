package dev.molt.internal.cache;

import dev.molt.internal.format.Name;
import dev.molt.internal.store.Invalidation;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.UncacheableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns one cache's keys, scopes and tags into addresses. Each layout has its subclass. */
public abstract sealed class Keys permits CompactKeys, PlainKeys {
  private static final int MOST_TAGS = 200;

  /**
   * One clear, resolved on the caller's thread.
   *
   * @param pattern plain keys that no token stands for, which their own cache must delete
   */
  @SuppressWarnings("ArrayRecordComponent") // Only passed on to the plain cache.
  public record Clearing(List<Invalidation> invalidations, byte @Nullable [] pattern) {}

  final SharedParts shared;
  final CacheSpec spec;
  final OpenCache owner;

  /** The resolved keys of near copies. Resolving one takes longer than the rest of its hit. */
  private final Map<Object, CacheKey> remembered = new ConcurrentHashMap<>();

  Keys(OpenCache owner) {
    this.owner = owner;
    shared = owner.shared;
    spec = owner.spec;
  }

  /** Creates the generation tokens. */
  public abstract CompletableFuture<?> open();

  /** Returns what clears the first of the cache's scopes that has a value here, or else all. */
  public abstract Clearing clearing(Map<String, String> scopeValues);

  abstract CacheKey resolve(
      Object user, Map<String, String> scopeValues, Collection<String> extraTags);

  /** Says whether resolving a remembered key on this thread would give it again. */
  abstract boolean isUnchanged(CacheKey known);

  public void remember(CacheKey key) {
    if (spec.hooks().tags() == null && key.isReusable()) {
      remembered.put(key.user(), key);
    }
  }

  public void forget(CacheKey key) {
    if (key.isReusable()) {
      remembered.remove(key.user(), key);
    }
  }

  public CacheKey of(Object user, Map<String, String> scopeValues, Collection<String> extraTags) {
    try {
      CacheKey known =
          extraTags.isEmpty() && CacheKey.isImmutable(user) ? remembered.get(user) : null;
      return known != null && isUnchanged(known) ? known : resolve(user, scopeValues, extraTags);
    } catch (UncacheableException e) {
      owner.report.uncacheable(
          CacheEvent.UNCACHEABLE_KEY, "is bypassed for some keys", e.getMessage());
      return new CacheKey(user, null, 0, null);
    }
  }

  /** Resolves a key that has no scopes, and only the cache's own tags. */
  public CacheKey of(Object user) {
    return of(user, Map.of(), List.of());
  }

  /**
   * Says whether a key stands for the same entry on this thread. A tenant may be part of its name.
   */
  public boolean isSameHere(CacheKey key) {
    try {
      return key.equals(of(key.user()));
    } catch (RuntimeException needsTenant) {
      return false;
    }
  }

  /** Returns something that is equal for keys that mean the same. */
  public Object identity(Object user) {
    try {
      return List.of(shared.keyText.of(user), shared.keyText.fingerprint(user).value());
    } catch (UncacheableException e) {
      return user;
    }
  }

  List<Name> tags(Object user, Collection<String> extra) {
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
              .formatted(spec.settings().name(), texts.size(), MOST_TAGS));
    }
    return shared.tags.tokens(spec.namespace(), texts);
  }

  /** Returns the error for a scope or a variant that has no value. */
  public IllegalStateException missing(String name) {
    return new IllegalStateException(
        "Cache '%s' needs a value for '%s', and this call has none. Use cache.scoped(\"%s\", value), or have the ScopeResolver give one."
            .formatted(spec.settings().name(), name, name));
  }
}
