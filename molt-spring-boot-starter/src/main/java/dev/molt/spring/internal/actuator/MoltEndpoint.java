package dev.molt.spring.internal.actuator;

import dev.molt.Adapters;
import dev.molt.MoltCache;
import dev.molt.adapter.CacheOverride;
import dev.molt.adapter.Printable;
import dev.molt.jdbc.AutoEvict;
import dev.molt.jdbc.Explanation;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.sql.SqlWatch;
import java.security.Principal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.StringUtils;

/**
 * {@code /actuator/molt}. An optional parameter has two annotations, because Boot 3 knows only
 * Spring's and Spring 7 deprecates that one.
 */
@Endpoint(id = "molt")
public final class MoltEndpoint {
  private static final Logger log = LoggerFactory.getLogger("dev.molt.Overrides");
  private static final int MOST_KEYS = 100_000;
  private static final int WARM_WAIT_SECONDS = 10;

  /** What the cache's loader takes. */
  public enum KeyType {
    STRING,
    LONG,
    INT,
    UUID
  }

  private final ConfigurableListableBeanFactory beans;

  MoltEndpoint(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  /** Shows the store and every cache. */
  @ReadOperation
  public Map<String, Object> all() {
    Optional<Explanation> sql = SqlWatch.in(beans).map(AutoEvict::explain);
    Map<String, Object> caches = new LinkedHashMap<>();
    caches().forEach((name, cache) -> caches.put(name, reportOf(cache, sql)));
    Map<String, Object> report = new LinkedHashMap<>();
    MoltInUse.in(beans).ifPresent(molt -> report.put("store", Reports.fields(molt.stats())));
    report.put("managers", CacheTable.of(beans).rows().stream().map(Reports::fields).toList());
    report.put("caches", caches);
    report.put(
        "overrides",
        MoltInUse.in(beans).stream()
            .flatMap(used -> used.byManager().values().stream())
            .flatMap(molt -> Adapters.engineOf(molt).overrides().inForce().stream())
            .distinct()
            .map(Reports::fields)
            .toList());
    sql.ifPresent(
        seen ->
            report.put(
                "statementsNotUnderstood",
                seen.notUnderstood().stream().map(Reports::fields).toList()));
    return report;
  }

  /** Shows one cache. */
  @ReadOperation
  public @Nullable Map<String, Object> one(@Selector String cache) {
    MoltCache<Object, Object> found = find(cache);
    return found == null ? null : reportOf(found, SqlWatch.in(beans).map(AutoEvict::explain));
  }

  private static Map<String, Object> reportOf(MoltCache<?, ?> cache, Optional<Explanation> sql) {
    Map<String, Object> report = Reports.of(cache);
    sql.map(seen -> seen.caches().get(cache.name()))
        .ifPresent(own -> report.put("sql", Reports.fields(own)));
    return report;
  }

  /** Evicts a key, or without one clears the cache or a scope of it. */
  @DeleteOperation
  public Map<String, Object> invalidate(
      @org.springframework.lang.Nullable @Nullable Principal caller,
      @Selector String cache,
      @org.springframework.lang.Nullable @Nullable String key,
      @org.springframework.lang.Nullable @Nullable String scope) {
    return orBadRequest(
        () -> {
          MoltCache<Object, Object> target = scoped(cache, scope);
          if (key == null) {
            target.clear();
          } else {
            target.evict(key);
          }
          int waiting = MoltInUse.in(beans).orElseThrow().stats().journalDepth();
          String reached =
              (key != null ? "one key" : "every entry")
                  + (scope == null ? "" : " of one scope")
                  + (waiting == 0
                      ? ", on every instance"
                      : ", on this instance; the others follow when Redis acknowledges it");
          log.info(
              "Cache '{}': {} has invalidated {}.",
              Printable.of(cache),
              Printable.of(nameOf(caller)),
              reached);
          return Map.of(
              "done", key == null ? "clear" : "evict", "reached", reached, "journalDepth", waiting);
        });
  }

  /** Lists a cache's overrides. */
  @ReadOperation
  public Map<String, Object> overrides(@Selector String cache, @Selector String part) {
    return orBadRequest(() -> overridesOf(cache, part).list());
  }

  /** Changes a cache's settings for a while, on every instance of the service. */
  @WriteOperation
  public Map<String, Object> override(
      @org.springframework.lang.Nullable @Nullable Principal caller,
      @Selector String cache,
      @Selector String part,
      @org.springframework.lang.Nullable @Nullable String enabled,
      @org.springframework.lang.Nullable @Nullable String ttl,
      @org.springframework.lang.Nullable @Nullable String audit,
      @org.springframework.lang.Nullable @Nullable String duration) {
    Map<String, String> values = new LinkedHashMap<>();
    Optional.ofNullable(enabled).ifPresent(value -> values.put("enabled", value));
    Optional.ofNullable(ttl).ifPresent(value -> values.put("ttl", value));
    Optional.ofNullable(audit).ifPresent(value -> values.put("audit", value));
    return orBadRequest(
        () ->
            overridesOf(cache, part)
                .set(
                    values,
                    Objects.requireNonNullElse(duration, CacheOverride.USUAL_LIFE),
                    nameOf(caller)));
  }

  /** Undoes a cache's overrides. */
  @DeleteOperation
  public Map<String, Object> undo(
      @org.springframework.lang.Nullable @Nullable Principal caller,
      @Selector String cache,
      @Selector String part) {
    return orBadRequest(() -> overridesOf(cache, part).undo(nameOf(caller)));
  }

  private OverrideOperations overridesOf(String cache, String part) {
    if (!part.equals("overrides")) {
      throw new IllegalArgumentException("Only 'overrides' can follow a cache's name.");
    }
    MoltCache<Object, Object> found = scoped(cache, null);
    return OverrideOperations.of(MoltInUse.in(beans).orElseThrow(), found);
  }

  private static String nameOf(@Nullable Principal caller) {
    return caller == null ? "a caller of Actuator" : caller.getName();
  }

  /** Loads those of the comma-separated keys that are missing, with the cache's own loader. */
  @WriteOperation
  public Map<String, Object> warm(
      @Selector String cache,
      String keys,
      @org.springframework.lang.Nullable @Nullable KeyType keyType,
      @org.springframework.lang.Nullable @Nullable String scope) {
    return orBadRequest(
        () ->
            scoped(cache, scope)
                .warm(parse(keys, Objects.requireNonNullElse(keyType, KeyType.STRING)))
                .<Map<String, Object>>handle(
                    (loaded, failure) ->
                        failure == null
                            ? Map.of("state", "done", "loaded", loaded)
                            // A loader's message may hold data.
                            : Map.of("state", "failed", "cause", causeOf(failure)))
                .completeOnTimeout(Map.of("state", "running"), WARM_WAIT_SECONDS, TimeUnit.SECONDS)
                .join());
  }

  private static String causeOf(Throwable failure) {
    return NestedExceptionUtils.getMostSpecificCause(failure).getClass().getName();
  }

  private static List<?> parse(String keys, KeyType type) {
    String[] texts = StringUtils.tokenizeToStringArray(keys, ",");
    if (texts.length > MOST_KEYS) {
      throw new IllegalArgumentException("Give " + MOST_KEYS + " keys at most.");
    }
    Function<String, ?> parser =
        switch (type) {
          case STRING -> text -> text;
          case LONG -> Long::valueOf;
          case INT -> Integer::valueOf;
          case UUID -> UUID::fromString;
        };
    return Stream.of(texts).map(parser).toList();
  }

  private MoltCache<Object, Object> scoped(String name, @Nullable String scopes) {
    MoltCache<Object, Object> cache = find(name);
    if (cache == null) {
      throw new IllegalArgumentException("This instance has no cache of that name.");
    }
    if (Adoptions.in(beans).rows().stream()
        .anyMatch(row -> !row.onMolt() && row.cache().equals(name))) {
      throw new IllegalArgumentException("Molt has left that cache alone. Use /actuator/caches.");
    }
    for (String pair : StringUtils.tokenizeToStringArray(scopes, ",")) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2) {
        throw new IllegalArgumentException(
            "Give scope as name=value, with commas between several.");
      }
      cache = cache.scoped(parts[0], parts[1]);
    }
    return cache;
  }

  @SuppressWarnings("unchecked") // Keys go by their text, and no value passes through here.
  private @Nullable MoltCache<Object, Object> find(String name) {
    return (MoltCache<Object, Object>) caches().get(name);
  }

  private Map<String, MoltCache<?, ?>> caches() {
    return MoltInUse.in(beans).map(MoltInUse::caches).orElse(Map.of());
  }

  private static <T> T orBadRequest(Supplier<T> operation) {
    try {
      return operation.get();
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new InvalidEndpointRequestException(e.getMessage(), e.getMessage(), e);
    }
  }
}
