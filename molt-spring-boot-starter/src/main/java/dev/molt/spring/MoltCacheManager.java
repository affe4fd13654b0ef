package dev.molt.spring;

import dev.molt.CacheBuilder;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.internal.engine.Engine;
import dev.molt.internal.store.Invalidation;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.cache.Waiting;
import dev.molt.spring.internal.tx.Change;
import dev.molt.spring.internal.tx.Transactions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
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

  /**
   * Says which caches a manager has.
   *
   * <pre>{@code
   * new MoltCacheManager(molt, new MoltCacheManager.Setup() {
   *   public Collection<String> initialNames() { return List.of("products"); }
   *   public boolean createsMissingCaches() { return false; }
   * });
   * }</pre>
   */
  public interface Setup {
    /** Gives a cache its settings as it opens. */
    default void configure(String cacheName, CacheBuilder<Object, Object> builder) {}

    /** Returns the caches that open at once. */
    default Collection<String> initialNames() {
      return List.of();
    }

    /** Says whether any other cache opens when it is first named. */
    default boolean createsMissingCaches() {
      return true;
    }
  }

  private final Molt molt;
  private final Setup setup;
  private final Map<String, SpringCache> caches = new ConcurrentHashMap<>();
  private final List<Consumer<MoltCache<Object, Object>>> listeners = new ArrayList<>();
  private final ReentrantLock opening = new ReentrantLock();

  private volatile Supplier<Transactions> transactions =
      SingletonSupplier.of(Transactions::create)::obtain;
  private volatile Supplier<List<ScopeResolver>> resolvers = List::of;

  /** Opens each cache when it is first named. */
  public MoltCacheManager(Molt molt) {
    this(molt, new Setup() {});
  }

  /** Opens the caches that the setup names. */
  public MoltCacheManager(Molt molt, Setup setup) {
    this.molt = molt;
    this.setup = setup;
    setup.initialNames().forEach(this::open);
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

  /** Calls the listener with each cache that is open, and with each that opens later. */
  public void onCacheOpened(Consumer<MoltCache<Object, Object>> listener) {
    opening.lock();
    try {
      listeners.add(listener);
      List.copyOf(caches.values()).forEach(cache -> listener.accept(cache.getNativeCache()));
    } finally {
      opening.unlock();
    }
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
    return cache == null && setup.createsMissingCaches() ? open(name) : cache;
  }

  private SpringCache open(String name) {
    opening.lock();
    try {
      SpringCache known = caches.get(name);
      if (known != null) {
        return known;
      }
      MoltCache<Object, Object> cache =
          molt.cache(name, Object.class, builder -> setup.configure(name, builder));
      SpringCache opened = new SpringCache(cache, () -> resolvers.get(), () -> transactions.get());
      caches.put(name, opened);
      List.copyOf(listeners).forEach(listener -> listener.accept(cache));
      return opened;
    } finally {
      opening.unlock();
    }
  }
}
