package dev.molt.spring.internal.settings;

import dev.molt.CacheBuilder;
import dev.molt.spi.Layout;
import dev.molt.spi.OnOutage;
import dev.molt.spring.internal.settings.CacheProperties.Format;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/** The properties under {@code molt.defaults}, or those for one cache. */
public final class CacheOptions {

  /** The settings that keep callers apart or data secret. */
  static final List<String> PROTECTING = List.of("scopes", "variants", "hash-keys", "encrypt");

  private final Map<String, Given> bySetting;

  CacheOptions(Map<String, Given> bySetting) {
    this.bySetting = new LinkedHashMap<>(bySetting);
    this.bySetting
        .values()
        .removeIf(given -> !PROTECTING.contains(given.setting()) && given.isBlank());
  }

  /** Returns whether a property gives this setting. */
  public boolean has(String setting) {
    return bySetting.containsKey(setting);
  }

  /** Returns the property that gives this setting. */
  public Optional<Given> get(String setting) {
    return Optional.ofNullable(bySetting.get(setting));
  }

  /** Returns a property that keeps the cache's tenants apart or its data secret. */
  public Optional<Given> protecting() {
    return anyOn(PROTECTING);
  }

  /** Returns a property that keeps the cache's callers apart. */
  public Optional<Given> scoping() {
    return anyOn(List.of("scopes", "variants"));
  }

  private Optional<Given> anyOn(List<String> settings) {
    return settings.stream()
        .flatMap(setting -> get(setting).stream())
        .filter(given -> !given.isOff())
        .findFirst();
  }

  /** Applies the properties. */
  public void applyTo(CacheBuilder<?, ?> cache) {
    bySetting.values().forEach(given -> given.applying(() -> apply(given, cache)));
  }

  /** Applies only its scopes and variants. */
  public void applyScopesTo(CacheBuilder<?, ?> cache) {
    Stream.of("scopes", "variants")
        .flatMap(setting -> get(setting).stream())
        .forEach(given -> apply(given, cache));
  }

  private static CacheBuilder<?, ?> apply(Given given, CacheBuilder<?, ?> cache) {
    if (PROTECTING.contains(given.setting()) && given.isBlank()) {
      throw given.rejected(
          "is blank, which would leave the cache unprotected. Give it a value, or off.");
    }
    return switch (given.setting()) {
      case "enabled" -> cache.enabled(given.as(Boolean.class));
      case "layout" -> cache.layout(given.as(Layout.class));
      case "store" -> cache.store(given.as(Boolean.class));
      case "ttl" -> cache.ttl(given.as(Duration.class));
      case "jitter" -> cache.jitter(given.as(Double.class));
      case "absent-ttl" -> cache.absentTtl(given.as(Duration.class));
      case "cache-absent" -> cache.cacheAbsent(given.as(Boolean.class));
      case "refresh-after" -> cache.refreshAfter(given.orOff(Duration.class));
      case "early-refresh" -> cache.earlyRefresh(given.as(Boolean.class));
      case "stale-if-error" -> cache.staleIfError(given.orOff(Duration.class));
      case "soft-timeout" -> cache.softTimeout(given.orOff(Duration.class));
      case "near.max-size" ->
          given.isOff() ? cache.noNearCache() : cache.nearMaxSize(given.as(Long.class));
      case "near.max-bytes" -> cache.nearMaxBytes(given.as(DataSize.class).toBytes());
      case "outage-copy" -> cache.outageCopy(given.orOff(Duration.class));
      case "on-outage" -> cache.onOutage(given.as(OnOutage.class));
      case "source-lag" -> cache.sourceLag(given.as(Duration.class));
      case "track-nested" -> cache.trackNested(given.as(Boolean.class));
      case "auto-evict" -> cache.autoEvict(given.as(Boolean.class));
      case "version" -> cache.version(given.as(Integer.class));
      case "version-rollout" -> cache.versionRollout(given.as(Double.class));
      case "max-wait" -> cache.maxWait(given.as(Duration.class));
      case "max-loads" -> cache.maxLoads(given.orOff(Integer.class));
      case "max-loads-degraded" -> cache.maxLoadsDegraded(given.as(Integer.class));
      case "max-value-size" -> cache.maxValueSize(given.as(DataSize.class).toBytes());
      case "codec" -> given.as(Format.class) == Format.JSON ? cache.json() : cache.codec(null);
      case "compress-above" -> cache.compressAbove(given.isOff() ? null : smallSize(given));
      case "service" -> cache.service(given.as(String.class));
      case "scopes" -> given.isOff() ? cache.scopes() : cache.scopes(given.elements());
      case "variants" -> given.isOff() ? cache.variants() : cache.variants(given.elements());
      case "hash-keys" -> cache.hashKeys(given.as(Boolean.class));
      case "encrypt" -> cache.encrypt(given.as(Boolean.class));
      case "strict" -> cache.strict(given.as(Boolean.class));
      case "audit" -> cache.audit(given.isOff() ? 0 : given.as(Double.class));
      case "hot-set.size" -> cache.hotSetSize(given.orOff(Integer.class));
      case "hot-set.file" -> cache.hotSetFile(path(given));
      default -> throw new AssertionError(given.setting() + " is declared but not applied");
    };
  }

  private static Integer smallSize(Given given) {
    long bytes = given.as(DataSize.class).toBytes();
    if (bytes != (int) bytes) {
      throw given.rejected("must be between 0 and 2GB.");
    }
    return (int) bytes;
  }

  private static @Nullable Path path(Given given) {
    try {
      return given.isOff() ? null : Path.of(given.as(String.class));
    } catch (InvalidPathException e) {
      throw given.rejected("is not a path: " + e.getReason() + ".");
    }
  }
}
