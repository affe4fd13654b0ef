package dev.molt.spring.internal.settings;

import dev.molt.MoltBuilder;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.core.env.ConfigurableEnvironment;

/** The {@code molt.*} properties of one application. */
public final class MoltSettings {

  /** A property under {@code molt.caches}; the one from the source of highest rank wins. */
  record ForCache(String cache, boolean exact, int rank, Given given) {
    boolean matches(String name) {
      String uniform = Schema.uniform(name);
      return cache.equals(name)
          || (!exact && !uniform.isEmpty() && uniform.equals(Schema.uniform(cache)));
    }
  }

  private final Map<String, Given> global;
  private final CacheOptions defaults;
  private final List<ForCache> caches;

  MoltSettings(Map<String, Given> global, Map<String, Given> defaults, List<ForCache> caches) {
    this.global = new LinkedHashMap<>(global);
    this.global.values().removeIf(Given::isBlank);
    this.defaults = new CacheOptions(defaults);
    this.caches = List.copyOf(caches);
  }

  /** Reads the properties; an unknown name is an error. */
  public static MoltSettings read(ConfigurableEnvironment environment) {
    return new PropertyReader(environment, true).read();
  }

  /** Reads the properties, and passes over unknown names. */
  public static MoltSettings readKnown(ConfigurableEnvironment environment) {
    return new PropertyReader(environment, false).read();
  }

  /** Returns a property that gives some cache a scope or a variant. */
  public Optional<Given> anyScope() {
    return any(CacheOptions::scoping);
  }

  private Optional<Given> any(Function<CacheOptions, Optional<Given>> wanted) {
    return Stream.concat(Stream.of(defaults), caches.stream().map(entry -> forCache(entry.cache())))
        .flatMap(options -> wanted.apply(options).stream())
        .findFirst();
  }

  /** Returns a property that has the application's SQL watched. */
  public Optional<Given> watchingSql() {
    return get("sql.watch").filter(MoltSettings::isTrue).or(this::anyAutoEvict);
  }

  /** Returns a property that gives some cache {@code auto-evict}. */
  public Optional<Given> anyAutoEvict() {
    return any(options -> options.get("auto-evict").filter(MoltSettings::isTrue));
  }

  /** Returns the property that leaves a cache's evicts to Molt. */
  public Optional<Given> autoEvicting(String cache) {
    CacheOptions own = forCache(cache);
    return own.get("auto-evict")
        .or(() -> defaults.get("auto-evict"))
        .filter(MoltSettings::isTrue)
        .filter(
            given ->
                own.get("store")
                    .or(() -> defaults.get("store"))
                    .filter(MoltSettings::isTrue)
                    .isEmpty());
  }

  private static boolean isTrue(Given given) {
    return given.as(Boolean.class);
  }

  /** Returns a global setting, such as {@code redis.url}. */
  public Optional<Given> get(String setting) {
    return Optional.ofNullable(global.get(setting));
  }

  /** Returns a global setting that is text. */
  public Optional<String> text(String setting) {
    return get(setting).map(given -> given.as(String.class));
  }

  /** Returns whether instances on {@code RedisCacheManager} still run. */
  public boolean migrating() {
    return get("migrating").map(given -> given.as(Boolean.class)).orElse(false);
  }

  /** Returns whether the in-process store was asked for. */
  public boolean inProcess() {
    return !get("redis.enabled").map(given -> given.as(Boolean.class)).orElse(true);
  }

  /** Returns how long readiness waits for the hot sets. */
  public Duration warmUpTimeout() {
    Given given = global.get("warm-up-timeout");
    if (given == null) {
      return Duration.ofSeconds(30);
    }
    Duration timeout = given.as(Duration.class);
    if (timeout.isNegative() || timeout.compareTo(Duration.ofHours(1)) > 0) {
      throw given.rejected("must be between 0 and 1h.");
    }
    return timeout;
  }

  /** Returns {@code molt.defaults}. */
  public CacheOptions defaults() {
    return defaults;
  }

  /** Returns {@code molt.caches.<name>}, under any spelling of the name. */
  public CacheOptions forCache(String name) {
    Map<String, Given> winners = new LinkedHashMap<>();
    caches.stream()
        .filter(entry -> entry.matches(name))
        .sorted(Comparator.comparingInt(ForCache::rank).thenComparing(e -> e.cache().equals(name)))
        .forEach(entry -> winners.put(entry.given().setting(), entry.given()));
    return new CacheOptions(winners);
  }

  /** Names a property that keeps a cache's tenants apart or its data secret. */
  public Optional<String> protecting(String cache) {
    CacheOptions own = forCache(cache);
    return CacheOptions.PROTECTING.stream()
        .flatMap(setting -> own.get(setting).or(() -> defaults.get(setting)).stream())
        .filter(given -> !given.isOff())
        .map(Given::setting)
        .findFirst();
  }

  /** Returns the names under {@code molt.caches}, as typed, that match none of the given caches. */
  public List<String> namesBeyond(List<String> known) {
    return caches.stream()
        .filter(entry -> known.stream().noneMatch(entry::matches))
        .map(ForCache::cache)
        .distinct()
        .toList();
  }

  /** Applies the global settings. */
  public void applyTo(MoltBuilder molt) {
    global.values().forEach(given -> given.applying(() -> apply(given, molt)));
  }

  private static void apply(Given given, MoltBuilder molt) {
    switch (given.setting()) {
      case "environment" -> molt.environment(given.as(String.class));
      case "redis.read-timeout" -> molt.readTimeout(given.as(Duration.class));
      case "redis.write-timeout" -> molt.writeTimeout(given.as(Duration.class));
      case "redis.trust-failover" -> molt.trustFailover(given.as(Boolean.class));
      case "migrating" -> molt.migrating(given.as(Boolean.class));
      case "allowed-packages" -> molt.allowedPackages(given.elements());
      case "key-secret" -> molt.keySecret(given.as(String.class));
      case "encryption-keys" -> molt.encryptionKeys(given.elements());
      default -> {} // The auto-configuration reads the others.
    }
  }
}
