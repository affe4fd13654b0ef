package dev.molt.spi;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings in force for one cache, after defaults and limits were applied. Null means that a
 * feature is off. {@code CacheBuilder} says what each one means.
 *
 * <pre>{@code
 * Duration ttl = products.settings().ttl();
 * }</pre>
 */
public record CacheSettings(
    String name,
    String service,
    boolean enabled,
    Layout layout,
    boolean store,
    Duration ttl,
    double jitter,
    Duration absentTtl,
    boolean cacheAbsent,
    @Nullable Duration refreshAfter,
    boolean earlyRefresh,
    @Nullable Duration staleIfError,
    @Nullable Duration softTimeout,
    @Nullable Near near,
    @Nullable Duration outageCopy,
    OnOutage onOutage,
    Duration sourceLag,
    boolean trackNested,
    boolean autoEvict,
    int version,
    double versionRollout,
    Duration maxWait,
    @Nullable Integer maxLoads,
    int maxLoadsDegraded,
    int maxValueSize,
    String codec,
    @Nullable Integer compressAbove,
    List<String> scopes,
    List<String> variants,
    boolean hashKeys,
    boolean encrypt,
    boolean strict,
    double audit,
    @Nullable HotSet hotSet) {

  /** The limit of every TTL and other duration. In place, a TTL this long means no expiry. */
  public static final Duration LONGEST = Duration.ofDays(3650);

  /**
   * The bounds of the near cache.
   *
   * @param maxSize the most entries, or {@code Long.MAX_VALUE} if caches share the bytes
   * @param maxBytes the most heap, as Molt estimates it
   */
  public record Near(long maxSize, long maxBytes) {}

  /**
   * The hot set.
   *
   * @param size the most keys
   * @param file where it is saved besides in Redis
   */
  public record HotSet(int size, @Nullable Path file) {}
}
