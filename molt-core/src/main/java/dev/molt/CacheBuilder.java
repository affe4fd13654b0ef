package dev.molt;

import static java.util.Objects.requireNonNullElse;

import dev.molt.internal.cache.CacheSpec;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.Codec;
import dev.molt.spi.Layout;
import dev.molt.spi.OnOutage;
import dev.molt.spi.PlainCache;
import dev.molt.spi.SettingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one cache. Null switches a feature off, and an invalid value throws {@link
 * SettingException}.
 *
 * <pre>{@code
 * molt.cache("prices", Price.class, c -> c
 *     .ttl(Duration.ofMinutes(5))
 *     .refreshAfter(Duration.ofMinutes(1))
 *     .scopes("tenant"));
 * }</pre>
 *
 * @param <K> the keys
 * @param <V> the values
 */
public final class CacheBuilder<K, V> {
  private static final int LARGEST_VALUE = 256 << 20;

  private final String name;

  /** The settings that this cache made itself, rather than taking them from the defaults. */
  private final Set<String> own = new HashSet<>();

  private boolean serviceChosen;
  private String service;
  private @Nullable Layout layout;
  private @Nullable PlainCache plain;
  private boolean ttlFromPlain;
  private boolean store;
  private boolean enabled = true;
  private Duration ttl = Duration.ofMinutes(10);
  private @Nullable Double jitter;
  private @Nullable Duration absentTtl;
  private boolean cacheAbsent = true;
  private @Nullable Duration refreshAfter;
  private boolean earlyRefresh = true;
  private @Nullable Duration staleIfError;
  private @Nullable Duration softTimeout;
  private @Nullable Long nearMaxSize = CacheSpec.ANY_NUMBER;
  private @Nullable Long nearMaxBytes;
  private @Nullable Duration outageCopy;
  private OnOutage onOutage = OnOutage.LOAD;
  private Duration sourceLag = Duration.ZERO;
  private boolean trackNested = true;
  private boolean autoEvict;
  private int version = 1;
  private double versionRollout = 1;
  private Duration maxWait = Duration.ofSeconds(60);
  private @Nullable Integer maxLoads;
  private int maxLoadsDegraded = 16;
  private @Nullable Integer maxValueSize;
  private boolean codecChosen;
  private @Nullable Codec codec;
  private boolean json;
  private @Nullable Integer compressAbove;
  private List<String> scopes = List.of();
  private List<String> variants = List.of();
  private boolean hashKeys;
  private boolean encrypt;
  private boolean strict;
  private double audit;
  private @Nullable Integer hotSetSize;
  private @Nullable Path hotSetFile;
  private @Nullable Function<? super K, ? extends @Nullable V> loader;
  private @Nullable Function<Set<K>, Map<K, V>> bulkLoader;
  private @Nullable Function<? super K, ? extends @Nullable V> fallback;
  private @Nullable BiFunction<? super K, ? super V, @Nullable Duration> ttlOf;
  private @Nullable Function<? super K, ? extends Collection<String>> tags;
  private @Nullable Function<? super K, ?> keyOf;
  private @Nullable Function<? super K, @Nullable String> legacyKey;

  CacheBuilder(String name, String service) {
    this.name = Checks.name("cache name", name);
    this.service = service;
  }

  /** Returns the name of the cache. */
  public String name() {
    return name;
  }

  /**
   * Gives the cache the keys, bytes and TTLs of another library's cache, and makes {@link
   * Layout#IN_PLACE} its default. A later {@link #ttl} replaces that cache's TTLs.
   */
  public CacheBuilder<K, V> plain(PlainCache value) {
    plain = value;
    ttlFromPlain = true;
    return this;
  }

  /** Sets where the values lie. The default is in place if the other settings allow it. */
  public CacheBuilder<K, V> layout(Layout value) {
    own.add("layout");
    layout = value;
    return this;
  }

