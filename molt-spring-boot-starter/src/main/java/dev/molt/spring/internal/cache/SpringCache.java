package dev.molt.spring.internal.cache;

import dev.molt.MoltCache;
import dev.molt.internal.engine.AsyncGet;
import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.engine.CacheSpec;
import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Clearing;
import dev.molt.internal.engine.Hit;
import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Lookup;
import dev.molt.internal.engine.Put;
import dev.molt.internal.engine.Role;
import dev.molt.internal.store.Contest;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.Layout;
import dev.molt.spring.internal.cache.Adoptions.Row;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Situation;
import dev.molt.spring.internal.tx.Transactions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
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
  private final Misses misses;
  private final AtomicReference<Source> source;
  private final UnaryOperator<Caller> view;

  SpringCache(MoltCache<Object, Object> cache, Scopes scopes, Supplier<Transactions> transactions) {
    this.cache = cache;
    this.scopes = scopes;
    this.transactions = transactions;
    engine = CacheEngine.of(cache);
    misses = new Misses();
    source = new AtomicReference<>(cache.settings().store() ? Source.NONE : Source.UNKNOWN);
    view = UnaryOperator.identity();
  }

  private SpringCache(SpringCache viewed, UnaryOperator<Caller> change) {
    cache = viewed.cache;
    scopes = viewed.scopes;
    transactions = viewed.transactions;
    engine = viewed.engine;
    misses = viewed.misses;
    source = viewed.source;
    view = caller -> change.apply(viewed.view.apply(caller));
  }

  /** Returns a view whose values get this TTL. */
  public SpringCache living(Duration ttl) {
    Duration own = isInPlace() || !ttl.equals(CacheSpec.LONGEST) ? ttl : null;
    return new SpringCache(this, caller -> caller.withTtl(own));
  }

  /** Returns a view whose values are of this type, and bring their own TTLs. */
  public SpringCache declaring(Class<?> type) {
    return new SpringCache(this, caller -> caller.declaring(type).withTtl(null));
  }

  /** Returns the caller on this thread. */
  public Caller caller() {
    return view.apply(engine.caller());
  }

  public boolean isInPlace() {
    return cache.settings().layout() == Layout.IN_PLACE;
  }

  public Source source() {
    return Objects.requireNonNull(source.get());
  }

  public void learn(Source learned) {
    if (learned.compareTo(source()) > 0) {
      source.accumulateAndGet(learned, BinaryOperator.maxBy(Comparator.naturalOrder()));
      if (!learned.isNone()) {
        engine.expectFills();
      }
    }
  }

  /**
   * Says whether a put that came to nothing might lose its value for good, where {@code RedisCache}
   * would keep it (P8).
   */
  private boolean mayBeStore() {
    return source().isNone() || (source() != Source.LOADER && isInPlace());
  }

  public Row row(String manager) {
    CacheSettings settings = cache.settings();
    String ttl = Row.describe(engine.spec().hooks().ttlOf() == null ? settings.ttl() : null);
    String why =
        source().isNone() ? "it is a store, but has settings that only Molt can give it" : "";
    return new Row(manager, getName(), true, isInPlace() ? "in-place" : "compact", ttl, why);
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
    return Change.clear(engine, engine.clearing(scopeValues));
  }

  /** Has the plain cache delete some of its keys, when a clear would take effect. */
  public void deleteByPattern(byte[] pattern) {
    Waiting.unlessOnEventLoop(
        situation().apply(List.of(Change.clear(engine, new Clearing(List.of(), pattern)))));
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
      Waiting.unlessOnEventLoop(read.load().landed());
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
    Waiting.unlessOnEventLoop(putAsync(key, value));
  }

  public CompletableFuture<?> putAsync(Object key, @Nullable Object value) {
    Key resolved = resolve(key);
    Situation situation = situation();
    Put put =
        misses
            .take(resolved)
            .filter(miss -> !source().isNone() && (miss.fence().isPresent() || !mayBeStore()))
            .map(miss -> miss.asPut(mayBeStore() ? Contest.AFTER_MISS : Contest.FENCED))
            // Outside a transaction, a lease that is taken now tells nothing of the value's age.
            .orElseGet(
                () ->
                    mayBeStore() || situation.equals(Situation.PLAIN)
                        ? engine.beginLastWinsPut(resolved, caller())
                        : engine.beginPut(resolved, situation.of(caller())));
    return situation.apply(List.of(Change.put(engine, put.prepare(unwrap(value)))));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    Key resolved = resolve(key);
    Situation situation = situation();
    misses.forget(resolved);
    if (situation.transaction() == null
        || (mayBeStore() && !situation.recall(resolved).isOwnChange())) {
      return wrap(engine.putIfAbsent(resolved, bare(situation), unwrap(value)));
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
    learn(Source.LOADER);
    Situation situation = situation();
    return new Read(engine, resolve(key), situation.of(caller()), situation);
  }

  private Read bareRead(Key key, Situation situation) {
    return new Read(engine, key, bare(situation), situation);
  }

  /** A value that has no source cannot come from an old snapshot of it. */
  private Caller bare(Situation situation) {
    return (mayBeStore() ? caller() : situation.of(caller())).as(Role.BARE);
  }

  private static @Nullable ValueWrapper wrap(Optional<Hit> hit) {
    return hit.map(found -> new SimpleValueWrapper(found.value())).orElse(null);
  }

  private static @Nullable Object unwrap(@Nullable Object value) {
    return value instanceof NullValue ? null : value;
  }
}
