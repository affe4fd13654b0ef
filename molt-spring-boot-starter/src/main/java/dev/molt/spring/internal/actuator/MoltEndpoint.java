package dev.molt.spring.internal.actuator;

import dev.molt.MoltCache;
import dev.molt.spring.internal.cache.Adoptions;
import dev.molt.spring.internal.sql.SqlWatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
    Map<String, Object> caches = new LinkedHashMap<>();
    caches().forEach((name, cache) -> caches.put(name, reportOf(cache)));
    Map<String, Object> report = new LinkedHashMap<>();
    MoltInUse.in(beans).ifPresent(molt -> report.put("store", Reports.fields(molt.stats())));
    report.put("managers", CacheTable.of(beans).rows().stream().map(Reports::fields).toList());
    report.put("caches", caches);
    SqlWatch.in(beans)
        .ifPresent(
            sql ->
                report.put(
                    "statementsNotUnderstood",
                    sql.explain().notUnderstood().stream().map(Reports::fields).toList()));
    return report;
  }

  /** Shows one cache. */
  @ReadOperation
  public @Nullable Map<String, Object> one(@Selector String cache) {
    MoltCache<Object, Object> found = find(cache);
    return found == null ? null : reportOf(found);
  }

  private Map<String, Object> reportOf(MoltCache<?, ?> cache) {
    Map<String, Object> report = Reports.of(cache);
    SqlWatch.in(beans)
        .map(sql -> sql.explain().caches().get(cache.name()))
        .ifPresent(own -> report.put("sql", Reports.fields(own)));
    return report;
  }

  /** Evicts a key, or without one clears the cache or a scope of it. */
  @DeleteOperation
  public Map<String, Object> invalidate(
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
          return Map.of("done", key == null ? "clear" : "evict", "journalDepth", waiting);
        });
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
