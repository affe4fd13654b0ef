package dev.molt.spring.internal.settings;

import dev.molt.spi.Layout;
import dev.molt.spi.OnOutage;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * Declares the settings under {@code molt.defaults} and {@code molt.caches.<name>}.
 *
 * @param enabled Whether reads use the cache. Invalidations go on while they do not.
 * @param layout Where the values lie. Defaults to in-place for a RedisCacheManager's cache, else
 *     compact.
 * @param store Whether the values have no source, so that the application's own code keeps them.
 * @param ttl Longest life of a value. Defaults to the application's Redis cache TTL. A compact
 *     cache with none gets 10m.
 * @param jitter Share of a loaded value's TTL that is cut off at random. Defaults to 0 in place,
 *     else 0.1.
 * @param absentTtl Life of a cached "not found", at most the TTL. Defaults to the TTL in place,
 *     else 30s.
 * @param cacheAbsent Whether to cache "not found".
 * @param refreshAfter Age from which a value is served while one caller reloads it.
 * @param earlyRefresh Whether hot keys are reloaded shortly before they expire.
 * @param staleIfError How long past its TTL a value may be served when its loader fails.
 * @param softTimeout How long a caller waits for a load before it gets the value that
 *     stale-if-error has kept.
 * @param near Near cache.
 * @param outageCopy How long a last good value may be served from memory while Redis is down.
 * @param onOutage What a read does when Redis does not answer.
 * @param sourceLag How far behind the source's reads may be, as with read replicas.
 * @param trackNested Whether a value goes when a cached value that its method has read is
 *     invalidated.
 * @param autoEvict Whether a value goes when SQL changes what its method has read.
 * @param version Schema version of the values. Another version is a miss.
 * @param versionRollout Share of the keys that no longer accept the previous version.
 * @param maxWait Longest wait for another caller's load.
 * @param maxLoads Most concurrent loads on this instance.
 * @param maxLoadsDegraded Most concurrent loads while Redis does not answer.
 * @param maxValueSize Size above which a value is returned but not stored. Defaults to 256MB in
 *     place, else 8MB.
 * @param codec Format of the stored values.
 * @param compressAbove Size above which a value is compressed.
 * @param service Namespace of the cache, for sharing it with another service.
 * @param scopes Names of the scopes, such as tenant, that every call must give.
 * @param variants Names of the variants, such as locale, that are part of the key on reads.
 * @param hashKeys Whether to hash keys with molt.key-secret.
 * @param encrypt Whether to encrypt values with molt.encryption-keys.
 * @param strict Whether to forbid every path that may serve a stale value.
 * @param audit Share of hits that are compared with the source.
 * @param hotSet Hot set.
 */
public record CacheProperties(
    @DefaultValue("true") Boolean enabled,
    Layout layout,
    @DefaultValue("false") Boolean store,
    Duration ttl,
    Double jitter,
    Duration absentTtl,
    @DefaultValue("true") Boolean cacheAbsent,
    Duration refreshAfter,
    @DefaultValue("true") Boolean earlyRefresh,
    Duration staleIfError,
    Duration softTimeout,
    Near near,
    Duration outageCopy,
    OnOutage onOutage,
    @DefaultValue("0s") Duration sourceLag,
    @DefaultValue("true") Boolean trackNested,
    @DefaultValue("false") Boolean autoEvict,
    @DefaultValue("1") Integer version,
    @DefaultValue("1") Double versionRollout,
    @DefaultValue("60s") Duration maxWait,
    Integer maxLoads,
    @DefaultValue("16") Integer maxLoadsDegraded,
    DataSize maxValueSize,
    Format codec,
    DataSize compressAbove,
    String service,
    List<String> scopes,
    List<String> variants,
    @DefaultValue("false") Boolean hashKeys,
    @DefaultValue("false") Boolean encrypt,
    @DefaultValue("false") Boolean strict,
    @DefaultValue("0") Double audit,
    HotSet hotSet) {

  /**
   * The near cache.
   *
   * @param maxSize Most entries kept in process, within a bound of this cache's own. "off" switches
   *     the near cache off.
   * @param maxBytes Most heap that it takes. Caches with no max-size share it.
   */
  public record Near(Long maxSize, DataSize maxBytes) {}

  /**
   * The hot set.
   *
   * @param size How many of the most-read keys to remember and warm with the cache's loader.
   * @param file File that also holds the hot set, with the outage copies of its keys.
   */
  public record HotSet(Integer size, String file) {}

  /** The built-in codecs. */
  public enum Format {
    /** Molt's binary codec, which keeps a value exactly or does not cache it. */
    MOLT,
    /** JSON by Jackson. */
    JSON
  }
}
