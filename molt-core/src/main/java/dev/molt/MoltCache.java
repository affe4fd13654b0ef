package dev.molt;

import dev.molt.spi.CacheSettings;
import dev.molt.spi.CacheStats;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One cache. Change the source first, then evict: no read that starts after {@link #evict} has been
 * acknowledged gets a value that was loaded before.
 *
 * <pre>{@code
 * Product product = products.get(42L, repository::find);
 * repository.save(changed);
 * products.evict(42L);
 * }</pre>
 *
 * <p>No method throws because of Redis. While Redis is down, a read may throw {@link
 * dev.molt.spi.SourceOverloadedException}. Null from a loader means "not found", and is cached for
 * {@code absent-ttl}.
 *
 * @param <K> the keys: numbers, text, enums, records, or collections of them
 * @param <V> the values
 */
public interface MoltCache<K, V> {

  /** Returns the name that the cache was opened with. */
  String name();

  /**
   * Returns the cached value, or loads it on this thread. Callers that miss at the same time cause
   * one load across all instances. What the loader throws reaches only its own caller.
   */
  @Nullable V get(K key, Function<? super K, ? extends @Nullable V> loader);

  /** Does the same with the cache's own {@link CacheBuilder#loader loader}. */
  @Nullable V get(K key);

  /** Returns the cached value, or null. */
  @Nullable V getIfPresent(K key);

  /** Does what {@link #get(Object, Function)} does without blocking. Cancelling ends the load. */
  CompletableFuture<@Nullable V> getAsync(
      K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> loader);

  /**
   * Returns the values of the keys, in their order, with one call of the loader for those that
   * miss. A key that the loader leaves out is cached as "not found" and is not in the result.
   */
  Map<K, V> getAll(Collection<? extends K> keys, Function<Set<K>, Map<K, V>> loader);

  /** Reads the source, as do all cached calls that the loader makes on this thread. */
  @Nullable V bypass(K key, Function<? super K, ? extends @Nullable V> loader);

  /** Stores a value. If writers can race, {@link #evict} instead: the later put may be older. */
  void put(K key, @Nullable V value);

  /** Removes a key in all its variants, and waits for Redis up to the write timeout. */
  void evict(K key);

  /** Evicts the keys in one pipeline. */
  void evictAll(Collection<? extends K> keys);

  /** Invalidates every entry at a constant cost. On a {@link #scoped} view, only the scope's. */
  void clear();

  /** Puts without blocking. Later reads on this instance see it even before it completes. */
  CompletableFuture<Void> putAsync(K key, @Nullable V value);

  /** Evicts without blocking. Later reads on this instance miss even before it completes. */
  CompletableFuture<Void> evictAsync(K key);

  /** Clears without blocking. Later reads on this instance miss even before it completes. */
  CompletableFuture<Void> clearAsync();

  /** Returns a view with a value for one of the cache's scopes or variants. */
  MoltCache<K, V> scoped(String name, String value);

  /**
   * Loads the keys that are not cached, in the background, with the cache's own loader. The future
   * gives the number loaded, and cancelling it stops the warm-up.
   */
  default CompletableFuture<Integer> warm(Collection<? extends K> keys) {
    return warm(keys, options -> {});
  }

  /** Warms the keys with another loader or pace. */
  CompletableFuture<Integer> warm(
      Collection<? extends K> keys, Consumer<WarmOptions<K, V>> options);

  /** Completes when the hot set's warm-up at start-up has ended; at once if there is no hot set. */
  CompletableFuture<Void> ready();

  /** Returns the settings in force. */
  CacheSettings settings();

  /** Returns this instance's counts. */
  CacheStats stats();
}
