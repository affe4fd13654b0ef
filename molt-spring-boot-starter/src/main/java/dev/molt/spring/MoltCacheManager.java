package dev.molt.spring;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.internal.engine.Engine;
import dev.molt.internal.store.Invalidation;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.cache.Waiting;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Transactions;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.util.function.SingletonSupplier;

/**
 * Molt as Spring's {@link CacheManager}. The starter declares one. An application that declares its
 * own must make it a bean, or it will not know of transactions and scopes.
 *
 * <pre>{@code
 * @Bean
 * MoltCacheManager cacheManager(Molt molt) {
 *   return new MoltCacheManager(molt);
 * }
 *
 * Stock stock = cacheManager.bypass(() -> inventory.stockOf(productId));
 * }</pre>
 */
public final class MoltCacheManager implements CacheManager, BeanFactoryAware {

  private final Molt molt;
  private final Map<String, SpringCache> caches = new ConcurrentHashMap<>();

  private volatile Supplier<Transactions> transactions =
      SingletonSupplier.of(Transactions::create)::obtain;
  private volatile Supplier<List<ScopeResolver>> resolvers = List::of;
  private volatile boolean fixed;

  /** Opens each cache when it is first named. */
  public MoltCacheManager(Molt molt) {
    this.molt = molt;
  }

  /** Opens these caches now, and no others later. */
  public void setCacheNames(Collection<String> names) {
    names.forEach(this::open);
    fixed = true;
  }

  @Override
  public void setBeanFactory(BeanFactory beans) {
    transactions =
        SingletonSupplier.of(
                () ->
                    beans.getBeanProvider(Transactions.class).getIfAvailable(Transactions::create))
            ::obtain;
    // Looked up late, because a resolver may depend on a bean that uses a cache.
    resolvers =
        SingletonSupplier.of(
                () -> beans.getBeanProvider(ScopeResolver.class).orderedStream().toList())
            ::obtain;
  }

  @Override
  public @Nullable Cache getCache(String name) {
    return find(name);
  }

  @Override
  public Collection<String> getCacheNames() {
    return caches.keySet().stream().sorted().toList();
  }

  /**
   * Returns a cache in Molt's own API, which knows nothing of transactions or resolvers.
   *
   * @throws IllegalArgumentException if the caches are fixed and this is not one of them
   */
  public MoltCache<Object, Object> getMoltCache(String name) {
    SpringCache cache = find(name);
    if (cache == null) {
      throw new IllegalArgumentException(
          "There is no cache '%s'. The caches are fixed: %s.".formatted(name, getCacheNames()));
    }
    return cache.getNativeCache();
  }

  /** Returns the Molt that holds the caches. */
  public Molt getMolt() {
    return molt;
  }

  /**
   * Runs code whose cached reads all go to the source and store nothing. Evicts and puts work as
   * usual. It covers the calls that the code makes on this thread, asynchronous ones included.
   */
  public <T extends @Nullable Object> T bypass(Supplier<T> code) {
    return Engine.of(molt).bypassing(code);
  }

  /** Invalidates a tag in every cache: at once, or when this thread's transaction ends. */
  public void invalidateTag(String tag) {
    invalidate(Engine.of(molt).invalidationOfTag(tag));
  }

  /** Clears a scope in every cache: at once, or when this thread's transaction ends. */
  public void clearScope(String name, String value) {
    invalidate(Engine.of(molt).invalidationOfScope(name, value));
  }

  private void invalidate(List<Invalidation> invalidations) {
    Change change = Change.acrossCaches(Engine.of(molt), invalidations);
    Waiting.unlessOnEventLoop(transactions.get().onThisThread().apply(List.of(change)));
  }

  private @Nullable SpringCache find(String name) {
    SpringCache cache = caches.get(name);
    return cache == null && !fixed ? open(name) : cache;
  }

  private SpringCache open(String name) {
    // Outside the map's lock, because opening runs customizers, which may ask for another cache.
    MoltCache<Object, Object> cache = molt.cache(name, Object.class);
    return caches.computeIfAbsent(
        name,
        unused ->
            new SpringCache(
                cache,
                new ResolvedScopes(cache.settings(), () -> resolvers.get()),
                () -> transactions.get()));
  }
}
