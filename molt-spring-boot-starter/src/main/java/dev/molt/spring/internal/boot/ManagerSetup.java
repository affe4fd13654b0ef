package dev.molt.spring.internal.boot;

import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.existing.ExistingCaching.Layout;
import java.util.Collection;

/** Tells the cache manager which caches the application declared. */
record ManagerSetup(Layout layout) implements MoltCacheManager.Setup {
  @Override
  public Collection<String> initialNames() {
    return layout.names();
  }

  @Override
  public boolean createsMissingCaches() {
    return layout.createsMissing();
  }
}
