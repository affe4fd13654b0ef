package dev.molt.drills.probe;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.CacheEvent;
import org.springframework.context.ApplicationContext;

/** Asks Molt about the products' cache. A shop without Molt's jars never loads this class. */
final class MoltProbe {
  private MoltProbe() {}

  static String layout(ApplicationContext shop) {
    return products(shop).settings().layout().name();
  }

  /** Returns the entries that the cache has counted as unreadable. */
  static long unreadable(ApplicationContext shop) {
    return products(shop).stats().count(CacheEvent.CORRUPT);
  }

  private static MoltCache<?, ?> products(ApplicationContext shop) {
    return shop.getBean(Molt.class).caches().stream()
        .filter(cache -> cache.name().equals("products"))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("Molt does not run the cache 'products'"));
  }
}
