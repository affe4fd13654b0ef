package dev.molt;

import dev.molt.spi.CacheSettings;
import dev.molt.spi.StoreStats;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * The caches of one service, with their connections and threads. It is safe for many threads, and
 * an application needs only one.
 *
 * <pre>{@code
 * try (Molt molt = Molt.builder("catalog").redis("redis://localhost:6379").build()) {
 *   MoltCache<Long, Product> products =
 *       molt.cache("products", Product.class, c -> c.ttl(Duration.ofMinutes(5)));
 *   Product product = products.get(42L, repository::find);
 *   products.evict(42L);
 * }
 * }</pre>
 */
public interface Molt extends AutoCloseable {

  /** Starts building a Molt. Instances with the same service name share their caches. */
  static MoltBuilder builder(String service) {
    Class<?> caller =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    return new MoltBuilder(service, caller.getPackageName());
  }

  /** Opens a cache with the default settings, or returns the one that is open under this name. */
  default <K, V> MoltCache<K, V> cache(String name, Class<V> type) {
    return cache(name, type, settings -> {});
  }

  /** Opens a cache, or returns the one that is open under this name with its first settings. */
  default <K, V> MoltCache<K, V> cache(
      String name, Class<V> type, Consumer<CacheBuilder<K, V>> settings) {
    return cache(name, (Type) type, settings);
  }

  /** Opens a cache whose values have a generic type, such as a method's generic return type. */
  <K, V> MoltCache<K, V> cache(String name, Type type, Consumer<CacheBuilder<K, V>> settings);

  /** Checks a cache's settings and returns those that would be in force, without opening it. */
  CacheSettings check(String name, Consumer<CacheBuilder<Object, Object>> settings);

  /** Returns the open caches, by name. */
  Collection<MoltCache<?, ?>> caches();

  /** Calls the listener with each cache that is open, and with each that opens later. */
  void onCacheOpened(Consumer<MoltCache<?, ?>> listener);

  /** Invalidates the entries with this tag in every cache, at a constant cost. */
  void invalidateTag(String tag);

  /** Invalidates the entries of one scope, such as a tenant, in every cache, at a constant cost. */
  void clearScope(String name, String value);

  /** Returns the state of Redis and of the journal. */
  StoreStats stats();

  /** Delivers waiting invalidations for up to 5 seconds, then ends all threads and connections. */
  @Override
  void close();
}
