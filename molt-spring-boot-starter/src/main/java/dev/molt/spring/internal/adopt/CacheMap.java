package dev.molt.spring.internal.adopt;

import dev.molt.spring.internal.compat.Fields;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.AbstractCacheManager;
import org.springframework.util.ReflectionUtils;

/**
 * Takes the place of a manager's map of caches, and adopts each cache that enters it. The manager
 * stays the object that it was, so a subclass's overrides run around the adopted caches.
 */
@SuppressWarnings("serial") // As with the manager, nothing serializes it.
final class CacheMap extends ConcurrentHashMap<String, Cache> {
  private final AbstractCacheManager manager;
  private final UnaryOperator<Cache> adopt;

  /** Guarded by this map's lock. An override may look up the cache that it is asked to make. */
  private final Set<Object> adding = new HashSet<>();

  private CacheMap(AbstractCacheManager manager, UnaryOperator<Cache> adopt) {
    this.manager = manager;
    this.adopt = adopt;
  }

  static void install(AbstractCacheManager manager, UnaryOperator<Cache> adopt) {
    CacheMap map = new CacheMap(manager, adopt);
    ((Map<?, ?>) Fields.read(manager, AbstractCacheManager.class, "cacheMap"))
        .forEach((name, cache) -> map.put((String) name, (Cache) cache));
    Fields.write(manager, AbstractCacheManager.class, "cacheMap", map);
  }

  @Override
  public @Nullable Cache put(String name, Cache cache) {
    return super.put(name, adopt.apply(cache));
  }

  /**
   * The manager looks once more, holding this map's lock, before it adds a cache. It would then
   * return the cache that it made and not the adopted one, so that look adds the cache itself.
   */
  @Override
  public @Nullable Cache get(Object name) {
    Cache known = super.get(name);
    if (known != null || !Thread.holdsLock(this) || !adding.add(name)) {
      return known;
    }
    try {
      if (call("getMissingCache", String.class, name) instanceof Cache missing) {
        put(
            (String) name,
            (Cache) Objects.requireNonNull(call("decorateCache", Cache.class, missing)));
        call("updateCacheNames", String.class, name);
      }
    } finally {
      adding.remove(name);
    }
    return super.get(name);
  }

  private @Nullable Object call(String name, Class<?> parameter, Object argument) {
    Method method =
        Objects.requireNonNull(
            ReflectionUtils.findMethod(AbstractCacheManager.class, name, parameter));
    ReflectionUtils.makeAccessible(method);
    return ReflectionUtils.invokeMethod(method, manager, argument);
  }
}
