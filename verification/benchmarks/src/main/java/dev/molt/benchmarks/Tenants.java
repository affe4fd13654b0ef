package dev.molt.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.molt.Molt;
import dev.molt.MoltCache;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.springframework.cache.Cache;

/** Gives each of many tenants a few entries: by a scope in Molt, and in the key for a peer. */
final class Tenants {
  static final int COUNT = 10_000;
  static final int ENTRIES_EACH = 10;

  private static final Set<Long> KEYS =
      LongStream.range(0, ENTRIES_EACH).boxed().collect(Collectors.toUnmodifiableSet());

  private Tenants() {}

  static void fill(Trial trial, Driver driver) {
    CacheSetup setup = trial.setup();
    if (setup.contender() == Contender.MOLT) {
      fillScopes(setup, driver);
      return;
    }
    Managers.Managed managed = Managers.springData(setup);
    Cache cache = requireNonNull(managed.manager().getCache(setup.cacheName()));
    driver.forEach(
        COUNT,
        trial.threads(),
        tenant -> KEYS.forEach(key -> cache.put(tenant + ":" + key, Product.of(key))));
    managed.shutDown().run();
  }

  private static void fillScopes(CacheSetup setup, Driver driver) {
    Source source = new Source(Value.RECORD);
    try (Molt molt = Molt.builder("catalog").redis(setup.url()).build()) {
      MoltCache<Long, Object> cache =
          molt.cache(
              setup.cacheName(),
              Value.RECORD.type(),
              c -> c.ttl(CacheSetup.TTL).noNearCache().scopes("tenant"));
      for (int pass = 0; pass < 10; pass++) {
        long loads = source.loads();
        driver.forEach(
            COUNT,
            16,
            tenant ->
                cache.scoped("tenant", Integer.toString(tenant)).getAll(KEYS, source::loadAll));
        if (source.loads() == loads) {
          Counts.of(source, molt.caches()).requireNoNearHit(setup.contender());
          return;
        }
      }
    }
    throw new IllegalStateException("The tenants' entries do not stay cached.");
  }
}
