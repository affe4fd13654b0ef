package dev.molt.spring.internal.intercept;

import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Role;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.tx.Change;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;

/**
 * One annotation's use of one cache, with what was known on the calling thread.
 *
 * @param asStore whether its values have no source
 */
record Use(
    Operation operation,
    SpringCache cache,
    Caller caller,
    Map<String, String> scopeValues,
    boolean asStore) {
  static Use of(Operation operation, SpringCache cache, CachedMethod method, Sources sources) {
    if (!(operation.definition() instanceof CacheEvictOperation)) {
      cache.engine().allow(method.stored());
    }
    return new Use(
        operation,
        cache,
        method.callerOf(cache),
        cache.scopes().onThisThread(),
        sources.usesAsStore(method, cache.source()));
  }

  /** Returns this use as one run of the method makes it. */
  Use in(Surroundings surroundings) {
    Caller situated = surroundings.situation().of(surroundings.nesting().of(caller));
    // What a store holds is all there is, whoever has put it.
    return new Use(
        operation,
        cache,
        asStore ? situated.as(Role.BARE) : situated,
        cache.scopes().refine(scopeValues, surroundings.subscriber()),
        asStore);
  }

  CacheEngine engine() {
    return cache.engine();
  }

  Key key(Object userKey, List<String> tags) {
    return engine().key(userKey, scopeValues, tags);
  }

  /** Refuses a change of one key if a scope has no value. */
  Use checked() {
    if (!isClear() && !engine().settings().scopes().isEmpty()) {
      key("", List.of());
    }
    return this;
  }

  /** Returns a change that covers every key that this use can have. */
  Change clearing() {
    return Change.clear(engine(), engine().clearing(scopeValues));
  }

  private boolean isClear() {
    return operation.definition() instanceof CacheEvictOperation evict && evict.isCacheWide();
  }

  /** Returns the invalidation, unless its key cannot be known without the method's result. */
  Optional<Change> invalidationWithoutResult() {
    if (!isClear() && Expressions.needsResult(operation.definition().getKey())) {
      return Optional.empty();
    }
    try {
      return Optional.of(invalidation(null));
    } catch (RuntimeException notYetKnown) {
      return Optional.empty();
    }
  }

  /** Returns what a {@code CacheEvict} does, or what takes the place of a {@code CachePut}. */
  Change invalidation(@Nullable Object result) {
    return isClear()
        ? cache.clearing(scopeValues)
        : cache.eviction(key(operation.key(result), List.of()));
  }
}
