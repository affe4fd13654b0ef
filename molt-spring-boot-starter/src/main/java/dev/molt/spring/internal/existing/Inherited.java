package dev.molt.spring.internal.existing;

import static dev.molt.spi.CacheSettings.LONGEST;

import dev.molt.CacheBuilder;
import dev.molt.spi.Codec;
import dev.molt.spring.internal.settings.CacheOptions;
import dev.molt.spring.internal.settings.MoltSettings;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What the previous cache manager would have done for one cache. Null means nothing special. */
record Inherited(
    @Nullable Duration ttl,
    @Nullable BiFunction<Object, Object, @Nullable Duration> ttlOf,
    boolean cacheNulls,
    @Nullable Codec codec) {

  /** Returns null for the ways of saying "never expires". */
  static @Nullable Duration bounded(@Nullable Duration ttl) {
    if (ttl == null || ttl.isZero() || ttl.isNegative()) {
      return null;
    }
    return ttl.compareTo(LONGEST) > 0 ? LONGEST : ttl;
  }

  /**
   * Applies what a cache inherits. A {@code molt.*} property wins over it, except that {@code
   * molt.defaults} yields to what was configured for just this cache.
   */
  void applyTo(CacheBuilder<Object, Object> cache, Inherited defaults, MoltSettings settings) {
    CacheOptions forCache = settings.forCache(cache.name());
    BiPredicate<String, Boolean> applies =
        (setting, specific) ->
            !forCache.has(setting) && (specific || !settings.defaults().has(setting));
    if (ttl != null) {
      if (applies.test("ttl", !ttl.equals(defaults.ttl))) {
        cache.ttl(ttl);
      }
    } else if (ttlOf != null && applies.test("ttl", !ttlOf.equals(defaults.ttlOf))) {
      cache.ttlOf(ttlOf);
    }
    if (!cacheNulls && applies.test("cache-absent", defaults.cacheNulls)) {
      cache.cacheAbsent(false);
    }
    if (codec != null && applies.test("codec", !codec.equals(defaults.codec))) {
      cache.codec(codec);
    }
  }
}
