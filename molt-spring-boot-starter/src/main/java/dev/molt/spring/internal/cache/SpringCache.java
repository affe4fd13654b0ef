package dev.molt.spring.internal.cache;

import dev.molt.MoltCache;
import dev.molt.internal.engine.AsyncGet;
import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.engine.Hit;
import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Load;
import dev.molt.internal.engine.Lookup;
import dev.molt.internal.engine.Put;
import dev.molt.internal.engine.Role;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Situation;
import dev.molt.spring.internal.tx.Transactions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.NullValue;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;

/** Spring's {@link Cache} contract, for code that uses a cache without annotations. */
public final class SpringCache implements Cache {
  private final MoltCache<Object, Object> cache;
  private final CacheEngine engine;
  private final Scopes scopes;
  private final Supplier<Transactions> transactions;
  private final Misses misses = new Misses();

  public SpringCache(
      MoltCache<Object, Object> cache, Scopes scopes, Supplier<Transactions> transactions) {
    this.cache = cache;
    this.scopes = scopes;
    this.transactions = transactions;
    engine = CacheEngine.of(cache);
  }

  public CacheEngine engine() {
    return engine;
  }

  public Scopes scopes() {
    return scopes;
  }

  public Change eviction(Key key) {
    misses.forget(key);
    return Change.evict(engine, key);
  }

  public Change clearing(Map<String, String> scopeValues) {
    misses.forgetAll();
    return Change.clear(engine, scopeValues);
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
    Key resolved = resolve(key);
    Read read = bareRead(resolved, situation());
    Optional<Hit> hit = read.lookUp();
    read.abandon();
    if (hit.isPresent()) {
      misses.forget(resolved);
    } else {
      misses.onThisThread(resolved, read.load());
    }
    return wrap(hit);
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
    Read read = read(key);
    Optional<Hit> hit = read.lookUp();
    if (hit.isPresent()) {
      return (T) hit.get().value();
    }
    try {
      T value = read.load().run(() -> call(key, loader));
      read.fill(value);
      return value;
    } catch (ValueRetrievalException e) {
      return (T)
          read.load()
              .fail(Objects.requireNonNullElse(e.getCause(), e))
              .orElseThrow(() -> e)
              .value();
    } finally {
      read.abandon();
    }
  }

  private <T> T call(Object key, Callable<T> loader) {
    try {
      return loader.call();
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      // The exception's message shows the key.
      throw new ValueRetrievalException(cache.settings().hashKeys() ? "(hidden)" : key, loader, e);
    }
  }

  @Override
  public CompletableFuture<@Nullable ValueWrapper> retrieve(Object key) {
    Key resolved = resolve(key);
    Read read = bareRead(resolved, situation());
    return read.lookUpAsync()
        .thenApply(
            hit -> {
              read.abandon();
              if (hit.isEmpty()) {
                misses.onAnyThread(resolved, read.load());
              }
              return wrap(hit);
            });
  }

  @Override
  @SuppressWarnings("unchecked") // As with every Spring cache, the caller vouches for the type.
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    Read read = read(key);
    CompletableFuture<Lookup> lookup =
        read.lookUpAsync().thenApply(hit -> hit.isPresent() ? hit.get() : read.load());
    return (CompletableFuture<T>)
        AsyncGet.after(
            lookup, loader, (load, value) -> read.fill(value), engine.shared().workers());
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    Key resolved = resolve(key);
    Situation situation = situation();
    Put put =
        misses
            .take(resolved)
            .map(Load::asPut)
            .orElseGet(() -> engine.beginPut(resolved, situation.of(engine.caller())));
    Waiting.unlessOnEventLoop(
        situation.apply(List.of(Change.put(engine, put.prepare(unwrap(value))))));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    Key resolved = resolve(key);
    Situation situation = situation();
    misses.forget(resolved);
    if (situation.transaction() == null) {
      return wrap(engine.putIfAbsent(resolved, situation.of(engine.caller()), unwrap(value)));
    }
    Read read = bareRead(resolved, situation);
    Optional<Hit> present = read.lookUp();
    if (present.isEmpty()) {
      read.fill(unwrap(value));
    }
    return wrap(present);
  }

  @Override
  public void evict(Object key) {
    Waiting.unlessOnEventLoop(situation().apply(List.of(eviction(resolve(key)))));
  }

  @Override
  public boolean evictIfPresent(Object key) {
    Key resolved = resolve(key);
    Change eviction = eviction(resolved);
    CompletableFuture<Boolean> wasPresent = engine.evict(resolved);
    Situation situation = situation();
    if (situation.transaction() != null) {
      Waiting.unlessOnEventLoop(situation.apply(List.of(eviction)));
    }
    Waiting.unlessOnEventLoop(wasPresent);
    return !Waiting.isOnEventLoop() && wasPresent.join();
  }

  @Override
  public void clear() {
    Waiting.unlessOnEventLoop(situation().apply(List.of(clearing(scopes.onThisThread()))));
  }

  /** Returns false, which the contract allows: a clear does not look at what the cache holds. */
  @Override
  public boolean invalidate() {
    Waiting.unlessOnEventLoop(situation().applyNow(List.of(clearing(scopes.onThisThread()))));
    return false;
  }

  @Override
  public String toString() {
    return "Molt cache '" + getName() + "'";
  }

  private Key resolve(Object key) {
    return engine.key(
        Objects.requireNonNull(key, "A key cannot be null"), scopes.onThisThread(), List.of());
  }

  private Situation situation() {
    return transactions.get().onThisThread();
  }

  private Read read(Object key) {
    Situation situation = situation();
    return new Read(engine, resolve(key), situation.of(engine.caller()), situation);
  }

  private Read bareRead(Key key, Situation situation) {
    return new Read(engine, key, situation.of(engine.caller()).as(Role.BARE), situation);
  }

  private static @Nullable ValueWrapper wrap(Optional<Hit> hit) {
    return hit.map(found -> new SimpleValueWrapper(found.value())).orElse(null);
  }

  private static @Nullable Object unwrap(@Nullable Object value) {
    return value instanceof NullValue ? null : value;
  }
}