  /**
   * Sets whether reads use the cache. Invalidations go on while they do not. The default is true.
   */
  public CacheBuilder<K, V> enabled(boolean value) {
    enabled = value;
    return this;
  }

  /** Says that the values have no source, so that a put never turns into an evict. */
  public CacheBuilder<K, V> store(boolean value) {
    store = value;
    return this;
  }

  /** Sets how long a value lives, counted from when the source was read. The default is 10 min. */
  public CacheBuilder<K, V> ttl(Duration value) {
    ttl = Checks.positive("ttl", value);
    ttlFromPlain = false;
    return this;
  }

  /**
   * Gives each value a TTL of its own, which may be longer than {@link #ttl}. Null stands for
   * {@code ttl}, and a value with zero or less is not cached.
   */
  public CacheBuilder<K, V> ttlOf(
      @Nullable BiFunction<? super K, ? super V, @Nullable Duration> value) {
    ttlOf = value;
    return this;
  }

  /**
   * Sets the share of a loaded value's TTL that is cut off at random. The default is 0.1, and 0 in
   * place.
   */
  public CacheBuilder<K, V> jitter(double value) {
    jitter = Checks.share("jitter", value);
    return this;
  }

  /**
   * Sets how long "not found" is cached, up to the TTL. The default is 30 s, and the TTL in place.
   */
  public CacheBuilder<K, V> absentTtl(Duration value) {
    absentTtl = Checks.positive("absent-ttl", value);
    return this;
  }

  /** Sets whether "not found" is cached at all. By default it is. */
  public CacheBuilder<K, V> cacheAbsent(boolean value) {
    cacheAbsent = value;
    return this;
  }

  /** Sets the age from which a value is still served while one caller reloads it. */
  public CacheBuilder<K, V> refreshAfter(@Nullable Duration value) {
    refreshAfter = duration("refresh-after", value);
    return this;
  }

  /** Sets whether a much-read value is reloaded shortly before it expires. By default it is. */
  public CacheBuilder<K, V> earlyRefresh(boolean value) {
    earlyRefresh = value;
    return this;
  }

  /** Sets how long past its TTL a value is served when its loader fails. */
  public CacheBuilder<K, V> staleIfError(@Nullable Duration value) {
    staleIfError = duration("stale-if-error", value);
    return this;
  }

  /**
   * Sets how long a caller waits for a load before it gets the value that {@link #staleIfError} has
   * kept. The load goes on, so a blocking loader then runs on another thread.
   */
  public CacheBuilder<K, V> softTimeout(@Nullable Duration value) {
    softTimeout = duration("soft-timeout", value);
    return this;
  }

  /** Gives the cache a near cache of its own, for up to this many entries. */
  public CacheBuilder<K, V> nearMaxSize(long value) {
    nearMaxSize = Checks.between("near.max-size", value, 1, Integer.MAX_VALUE);
    return this;
  }

  /** Switches the near cache off. */
  public CacheBuilder<K, V> noNearCache() {
    nearMaxSize = null;
    return this;
  }

  /**
   * Bounds the near cache's heap. Caches with the same bound and no {@link #nearMaxSize} share it.
   * The default is 32 MB or 2% of the heap, whichever is less, and 64 MB with a size.
   */
  public CacheBuilder<K, V> nearMaxBytes(long value) {
    nearMaxBytes = Checks.between("near.max-bytes", value, 1, Long.MAX_VALUE / 2);
    return this;
  }

  /** Sets how long after it was last known to be good a value may be served while Redis is down. */
  public CacheBuilder<K, V> outageCopy(@Nullable Duration value) {
    outageCopy = duration("outage-copy", value);
    return this;
  }

  /** Sets what a read does when Redis does not answer. The default is to load. */
  public CacheBuilder<K, V> onOutage(OnOutage value) {
    own.add("on-outage");
    onOutage = value;
    return this;
  }

