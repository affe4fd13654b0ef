package dev.molt.spi;

/**
 * What Molt counts for each cache. Every read is exactly one of {@link #HIT}, {@link #MISS} and
 * {@link #ERROR}; the other events say more about it.
 *
 * <pre>{@code
 * long fenced = products.stats().count(CacheEvent.FENCED_FILL);
 * }</pre>
 */
public enum CacheEvent {
  /** A read found a value, or a cached "not found". */
  HIT,
  /** A read found nothing that it could use. */
  MISS,
  /** A read got no answer from Redis, or could not trust it yet. */
  ERROR,
  /** A hit on a cached "not found". */
  ABSENT_HIT,
  /** A hit that the near cache answered. */
  NEAR_HIT,
  /** A loader was called for a key. */
  LOAD,
  /** A loader failed. */
  LOAD_FAILURE,
  /** A loader was called with no lease, because Redis gave none. */
  DEGRADED_LOAD,
  /** A loader was called to replace a value that had not expired yet. */
  REFRESH,
  /** A caller waited for another caller's load. */
  WAIT,
  /** A caller got {@link SourceOverloadedException}. */
  REFUSAL,
  /** A caller got the cache's fallback. */
  FALLBACK,
  /** A caller got the outage copy. */
  OUTAGE_COPY,
  /** A caller got an expired value because its loader failed. */
  STALE_SERVE,
  /** A caller got an expired value because the load took longer than {@code soft-timeout}. */
  SOFT_TIMEOUT,
  /** A call went past the cache because that is switched off. It is no read. */
  SWITCHED_OFF,
  /** A loaded value was stored. */
  FILL,
  /** A loaded value was not stored, because an invalidation or another fill came first. */
  FENCED_FILL,
  /** A read found an entry, but something that it was built from had been invalidated. */
  OUTDATED,
  /** A value had too many dependencies to list, so it depends on whole caches. */
  WIDENED,
  /**
   * A loaded value was not stored, because its key's last entries were all outdated before a hit.
   */
  FUTILE,
  /** A value was put. */
  PUT,
  /** A key was evicted. */
  EVICT,
  /** The cache, or one of its scopes, was cleared. */
  CLEAR,
  /** Stored bytes were damaged, or are not an entry of a known format. */
  CORRUPT,
  /** An entry held only other schema versions or codecs. */
  OTHER_VERSION,
  /** An intact entry could not be decrypted or decoded, as after a change of its class. */
  UNDECODABLE,
  /** A call went past the cache because its key has no stable text. */
  UNCACHEABLE_KEY,
  /** A value was not stored because the codec cannot keep it exactly. */
  UNCACHEABLE_VALUE,
  /** A value was not stored because it is larger than {@code max-value-size}. */
  OVERSIZED,
  /** The audit compared a hit with the source. */
  AUDIT,
  /** The audit found a cached value that differs from the source. */
  AUDIT_STALE
}
