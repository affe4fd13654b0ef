package dev.molt.spring.internal.intercept;

import dev.molt.adapter.Key;
import dev.molt.spring.CacheableAll;
import dev.molt.spring.internal.cache.SpringCache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.SimpleKeyGenerator;

/** Runs the methods that have {@link CacheableAll}. */
final class BulkInterceptor implements MethodInterceptor {
  private final Interception interception;

  BulkInterceptor(Interception interception) {
    this.interception = interception;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    Invoked invoked = interception.invoked(invocation);
    BulkMethod bulk = Objects.requireNonNull(invoked.method().bulk());
    if (interception.managers().isEmpty()
        || !(invocation.getArguments()[bulk.idsAt()] instanceof Iterable<?> ids)) {
      return invocation.proceed();
    }
    SpringCache cache = bulk.cacheIn(interception, invoked.method());
    if (cache == null) {
      return invocation.proceed();
    }
    Map<@Nullable Object, Key> keys = keysOf(ids, invoked, bulk, cache);
    IdentityHashMap<Object, @Nullable Object> idsByKey = new IdentityHashMap<>();
    keys.forEach((id, key) -> idsByKey.put(key.user(), id));
    Map<Key, @Nullable Object> values;
    try {
      values =
          cache
              .engine()
              .getAll(
                  keys.values(),
                  invoked.method().specIn(cache, false),
                  interception.transactions.onThisThread(),
                  missing -> load(missing, idsByKey, invoked, bulk));
    } catch (ThrowableWrapper wrapper) {
      throw wrapper.getOriginal();
    }
    Map<@Nullable Object, Object> found = new LinkedHashMap<>();
    keys.forEach(
        (id, key) -> Optional.ofNullable(values.get(key)).ifPresent(value -> found.put(id, value)));
    return found;
  }

  private Map<@Nullable Object, Key> keysOf(
      Iterable<?> ids, Invoked invoked, BulkMethod bulk, SpringCache cache) {
    Expressions expressions = interception.expressions;
    Map<String, String> scopeValues = cache.scopes().onThisThread();
    Map<@Nullable Object, Key> keys = new LinkedHashMap<>();
    for (Object id : ids) {
      Object key =
          bulk.key() == null
              ? SimpleKeyGenerator.generateKey(id)
              : expressions.value(bulk.key(), invoked, "id", id);
      if (key == null) {
        throw invoked.method().mistake("the key of @CacheableAll is null.");
      }
      keys.put(
          id,
          cache
              .engine()
              .key(key, scopeValues, expressions.tags(invoked.method().tags(), invoked, "id", id)));
    }
    return keys;
  }

  private static Map<?, ?> load(
      Set<Object> missing,
      IdentityHashMap<Object, @Nullable Object> idsByKey,
      Invoked invoked,
      BulkMethod bulk) {
    Collection<@Nullable Object> ids = bulk.takesSet() ? new LinkedHashSet<>() : new ArrayList<>();
    missing.forEach(key -> ids.add(idsByKey.get(key)));
    @Nullable Object[] arguments = invoked.invocation().getArguments().clone();
    arguments[bulk.idsAt()] = ids;
    if (!(invoked.proceedWith(arguments) instanceof Map<?, ?> found)) {
      throw invoked.method().mistake("it returned null instead of an empty Map.");
    }
    Map<Object, @Nullable Object> byKey = new HashMap<>();
    missing.forEach(key -> byKey.put(key, found.get(idsByKey.get(key))));
    return byKey;
  }
}
