package dev.molt;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Change;
import dev.molt.adapter.Hit;
import dev.molt.adapter.Key;
import dev.molt.adapter.Surroundings;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.Tags;
import dev.molt.internal.engine.DefaultCacheEngine;
import dev.molt.internal.read.NearRead;
import dev.molt.internal.read.Read;
import dev.molt.internal.read.RunningCall;
import dev.molt.internal.warm.HotSet;
import dev.molt.internal.warm.WarmUp;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.internal.write.LeasedPut;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.CacheStats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adapts the engine's steps to the API. A scoped view is the same with values for the scopes. */
@SuppressWarnings("unchecked") // The engine returns this cache's own keys, and checks its values.
final class DefaultMoltCache<K, V> implements MoltCache<K, V> {
  private static final int EVICTS_AT_ONCE = 20_000;

  private final DefaultCacheEngine engine;
  private final OpenCache cache;
  private final @Nullable HotSet hotSet;
  private final Map<String, String> scopeValues;

  DefaultMoltCache(
      DefaultCacheEngine engine, @Nullable HotSet hotSet, Map<String, String> scopeValues) {
    this.engine = engine;
    this.cache = engine.reads().cache;
    this.hotSet = hotSet;
    this.scopeValues = scopeValues;
  }

  DefaultCacheEngine engine() {
    return engine;
  }

  private CacheKey key(K key) {
    return engine.key(key, scopeValues, List.of());
  }

  private List<CacheKey> keys(Collection<? extends K> keys) {
    return keys.stream().map(this::key).toList();
  }

  private DefaultTransaction transaction() {
    return UnitOfWork.onThisThread(cache.shared);
  }

  private <I, O extends @Nullable Object> O load(Function<? super I, O> loader, I input) {
    Optional.ofNullable(cache.shared.surroundings).ifPresent(Surroundings::beforeLoad);
    return loader.apply(input);
  }

  @Override
  public String name() {
    return settings().name();
  }

  @Override
  public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
    CacheKey resolved = key(key);
    DefaultTransaction transaction = transaction();
    Optional<Hit> near = NearRead.alone(engine.reads(), resolved, cache.declared, transaction);
    if (near.isPresent()) {
      return (V) near.get().value();
    }
    RunningCall around = RunningCall.onThisThread();
    Read read = engine.reads().read(resolved, cache.declared, transaction, around);
    Optional<Hit> hit = read.lookUp();
    return (V)
        (hit.isPresent()
            ? hit.get().value()
            : RunningCall.serving(List.of(read.load()), around)
                .loadWithinSoftTimeout(() -> load(loader, key)));
  }

  @Override
  public @Nullable V get(K key) {
    return get(key, (Function<Object, @Nullable V>) cache.loader());
  }

  @Override
  public @Nullable V getIfPresent(K key) {
    Optional<Hit> hit = engine.reads().peek(key(key), cache.declared, transaction());
    return (V) hit.map(Hit::value).orElse(null);
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(
      K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader) {
    RunningCall call = new RunningCall(transaction(), RunningCall.onThisThread());
    engine.readIn(call, key(key), cache.declared, value -> true);
    return (CompletableFuture<@Nullable V>) call.getAsync(() -> load(loader, key));
  }

  @Override
  public Map<K, V> getAll(Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader) {
    if (keys.size() > CacheEngine.MOST_KEYS) {
      cache.report.warnOnce(
          "is bypassed for reads of more than %d keys. Split them."
              .formatted(CacheEngine.MOST_KEYS));
      Map<K, V> loaded = loader.apply(new LinkedHashSet<>(keys));
      Map<K, V> inOrder = new LinkedHashMap<>();
      keys.forEach(key -> inOrder.computeIfAbsent(key, loaded::get));
      return inOrder;
    }
    List<CacheKey> resolved = keys(keys);
    Map<Key, @Nullable Object> values =
        engine.getAll(resolved, cache.declared, transaction(), untyped(loader));
    Map<K, V> found = new LinkedHashMap<>();
    for (Key key : resolved) {
      Object value = values.get(key);
      if (value != null) {
        found.put((K) key.user(), (V) value);
      }
    }
    return found;
  }

  private Function<Set<Object>, Map<K, V>> untyped(Function<Set<K>, Map<K, V>> loader) {
    return keys -> load(loader, (Set<K>) keys);
  }

  @Override
  public @Nullable V bypass(K key, Function<? super K, ? extends @Nullable V> loader) {
    return RunningCall.bypass(() -> get(key, loader));
  }

  @Override
  public void put(K key, @Nullable V value) {
    submit(putting(key, value)).join();
  }

  @Override
  public void evict(K key) {
    submit(engine.eviction(key(key))).join();
  }

  @Override
  public void evictAll(Collection<? extends K> keys) {
    List<Change> some = new ArrayList<>();
    for (Iterator<? extends K> rest = keys.iterator(); rest.hasNext(); ) {
      some.add(engine.eviction(key(rest.next())));
      if (some.size() == EVICTS_AT_ONCE || !rest.hasNext()) {
        transaction().submit(List.copyOf(some)).answered().join();
        some.clear();
      }
    }
  }

  @Override
  public void clear() {
    submit(engine.clearing(scopeValues)).join();
  }

  @Override
  public CompletableFuture<Void> putAsync(K key, @Nullable V value) {
    return submit(putting(key, value)).thenAccept(wasPresent -> {});
  }

  @Override
  public CompletableFuture<Void> evictAsync(K key) {
    return submit(engine.eviction(key(key))).thenAccept(wasPresent -> {});
  }

  @Override
  public CompletableFuture<Void> clearAsync() {
    return submit(engine.clearing(scopeValues)).thenAccept(wasPresent -> {});
  }

  private Change putting(K key, @Nullable V value) {
    return LeasedPut.begin(cache, key(key), cache.declared, transaction().snapshotNanos())
        .of(value);
  }

  private CompletableFuture<Boolean> submit(Change change) {
    return transaction().submit(change);
  }

  @Override
  public MoltCache<K, V> scoped(String name, String value) {
    String scope = Tags.normalize(name);
    CacheSettings settings = settings();
    if (!settings.scopes().contains(scope) && !settings.variants().contains(scope)) {
      throw new IllegalArgumentException(
          "Cache '%s' has no scope or variant '%s'. Declare it with scopes(...) or variants(...)."
              .formatted(name(), name));
    }
    if (value.isBlank()) {
      throw new IllegalArgumentException(
          "Cache '%s' got a blank value for '%s'.".formatted(name(), name));
    }
    Map<String, String> more = new HashMap<>(scopeValues);
    more.put(scope, value);
    return new DefaultMoltCache<>(engine, hotSet, more);
  }

  @Override
  public CompletableFuture<Integer> warm(
      Collection<? extends K> keys, Consumer<WarmOptions<K, V>> options) {
    WarmOptions<K, V> chosen = new WarmOptions<>();
    options.accept(chosen);
    Function<Set<K>, Map<K, V>> loader = chosen.loader();
    return loader == null
        ? WarmUp.start(engine.reads(), keys(keys), chosen.pace())
        : WarmUp.start(engine.reads(), keys(keys), untyped(loader), chosen.pace());
  }

  @Override
  public CompletableFuture<Void> ready() {
    return hotSet == null ? CompletableFuture.completedFuture(null) : hotSet.ready();
  }

  @Override
  public CacheSettings settings() {
    return cache.settings;
  }

  @Override
  public CacheStats stats() {
    return cache.report.stats();
  }

  void close() {
    if (hotSet != null) {
      hotSet.close();
    }
  }
}
