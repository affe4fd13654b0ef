package dev.molt.spring.internal.existing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionService;
import org.springframework.data.redis.cache.CacheKeyPrefix;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheWriter;

/** Asks a {@link RedisCache} that never reaches Redis how it spells keys. */
final class RedisCacheKeys extends RedisCache {

  RedisCacheKeys(String name, RedisCacheConfiguration configuration) {
    super(name, noWriter(), configuration);
  }

  /** Returns the constant text before a cache's name, or null if the application computes it. */
  static @Nullable String constantPrefix(RedisCacheConfiguration configuration) {
    if (!configuration.usePrefix()) {
      return "";
    }
    CacheKeyPrefix prefix = configuration.getKeyPrefix();
    if (prefix.getClass().getNestHost() != CacheKeyPrefix.class) {
      return null;
    }
    String withoutName = prefix.compute("");
    return withoutName.substring(0, withoutName.length() - CacheKeyPrefix.SEPARATOR.length());
  }

  /** Returns null for a key that {@code RedisCache} refuses, and so cannot have stored. */
  @Nullable String redisKey(Object key) {
    return textOrNull(key) == null
        ? null
        : new String(serializeCacheKey(createCacheKey(key)), UTF_8);
  }

  boolean writesPlainKeys() {
    return Arrays.equals(serializeCacheKey("molt"), "molt".getBytes(UTF_8));
  }

  /**
   * Returns what keeps apart, or together, the keys that the application's configuration did; null
   * if Molt's own key text does that already.
   *
   * @param namespacePrefix the prefix that Molt's namespace stands for
   */
  @Nullable Function<Object, Object> keyOf(String namespacePrefix) {
    RedisCacheConfiguration configuration = getCacheConfiguration();
    Function<Object, Object> converted = converters();
    if (namespacePrefix.equals(constantPrefix(configuration)) && writesPlainKeys()) {
      return converted;
    }
    // A computed prefix often holds the current tenant, so it is asked on every call.
    return key -> {
      String prefix = new String(serializeCacheKey(createCacheKey("")), ISO_8859_1);
      return List.of(prefix, converted == null ? key : converted.apply(key));
    };
  }

  private @Nullable Function<Object, Object> converters() {
    RedisCacheConfiguration stock = RedisCacheConfiguration.defaultCacheConfig();
    if (listing(getCacheConfiguration().getConversionService())
        .equals(listing(stock.getConversionService()))) {
      return null;
    }
    RedisCacheKeys unconfigured = new RedisCacheKeys(getName(), stock);
    // The stock text is ambiguous ("a,b"), so it is used only where a converter changes it.
    return key -> {
      String text = textOrNull(key);
      return text == null || text.equals(unconfigured.textOrNull(key)) ? key : text;
    };
  }

  private @Nullable String textOrNull(Object key) {
    try {
      return convertKey(key);
    } catch (IllegalStateException noTextForThisType) {
      return null;
    }
  }

  /** A conversion service shows its converters only in its text. */
  private static String listing(ConversionService service) {
    return service.toString().replaceAll("@\\p{XDigit}+", "");
  }

  private static RedisCacheWriter noWriter() {
    return (RedisCacheWriter)
        Proxy.newProxyInstance(
            RedisCacheWriter.class.getClassLoader(),
            new Class<?>[] {RedisCacheWriter.class},
            (proxy, method, arguments) -> {
              throw new UnsupportedOperationException(method.getName());
            });
  }
}