  /** Gives the value to return, uncached, where an outage would otherwise refuse the call. */
  public CacheBuilder<K, V> fallback(@Nullable Function<? super K, ? extends @Nullable V> value) {
    fallback = value;
    return this;
  }

  /** Sets how far the loader's reads may be behind the writes, as on a read replica. */
  public CacheBuilder<K, V> sourceLag(Duration value) {
    sourceLag = Checks.notNegative("source-lag", value);
    return this;
  }

  /**
   * Sets whether a value goes when a cached value that its loader has read is invalidated. By
   * default it does. Switch it off for a cache that is meant to lag.
   */
  public CacheBuilder<K, V> trackNested(boolean value) {
    own.add("track-nested");
    trackNested = value;
    return this;
  }

  /**
   * Sets whether a value goes when SQL changes what its loader has read. It needs {@code molt-jdbc}
   * to watch the {@code DataSource}, and does nothing for a store. The default is false.
   */
  public CacheBuilder<K, V> autoEvict(boolean value) {
    autoEvict = value;
    return this;
  }

  /** Sets the schema version. Values of another version are a miss. The default is 1. */
  public CacheBuilder<K, V> version(int value) {
    version = (int) Checks.between("version", value, 1, Integer.MAX_VALUE);
    return this;
  }

  /**
   * Sets the share of the 64 groups of keys that no longer accept the previous version. The default
   * is 1.
   */
  public CacheBuilder<K, V> versionRollout(double value) {
    versionRollout = Checks.share("version-rollout", value);
    return this;
  }

  /** Sets the longest wait for another caller's load. The default is 60 s. */
  public CacheBuilder<K, V> maxWait(Duration value) {
    maxWait = Checks.positive("max-wait", value);
    return this;
  }

  /** Limits the loads that run at once on this instance. By default there is no limit. */
  public CacheBuilder<K, V> maxLoads(@Nullable Integer value) {
    maxLoads = count("max-loads", value, 1);
    return this;
  }

  /** Limits the loads while Redis does not answer. The default is 16. */
  public CacheBuilder<K, V> maxLoadsDegraded(int value) {
    own.add("max-loads-degraded");
    maxLoadsDegraded = (int) Checks.between("max-loads-degraded", value, 1, Integer.MAX_VALUE);
    return this;
  }

  /**
   * Sets the encoded size above which a value is returned but not stored. The default is 8 MB, and
   * 256 MB in place.
   */
  public CacheBuilder<K, V> maxValueSize(long bytes) {
    maxValueSize = (int) Checks.between("max-value-size", bytes, 1, LARGEST_VALUE);
    return this;
  }

  /** Stores values with this codec, or for null with the default one. */
  public CacheBuilder<K, V> codec(@Nullable Codec value) {
    codec = value;
    json = false;
    codecChosen = true;
    return this;
  }

  /** Stores values as JSON, with the application's Jackson 2 or 3. */
  public CacheBuilder<K, V> json() {
    codec = null;
    json = true;
    codecChosen = true;
    return this;
  }

  /** Compresses values whose encoding is larger than this many bytes. */
  public CacheBuilder<K, V> compressAbove(@Nullable Integer bytes) {
    compressAbove = count("compress-above", bytes, 0);
    return this;
  }

  /** Puts the cache in another service's namespace, so that two services share it. */
  public CacheBuilder<K, V> service(String value) {
    service = Checks.name("service", value.strip());
    serviceChosen = true;
    return this;
  }

  /** Partitions the cache, for instance by {@code "tenant"}. A call must give each a value. */
  public CacheBuilder<K, V> scopes(String... names) {
    scopes = Checks.scopeNames("scopes", names);
    return this;
  }

  /** Keeps a value for each {@code "locale"} or the like. One evict reaches all of a key's. */
  public CacheBuilder<K, V> variants(String... names) {
    variants = Checks.scopeNames("variants", names);
    return this;
  }

