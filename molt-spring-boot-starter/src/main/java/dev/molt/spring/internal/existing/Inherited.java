package dev.molt.spring.internal.existing;

import static dev.molt.internal.engine.CacheSpec.LONGEST;

import dev.molt.spi.Codec;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the previous cache manager would have done for one cache. Null means nothing special.
 *
 * @param keyOf adds what the old key held beside the key itself, or applies its converters
 * @param legacyKey the Redis key that {@code RedisCache} uses
 */
record Inherited(
    @Nullable Duration ttl,
    @Nullable BiFunction<Object, Object, @Nullable Duration> ttlOf,
    boolean cacheNulls,
    @Nullable Codec codec,
    @Nullable Function<Object, Object> keyOf,
    @Nullable Function<Object, @Nullable String> legacyKey) {

  /** Returns null for the ways of saying "never expires", so that Molt's own TTL applies. */
  static @Nullable Duration bounded(@Nullable Duration ttl) {
    if (ttl == null || ttl.isZero() || ttl.isNegative()) {
      return null;
    }
    return ttl.compareTo(LONGEST) > 0 ? LONGEST : ttl;
  }
}
