package dev.molt.spring.internal.intercept;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Change;
import dev.molt.adapter.Key;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.ValueSpec;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.intercept.MoltCacheInterceptor.Operation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;

/**
 * One of the caches that an annotation names, with the scopes of one call.
 *
 * @param clearedScope the scope that {@code allEntries} is limited to, if any
 */
record Target(
    Operation operation,
    SpringCache cache,
    ValueSpec spec,
    Map<String, String> scopeValues,
    @Nullable String clearedScope) {

  /** Adds the scopes that a subscriber's context gives. */
  Target refined(Supplier<Map<Object, Object>> subscriber) {
    return new Target(
        operation, cache, spec, cache.scopes().refine(scopeValues, subscriber), clearedScope);
  }

  CacheEngine engine() {
    return cache.engine();
  }

  Key key(Object userKey, List<String> tags) {
    return engine().key(userKey, scopeValues, tags);
  }

  void readIn(SourceCall call, Key key) {
    engine().readIn(call, key, spec, operation::allowsStoring);
  }

  /** Refuses a change of one key if a scope has no value. */
  Target checked() {
    if (!isClear() && !cache.settings().scopes().isEmpty()) {
      key("", List.of());
    }
    return this;
  }

  /** Returns a change that covers every key that the annotation can have. */
  Change clearing() {
    if (!isClear()) {
      return engine().clearing(scopeValues);
    }
    String value = clearedScope == null ? null : scopeValues.get(clearedScope);
    return engine()
        .clearing(clearedScope == null || value == null ? Map.of() : Map.of(clearedScope, value));
  }

  private boolean isClear() {
    return operation.definition() instanceof CacheEvictOperation evict && evict.isCacheWide();
  }

  /** Returns the invalidation, unless its key cannot be known without the method's result. */
  Optional<Change> invalidationWithoutResult() {
    return isClear() ? Optional.of(clearing()) : keyWithoutResult(List::of).map(engine()::eviction);
  }

  Optional<Key> keyWithoutResult(Supplier<List<String>> tags) {
    if (Expressions.needsResult(operation.definition().getKey())) {
      return Optional.empty();
    }
    try {
      return Optional.of(key(operation.key(null), tags.get()));
    } catch (RuntimeException notYetKnown) {
      return Optional.empty();
    }
  }

  /** Returns what a {@code CacheEvict} does. */
  Change invalidation(@Nullable Object result) {
    return isClear() ? clearing() : engine().eviction(key(operation.key(result), List.of()));
  }
}