  /** Gives each key the tags by which {@link Molt#invalidateTag} reaches it. */
  public CacheBuilder<K, V> tags(
      @Nullable Function<? super K, ? extends Collection<String>> value) {
    tags = value;
    return this;
  }

  /** Hashes keys with {@link MoltBuilder#keySecret}, so that Redis and logs never show them. */
  public CacheBuilder<K, V> hashKeys(boolean value) {
    hashKeys = value;
    return this;
  }

  /** Encrypts values with {@link MoltBuilder#encryptionKeys}. */
  public CacheBuilder<K, V> encrypt(boolean value) {
    encrypt = value;
    return this;
  }

  /** Forbids every setting that can serve an old value, whatever the defaults say. */
  public CacheBuilder<K, V> strict(boolean value) {
    strict = value;
    return this;
  }

  /** Sets the share of hits that are also loaded and compared, to find a missing evict. */
  public CacheBuilder<K, V> audit(double value) {
    audit = Checks.share("audit", value);
    return this;
  }

  /** Remembers this many of the most-read keys, and warms them with the cache's own loader. */
  public CacheBuilder<K, V> hotSetSize(@Nullable Integer value) {
    hotSetSize = value == null ? null : (int) Checks.between("hot-set.size", value, 1, 100_000);
    return this;
  }

  /** Also saves the hot set in a file, with the outage copies of its keys. */
  public CacheBuilder<K, V> hotSetFile(@Nullable Path value) {
    hotSetFile = value;
    return this;
  }

  /** Gives the cache a loader that is safe on any thread, so that it can load in the background. */
  public CacheBuilder<K, V> loader(@Nullable Function<? super K, ? extends @Nullable V> value) {
    loader = value;
    return this;
  }

  /** Gives the cache a loader for many keys at once, which also serves as its {@link #loader}. */
  public CacheBuilder<K, V> bulkLoader(@Nullable Function<Set<K>, Map<K, V>> value) {
    bulkLoader = value;
    return this;
  }

  /** Derives what identifies an entry from the key, on the caller's thread. */
  public CacheBuilder<K, V> keyOf(@Nullable Function<? super K, ?> value) {
    keyOf = value;
    return this;
  }

  /**
   * For a rolling move from another library: evicts and puts also unlink the Redis key that this
   * function gives, and values live 5 s at most.
   */
  public CacheBuilder<K, V> legacyKey(@Nullable Function<? super K, @Nullable String> value) {
    legacyKey = value;
    return this;
  }

  private @Nullable Duration duration(String setting, @Nullable Duration value) {
    own.add(setting);
    return value == null ? null : Checks.positive(setting, value);
  }

  private @Nullable Integer count(String setting, @Nullable Integer value, int least) {
    own.add(setting);
    return value == null ? null : (int) Checks.between(setting, value, least, Integer.MAX_VALUE);
  }

  /** Marks everything that has been set so far as coming from the defaults. */
  void endDefaults() {
    own.clear();
  }

  SettingRules rules() {
    return new SettingRules(name, own);
  }

  @Nullable Codec customCodec() {
    return codec;
  }

  boolean isJson() {
    return json;
  }

