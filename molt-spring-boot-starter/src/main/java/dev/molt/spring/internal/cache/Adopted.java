package dev.molt.spring.internal.cache;

import dev.molt.adapter.Source;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** Leads from an application's own cache to Molt. It is that cache's native cache. */
public interface Adopted {
  /** Returns Molt's cache, if calling it does all that calling the given one would. */
  @Nullable SpringCache moltFor(Cache cache, boolean evicting);

  void learn(Cache cache, Source source);

  /** Returns the cache that Molt's interceptor can use for any cache, or null. */
  static @Nullable SpringCache behind(Cache cache, boolean evicting) {
    if (cache instanceof SpringCache own) {
      return own;
    }
    return cache.getNativeCache() instanceof Adopted adopted
        ? adopted.moltFor(cache, evicting)
        : null;
  }

  /** Tells any cache of Molt's what its annotated methods show. */
  static void tell(Cache cache, Source source) {
    if (cache instanceof SpringCache own) {
      own.engine().learn(source);
    } else if (cache.getNativeCache() instanceof Adopted adopted) {
      adopted.learn(cache, source);
    }
  }
}
