package dev.molt;

import dev.molt.internal.engine.AsyncGet;
import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.engine.Hit;
import dev.molt.internal.engine.HotSet;
import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Load;
import dev.molt.internal.engine.Lookup;
import dev.molt.internal.engine.Tags;
import dev.molt.internal.engine.WarmUp;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.CacheStats;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adapts the engine's steps to the API. A scoped view is the same with values for the scopes. */
@SuppressWarnings("unchecked") // The engine returns this cache's own keys, and checks its values.
final class DefaultMoltCache<K, V> implements MoltCache<K, V>, CacheEngine.Holder {
  private final CacheEngine engine;
  private final @Nullable HotSet hotSet;
  private final Map<String, String> scopeValues;

  DefaultMoltCache(CacheEngine engine, @Nullable HotSet hotSet, Map<String, String> scopeValues) {
    this.engine = engine;
    this.hotSet = hotSet;
    this.scopeValues = scopeValues;
  }

  @Override
  public CacheEngine engine() {
    return engine;
  }

  private Key key(K key) {
    return engine.key(Objects.requireNonNull(key, "A key cannot be null"), scopeValues, List.of());
  }

  private List<Key> keys(Collection<? extends K> keys) {
    return keys.stream().map(this::key).toList();
  }

  @Override
  public String name() {
    return settings().name();
  }

  @Override
  public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader) {
    Lookup lookup = engine.lookup(key(key), engine.caller());
    return (V)
        (lookup instanceof Hit hit
            ? hit.value()
            : ((Load) lookup).complete(() -> loader.apply(key)));
  }

  @Override
  public @Nullable V get(K key) {
    return get(key, (Function<Object, @Nullable V>) engine.loader());
  }

  @Override
  public @Nullable V getIfPresent(K key) {
    return (V) engine.peek(key(key), engine.caller()).map(Hit::value).orElse(null);
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(
      K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader) {
    return (CompletableFuture<@Nullable V>)
        AsyncGet.after(
            engine.lookupAsync(key(key), engine.caller()),
            () -> loader.apply(key),
            Load::fill,
            engine.shared().workers());
  }

  @Override
  public Map<K, V> getAll(Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader) {
    List<Key> resolved = keys(keys);
    Map<Key, @Nullable Object> values = engine.getAll(resolved, engine.caller(), untyped(loader));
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
    return keys -> loader.apply((Set<K>) keys);
  }

  @Override
  public @Nullable V bypass(K key, Function<? super K, ? extends @Nullable V> loader) {
    return engine.shared().bypassing(() -> get(key, loader));
  }

  @Override
  public void put(K key, @Nullable V value) {
    putAsync(key, value).join();
  }

  @Override
  public void evict(K key) {
    engine.evict(key(key)).join();
  }

  @Override
  public void evictAll(Collection<? extends K> keys) {
    engine.evictAll(keys(keys));
  }

  @Override
  public void clear() {
    clearAsync().join();
  }

  @Override
  public CompletableFuture<Void> putAsync(K key, @Nullable V value) {
    return engine.beginPut(key(key), engine.caller()).prepare(value).send();
  }

  @Override
  public CompletableFuture<Void> evictAsync(K key) {
    return engine.evict(key(key)).thenAccept(wasPresent -> {});
  }

  @Override
  public CompletableFuture<Void> clearAsync() {
    return engine.clear(engine.clearing(scopeValues));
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
        ? WarmUp.start(engine, keys(keys), chosen.pace())
        : WarmUp.start(engine, keys(keys), untyped(loader), chosen.pace());
  }

  @Override
  public CompletableFuture<Void> ready() {
    return hotSet == null ? CompletableFuture.completedFuture(null) : hotSet.ready();
  }

  @Override
  public CacheSettings settings() {
    return engine.settings();
  }

  @Override
  public CacheStats stats() {
    return engine.stats();
  }

  void close() {
    if (hotSet != null) {
      hotSet.close();
    }
  }
}
