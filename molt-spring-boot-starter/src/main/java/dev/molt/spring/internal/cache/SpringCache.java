package dev.molt.spring.internal.cache;

import dev.molt.Adapters;
import dev.molt.MoltCache;
import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Change;
import dev.molt.adapter.Hit;
import dev.molt.adapter.Key;
import dev.molt.adapter.Source;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.Transaction;
import dev.molt.adapter.ValueSpec;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.Layout;
import dev.molt.spring.internal.cache.Adoptions.Row;
import dev.molt.spring.internal.compat.ClassPath;
import dev.molt.spring.internal.tx.Transactions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.NullValue;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;
import org.springframework.web.context.request.RequestContextHolder;

/** Spring's {@link Cache} contract, for code that uses a cache without annotations. */
public final class SpringCache implements Cache {
  private static final boolean WEB =
      ClassPath.has("org.springframework.web.context.request.RequestContextHolder");

  private final MoltCache<Object, Object> cache;
  private final CacheEngine engine;
  private final Scopes scopes;
  private final Supplier<Transactions> transactions;
  private final ValueSpec spec;

  SpringCache(
      MoltCache<Object, Object> cache,
      Scopes scopes,
      Supplier<Transactions> transactions,
      ValueSpec spec) {
    this.cache = cache;
    this.scopes = scopes;
    this.transactions = transactions;
    this.spec = spec;
    engine = Adapters.engineOf(cache);
  }

  /** Returns a view whose values get this TTL. */
  public SpringCache living(Duration ttl) {
    Duration own = isInPlace() || !ttl.equals(CacheSettings.LONGEST) ? ttl : null;
    return new SpringCache(cache, scopes, transactions, new ValueSpec(spec.type(), own, false));
  }

  /** Returns a view whose values are of this type, and bring their own TTLs. */
  public SpringCache declaring(Class<?> type) {
    return new SpringCache(cache, scopes, transactions, new ValueSpec(type, null, false));
  }

  public CacheEngine engine() {
    return engine;
  }

  public CacheSettings settings() {
    return cache.settings();
  }

  public Scopes scopes() {
    return scopes;
  }

  public ValueSpec spec() {
    return spec;
  }

  public boolean isInPlace() {
    return settings().layout() == Layout.IN_PLACE;
  }

  public Row row(String manager) {
    String ttl = Row.describe(engine.traits().ttlOf() ? null : settings().ttl());
    String why =
        engine.source().isNone()
            ? "it is a store, but has settings that only Molt can give it"
            : "";
    return new Row(manager, getName(), true, isInPlace() ? "in-place" : "compact", ttl, why);
  }

  /** Has the plain cache delete some of its keys, when a clear would take effect. */
  public void deleteByPattern(byte[] pattern) {
    Waiting.unlessOnEventLoop(submit(engine.deletion(pattern)));
  }

  @Override
  public String getName() {
    return cache.name();
  }

  @Override
  public MoltCache<Object, Object> getNativeCache() {
    return cache;
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    return wrap(engine.bareGet(resolve(key), spec, transaction(), request()));
  }

  @Override
  @SuppressWarnings("unchecked") // Without a type, the caller vouches for it.
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    if (type != null) {
      engine.allow(type);
    }
    ValueWrapper found = get(key);
    Object value = found == null ? null : found.get();
    if (value != null && type != null && !ClassUtils.isAssignableValue(type, value)) {
      throw new IllegalStateException(
          "Cache '%s' holds a %s for this key, not the required type %s."
              .formatted(getName(), value.getClass().getName(), type.getName()));
    }
    return (T) value;
  }

  @Override
  @SuppressWarnings("unchecked") // As with every Spring cache, the caller vouches for the type.
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    return (T) reading(key).get(() -> call(key, loader));
  }

  private <T> T call(Object key, Callable<T> loader) {
    transactions.get().beforeLoad();
    try {
      return loader.call();
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      // The exception's message shows the key.
      throw new ValueRetrievalException(settings().hashKeys() ? "(hidden)" : key, loader, e);
    }
  }

  @Override
  public CompletableFuture<@Nullable ValueWrapper> retrieve(Object key) {
    return engine.bareGetAsync(resolve(key), spec, transaction()).thenApply(SpringCache::wrap);
  }

  @Override
  @SuppressWarnings("unchecked") // As with every Spring cache, the caller vouches for the type.
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    return (CompletableFuture<T>) reading(key).getAsync(loader);
  }

  private SourceCall reading(Object key) {
    engine.learn(Source.LOADER);
    SourceCall call = Adapters.call(transaction(), Adapters.currentCall());
    engine.readIn(call, resolve(key), spec, value -> true);
    return call;
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    Waiting.unlessOnEventLoop(putAsync(key, value));
  }

  public CompletableFuture<?> putAsync(Object key, @Nullable Object value) {
    return submit(engine.barePut(resolve(key), spec, transaction(), request()).of(unwrap(value)));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    return wrap(engine.putIfAbsent(resolve(key), spec, transaction(), unwrap(value)));
  }

  @Override
  public void evict(Object key) {
    Waiting.unlessOnEventLoop(submit(engine.eviction(resolve(key))));
  }

  @Override
  public boolean evictIfPresent(Object key) {
    CompletableFuture<Boolean> wasPresent =
        transaction().submitNow(List.of(engine.eviction(resolve(key)))).answered();
    return !Waiting.isOnEventLoop() && wasPresent.join();
  }

  @Override
  public void clear() {
    Waiting.unlessOnEventLoop(submit(engine.clearing(Map.of())));
  }

  /** Returns false, which the contract allows: a clear does not look at what the cache holds. */
  @Override
  public boolean invalidate() {
    Waiting.unlessOnEventLoop(
        transaction().submitNow(List.of(engine.clearing(Map.of()))).answered());
    return false;
  }

  @Override
  public String toString() {
    return "Molt cache '" + getName() + "'";
  }

  private Key resolve(Object key) {
    return engine.key(key, scopes.onThisThread(), List.of());
  }

  private Transaction transaction() {
    return transactions.get().onThisThread();
  }

  private CompletableFuture<?> submit(Change change) {
    return transaction().submit(List.of(change)).answered();
  }

  /** Identifies the web request that this thread serves, without keeping it alive. */
  private static int request() {
    return WEB ? System.identityHashCode(RequestContextHolder.getRequestAttributes()) : 0;
  }

  private static @Nullable ValueWrapper wrap(Optional<Hit> hit) {
    return hit.map(found -> new SimpleValueWrapper(found.value())).orElse(null);
  }

  private static @Nullable Object unwrap(@Nullable Object value) {
    return value instanceof NullValue ? null : value;
  }
}
