package dev.molt.spring.internal.adopt;

import java.util.Set;
import java.util.stream.Stream;
import org.springframework.data.redis.cache.RedisCache;

/**
 * Says which operations a subclass of {@link RedisCache} has changed. Molt's interceptor does not
 * call a cache's operations, so it leaves those to Spring's.
 */
record Overrides(boolean reading, boolean evicting) {
  private static final Set<String> READING =
      Set.of(
          "get",
          "lookup",
          "retrieve",
          "put",
          "loadCacheValue",
          "fromStoreValue",
          "toStoreValue",
          "toValueWrapper");
  private static final Set<String> EVICTING =
      Set.of("evict", "evictIfPresent", "clear", "invalidate");

  static Overrides of(Class<?> type) {
    return new Overrides(declares(type, READING), declares(type, EVICTING));
  }

  private static boolean declares(Class<?> type, Set<String> names) {
    return Stream.<Class<?>>iterate(
            type, c -> c != RedisCache.class && c != MoltRedisCache.class, Class::getSuperclass)
        .flatMap(c -> Stream.of(c.getDeclaredMethods()))
        .anyMatch(method -> names.contains(method.getName()));
  }
}
