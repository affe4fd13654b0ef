package dev.molt.spi;

import java.io.IOException;
import java.lang.reflect.Type;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Another library's cache, which goes on deciding keys, bytes and TTLs while Molt reads and writes
 * them {@linkplain Layout#IN_PLACE in place}. Molt asks for keys and patterns on the caller's
 * thread, so they may depend on a tenant.
 *
 * <pre>{@code
 * molt.cache("products", Product.class, c -> c.plain(new LegacyProducts()));
 * }</pre>
 */
public interface PlainCache {
  /**
   * Returns the Redis key of a key.
   *
   * @throws UncacheableException if the key has none
   */
  byte[] key(Object key);

  /**
   * Returns what must be equal for two keys to get the same answer, beside their Redis keys. That
   * is the key itself, unless the application has said what identifies it.
   */
  default Object identity(Object key) {
    return key;
  }

  /** Returns the pattern of the keys that a clear deletes, such as {@code products::*}. */
  byte[] pattern();

  /** Deletes the keys of a pattern. Molt calls this only if the pattern has no usable prefix. */
  void delete(byte[] pattern);

  /** Returns the bytes of a value. If this throws, Molt keeps the value in its own entry. */
  byte[] write(@Nullable Object value) throws IOException;

  /**
   * Returns the value of stored bytes, and leaves them unchanged.
   *
   * @param type the type that the cache or the cached method declares; {@code Object} if unknown
   */
  @Nullable Object read(byte[] bytes, Type type) throws IOException;

  /** Returns a value's TTL, or null if it never expires. */
  @Nullable Duration ttl(Object key, @Nullable Object value);

  /** Says whether the cache stores what a transaction loads only when that commits. */
  default boolean waitsForCommit() {
    return false;
  }
}
