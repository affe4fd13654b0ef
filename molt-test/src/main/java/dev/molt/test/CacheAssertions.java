package dev.molt.test;

import dev.molt.Adapters;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.adapter.Key;
import dev.molt.spi.CacheEvent;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.tx.Transactions;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.interceptor.SimpleKeyGenerator;

/**
 * Knows what the caches have done since the test began. {@link AutoConfigureMolt} makes it a bean.
 *
 * <pre>{@code
 * catalog.find(42);
 * catalog.find(42);
 * caches.entry("products", 42).wasCached().wasLoadedOnce();
 * }</pre>
 */
public final class CacheAssertions {
  /** A clear has no key. */
  record Event(String cache, CacheEvent kind, @Nullable Key key) {}

  private final Molt molt;
  private final BeanFactory beans;
  private final Queue<Event> events = new ConcurrentLinkedQueue<>();

  CacheAssertions(Molt molt, BeanFactory beans) {
    if (!molt.stats().nodes().isEmpty()) {
      throw new IllegalStateException(
          "@AutoConfigureMolt empties the caches, but the application has built its own Molt on Redis. Leave that bean out of the test.");
    }
    this.molt = molt;
    this.beans = beans;
    molt.onCacheOpened(
        cache ->
            Adapters.engineOf(cache)
                .listen((kind, key) -> events.add(new Event(cache.name(), kind, key))));
  }

  /**
   * Names an entry by its key, or by all the arguments of a method that has no {@code key}. Scopes
   * are those of this thread.
   */
  public CachedEntry entry(String cache, Object... key) {
    List<String> names = molt.caches().stream().map(MoltCache::name).toList();
    if (!names.contains(cache)) {
      throw new AssertionError(
          "There is no cache '%s'. The caches are %s.".formatted(cache, names));
    }
    SpringCache found =
        (SpringCache) Objects.requireNonNull(beans.getBean(MoltCacheManager.class).getCache(cache));
    return new CachedEntry(
        found, SimpleKeyGenerator.generateKey(key), events, beans.getBean(Transactions.class));
  }

  /** Empties every cache and forgets what they have done. It runs before each test. */
  public void reset() {
    molt.caches().forEach(MoltCache::clear);
    events.clear();
  }
}
