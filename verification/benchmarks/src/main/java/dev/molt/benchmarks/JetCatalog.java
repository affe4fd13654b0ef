package dev.molt.benchmarks;

import com.alicp.jetcache.anno.CacheInvalidate;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.anno.Cached;

/** The {@link Catalog} in JetCache's own annotations, as in {@code catalog.twoLevels(42L)}. */
public class JetCatalog {
  static final String TWO_LEVELS = "jet-both:";

  private final Source source;

  JetCatalog(Source source) {
    this.source = source;
  }

  @Cached(name = "jet-remote:", cacheType = CacheType.REMOTE)
  public Object remote(Long id) {
    return source.load(id);
  }

  /** The key is the argument, with no expression, as in the {@link Catalog}. */
  @Cached(name = TWO_LEVELS, cacheType = CacheType.BOTH, syncLocal = true)
  public Object twoLevels(Long id) {
    return source.load(id);
  }

  @CacheInvalidate(name = TWO_LEVELS)
  public void evict(Long id) {}
}
