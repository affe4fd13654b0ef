package dev.molt.spring.internal.adopt;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Source;
import dev.molt.spi.CacheStats;
import dev.molt.spring.internal.cache.Adoptions.Row;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.existing.ManagerConfiguration;
import dev.molt.spring.internal.existing.RedisCacheAccess;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.CacheStatistics;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

/**
 * One {@link RedisCache} of an adopted manager. Molt's cache for it opens when it is first used.
 */
final class AdoptedCache {
  /** What came of opening it. */
  sealed interface Fate {}

  record OnMolt(SpringCache cache) implements Fate {}

  record LeftAlone(String why) implements Fate {}

  private final RedisCache plain;
  private final RedisCacheAccess access;
  private final boolean stock;
  private final Overrides overrides;
  private final Function<AdoptedCache, Fate> opener;
  private volatile @Nullable Fate fate;
  private volatile Statistics.Start counting;

  /** {@code stock} says that the application has not subclassed the cache. */
  AdoptedCache(
      RedisCache plain,
      RedisCacheAccess access,
      boolean stock,
      Function<AdoptedCache, Fate> opener) {
    this.plain = plain;
    this.access = access;
    this.stock = stock;
    this.opener = opener;
    overrides = Overrides.of(plain.getClass());
    Instant now = Instant.now();
    counting = new Statistics.Start(now, now, new CacheStats(Map.of(), Duration.ZERO, 0));
  }

  String name() {
    return plain.getName();
  }

  RedisCacheAccess access() {
    return access;
  }

  boolean isStock() {
    return stock;
  }

  /**
   * Says whether a stock cache with this configuration differs from this one in its TTL at most.
   */
  boolean spellsAs(RedisCacheConfiguration other) {
    RedisCacheConfiguration own = access.configuration();
    return stock
        && own.usePrefix() == other.usePrefix()
        && own.getAllowCacheNullValues() == other.getAllowCacheNullValues()
        && own.isTimeToIdleEnabled() == other.isTimeToIdleEnabled()
        && own.getKeyPrefix().equals(other.getKeyPrefix())
        && own.getKeySerializationPair().equals(other.getKeySerializationPair())
        && own.getValueSerializationPair().equals(other.getValueSerializationPair())
        && own.getConversionService().equals(other.getConversionService());
  }

  /** Two threads may both open it, which gives them the same cache of Molt's. */
  private Fate opened() {
    Fate known = fate;
    if (known == null) {
      known = opener.apply(this);
      fate = known;
    }
    return known;
  }

  /** A store runs on the application's own code, unless only Molt can give it its settings. */
  private Fate fate() {
    Fate opened = opened();
    if (opened instanceof OnMolt on
        && on.cache.engine().source() == Source.NONE
        && on.cache.isInPlace()) {
      CacheEngine.Traits traits = on.cache.engine().traits();
      if (traits.plainTtl() && !traits.ttlOf() && !traits.tags()) {
        return new LeftAlone("it is a store, whose values have no source");
      }
    }
    return opened;
  }

  /** Returns null while the cache is left alone. */
  @Nullable SpringCache molt() {
    return fate() instanceof OnMolt on ? on.cache : null;
  }

  /**
   * A decorator of the application's may do anything, so Molt's interceptor must not go past it.
   */
  @Nullable SpringCache moltFor(Cache given, boolean evicting) {
    boolean direct = given instanceof RedisCache || given instanceof Undeferred;
    return direct && !(evicting ? overrides.evicting() : overrides.reading()) ? molt() : null;
  }

  void learn(Source source) {
    if (opened() instanceof OnMolt on) {
      on.cache.engine().learn(source);
    }
  }

  CacheStatistics statistics(SpringCache cache) {
    return new Statistics(name(), cache.getNativeCache().stats(), counting);
  }

  void resetStatistics(SpringCache cache) {
    counting =
        new Statistics.Start(counting.since(), Instant.now(), cache.getNativeCache().stats());
  }

  Row row(String manager) {
    String plainTtl = Row.describe(ManagerConfiguration.fixedTtl(access.configuration()));
    Fate now = fate();
    if (now instanceof LeftAlone alone) {
      return new Row(manager, name(), false, "", plainTtl, alone.why);
    }
    SpringCache cache = ((OnMolt) now).cache;
    Row row = cache.row(manager);

    String ttl = cache.isInPlace() && cache.engine().traits().plainTtl() ? plainTtl : row.ttl();
    String why = row.why();
    if (overrides.reading()) {
      why = "its class overrides reads or puts, so callers that miss together each load";
    } else if (cache.isInPlace() && !access.configuration().usePrefix()) {
      why = "its keys have no prefix, so a clear deletes by pattern as before";
    }
    return new Row(manager, name(), true, row.layout(), ttl, why);
  }
}