  /** Names a setting of this cache's that plain keys and bytes cannot carry. */
  private Optional<String> needOfCompact() {
    Map<String, Boolean> set = new LinkedHashMap<>();
    set.put("scopes", !scopes.isEmpty());
    set.put("variants", !variants.isEmpty());
    set.put("hash-keys", hashKeys);
    set.put("encrypt", encrypt);
    set.put("codec", codecChosen);
    set.put("compress-above", compressAbove != null);
    set.put("service", serviceChosen);
    set.put("keyOf", keyOf != null);
    set.put("legacyKey", legacyKey != null);
    return set.entrySet().stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).findFirst();
  }

  /**
   * A cache that cannot be in place drops what the defaults say, and must not ask for it itself.
   */
  private Layout layoutInForce(SettingRules rules) {
    Optional<String> obstacle =
        plain == null
            ? Optional.of("it has no plain keys, because no RedisCacheManager serves it")
            : needOfCompact().map("plain keys and bytes cannot carry its '%s'"::formatted);
    rules.require(
        obstacle.isEmpty() || layout != Layout.IN_PLACE || !own.contains("layout"),
        "layout",
        "is 'in-place', but " + obstacle.orElse("") + ".");
    return obstacle.isPresent() || layout == Layout.COMPACT ? Layout.COMPACT : Layout.IN_PLACE;
  }

  private CacheSettings.Near nearBounds(long maxSize) {
    long bytes =
        maxSize == CacheSpec.ANY_NUMBER
            ? Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 50)
            : CacheSpec.COUNTED_BYTES;
    return new CacheSettings.Near(maxSize, requireNonNullElse(nearMaxBytes, bytes));
  }

  /** Returns the settings that will be in force, if {@link #rules} finds that they fit together. */
  CacheSettings settings() {
    SettingRules rules = rules();
    rules.require(hotSetFile == null || hotSetSize != null, "hot-set.file", "needs hot-set.size.");
    OnOutage policy =
        onOutage == OnOutage.COPY && rules.unlessStrict(strict, "on-outage", onOutage) == null
            ? OnOutage.LOAD
            : onOutage;
    Layout inForce = layoutInForce(rules);
    Duration stale = rules.unlessStrict(strict, "stale-if-error", staleIfError);
    rules.require(
        softTimeout == null || stale != null || !own.contains("soft-timeout"),
        "soft-timeout",
        "needs stale-if-error, which keeps the value that it serves.");
    // In place, what is not set stays as the plain cache has it.
    boolean inPlace = inForce == Layout.IN_PLACE;
    Duration absent =
        requireNonNullElse(absentTtl, inPlace ? CacheSettings.LONGEST : Duration.ofSeconds(30));
    return new CacheSettings(
        name,
        service,
        enabled,
        inForce,
        store,
        ttl,
        requireNonNullElse(jitter, inPlace || store ? 0 : 0.1),
        absent.compareTo(ttl) < 0 || inPlace ? absent : ttl,
        cacheAbsent,
        rules.unlessStrict(strict, "refresh-after", refreshAfter),
        earlyRefresh && !store,
        stale,
        stale == null ? null : softTimeout,
        nearMaxSize == null ? null : nearBounds(nearMaxSize),
        rules.unlessStrict(strict, "outage-copy", outageCopy),
        policy,
        sourceLag,
        trackNested || rules.unlessStrict(strict, "track-nested", false) == null,
        autoEvict && !store,
        version,
        versionRollout,
        maxWait,
        maxLoads,
        maxLoadsDegraded,
        requireNonNullElse(maxValueSize, inPlace ? LARGEST_VALUE : 8 << 20),
        inPlace ? "plain" : codec != null ? codec.name() : json ? "json" : "molt",
        compressAbove,
        scopes,
        variants,
        hashKeys,
        encrypt,
        strict,
        audit,
        hotSetSize == null ? null : new CacheSettings.HotSet(hotSetSize, hotSetFile));
  }

  @SuppressWarnings("unchecked") // The engine passes only this cache's keys and values.
  CacheSpec.Hooks hooks() {
    Function<Set<K>, Map<K, V>> bulk = bulkLoader;
    Function<? super K, ? extends @Nullable V> single =
        loader != null || bulk == null ? loader : (K key) -> bulk.apply(Set.of(key)).get(key);
    return new CacheSpec.Hooks(
        (Function<Object, ?>) single,
        (Function<Set<Object>, Map<?, ?>>) (Object) bulk,
        (Function<Object, ?>) fallback,
        (BiFunction<Object, Object, @Nullable Duration>) ttlOf,
        (Function<Object, Collection<String>>) tags,
        (Function<Object, ?>) keyOf,
        (Function<Object, @Nullable String>) legacyKey,
        plain,
        ttlFromPlain);
  }
}
