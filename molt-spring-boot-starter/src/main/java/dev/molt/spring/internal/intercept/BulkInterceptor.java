package dev.molt.spring.internal.intercept;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Key;
import dev.molt.adapter.Transaction;
import dev.molt.adapter.ValueSpec;
import dev.molt.spring.CacheableAll;
import dev.molt.spring.internal.cache.SpringCache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.expression.Expression;

/** Runs the methods that have {@link CacheableAll}. */
record BulkInterceptor(Interception interception) implements MethodInterceptor {

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    Invoked invoked = interception.invoked(invocation);
    BulkMethod bulk = Objects.requireNonNull(invoked.method().bulk());
    if (interception.managers().isEmpty()
        || !(invocation.getArguments()[bulk.idsAt()] instanceof Iterable<?> ids)) {
      return invocation.proceed();
    }
    SpringCache cache = bulk.cacheIn(interception, invoked.method());
    if (cache == null || (ids instanceof Collection<?> all && all.size() > CacheEngine.MOST_KEYS)) {
      return invocation.proceed();
    }
    Map<@Nullable Object, Key> keys = keysOf(ids, invoked, bulk, cache);
    IdentityHashMap<Object, @Nullable Object> idsByKey = new IdentityHashMap<>();
    keys.forEach((id, key) -> idsByKey.put(key.user(), id));
    List<Expression> valueTags = invoked.method().valueTags();
    ValueSpec spec =
        invoked
            .method()
            .specIn(
                cache,
                false,
                valueTags.isEmpty()
                    ? null
                    : (key, value) ->
                        interception.expressions.tags(
                            valueTags,
                            invoked,
                            Collections.singletonMap("id", idsByKey.get(key)),
                            value));
    Transaction transaction = interception.transactionOf(invoked);
    Function<Set<Object>, Map<?, ?>> loader = missing -> load(missing, idsByKey, invoked, bulk);
    Map<Key, @Nullable Object> values;
    try {
      values = cache.engine().getAll(keys.values(), spec, transaction, loader);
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
      List<String> tags =
          expressions.tags(
              invoked.method().keyTags(),
              invoked,
              Collections.singletonMap("id", id),
              Expressions.NO_RESULT);
      keys.put(id, cache.engine().key(key, scopeValues, tags));
    }
    return keys;
  }

  private Map<?, ?> load(
      Set<Object> missing, Map<Object, ?> idsByKey, Invoked invoked, BulkMethod bulk) {
    interception.transactions.beforeLoad();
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
