package dev.molt.spring.internal.existing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.spi.PlainCache;
import dev.molt.spi.UncacheableException;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.cache.support.NullValue;
import org.springframework.data.redis.cache.CacheKeyPrefix;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.serializer.StringRedisSerializer;
import org.springframework.util.ReflectionUtils;

/** Asks the application's own {@link RedisCache}, overrides included, for keys, bytes and TTLs. */
public final class RedisCacheAccess implements PlainCache {
  /** A key that a {@code RedisCache} has spelt already. */
  @SuppressWarnings("ArrayRecordComponent") // Only passed on.
  public record RawKey(byte[] bytes) {}

  /** A value that a {@code RedisCache} has written already, or is yet to read. */
  @SuppressWarnings("ArrayRecordComponent") // Only passed on.
  public record RawValue(byte[] bytes, @Nullable Duration ttl) {}

  private static final Method CONVERT_KEY = hook("convertKey", Object.class);
  private static final Method CREATE_KEY = hook("createCacheKey", Object.class);
  private static final Method SERIALIZE_KEY = hook("serializeCacheKey", String.class);
  private static final Method CONFIGURATION = hook("getCacheConfiguration");
  private static final Method NAME = hook("getName");
  private static final Method PREPARE_VALUE = hook("preProcessCacheValue", Object.class);
  private static final Method SERIALIZE_VALUE = hook("serializeCacheValue", Object.class);
  private static final Method DESERIALIZE_VALUE = hook("deserializeCacheValue", byte[].class);

  /** Since Spring Data Redis 4, {@code clean} does not wait for Redis. */
  private static final Method DELETE =
      Objects.requireNonNullElseGet(
          ReflectionUtils.findMethod(
              RedisCacheWriter.class, "invalidate", String.class, byte[].class),
          () ->
              ReflectionUtils.findMethod(
                  RedisCacheWriter.class, "clean", String.class, byte[].class));

  private final RedisCache cache;
  private final RedisCacheWriter writer;
  private final @Nullable RedisCache stock;
  private final BooleanSupplier transactionAware;

  /** What stands before each key's text, if nothing of the application's has a say in that. */
  private final @Nullable String fixedPrefix;

  private final byte @Nullable [] fixedPattern;

  /**
   * Takes the writer that reaches Redis without Molt.
   *
   * @param stock a cache with no key converters, if this one has some
   */
  RedisCacheAccess(
      RedisCache cache,
      RedisCacheWriter writer,
      @Nullable RedisCache stock,
      BooleanSupplier transactionAware) {
    this.cache = cache;
    this.writer = writer;
    this.stock = stock;
    this.transactionAware = transactionAware;
    RedisCacheConfiguration own = cache.getCacheConfiguration();
    boolean fixed =
        stock == null
            && constantPrefix(own) != null
            && hasStockKeySerializer(own)
            && Stream.of(CONVERT_KEY, CREATE_KEY, SERIALIZE_KEY, CONFIGURATION, NAME)
                .noneMatch(hook -> overrides(cache, hook));
    fixedPrefix = !fixed ? null : own.usePrefix() ? own.getKeyPrefixFor(cache.getName()) : "";
    fixedPattern = fixed ? (fixedPrefix + '*').getBytes(UTF_8) : null;
  }

  private static boolean hasStockKeySerializer(RedisCacheConfiguration configuration) {
    Object writer = configuration.getKeySerializationPair().getWriter();
    return writer
            .getClass()
            .getName()
            .equals("org.springframework.data.redis.serializer.DefaultRedisElementWriter")
        && new DirectFieldAccessor(writer).getPropertyValue("serializer")
            instanceof StringRedisSerializer text
        && text.getClass() == StringRedisSerializer.class
        && Arrays.equals(text.serialize("é"), "é".getBytes(UTF_8));
  }

  private static boolean overrides(RedisCache cache, Method hook) {
    return !hook.equals(
        ReflectionUtils.findMethod(cache.getClass(), hook.getName(), hook.getParameterTypes()));
  }

  private static Method hook(String name, Class<?>... parameters) {
    Method method =
        Objects.requireNonNull(ReflectionUtils.findMethod(RedisCache.class, name, parameters));
    ReflectionUtils.makeAccessible(method);
    return method;
  }

  private static Object call(RedisCache on, Method hook, @Nullable Object argument) {
    return Objects.requireNonNull(ReflectionUtils.invokeMethod(hook, on, argument));
  }

  public RedisCacheConfiguration configuration() {
    return cache.getCacheConfiguration();
  }

  @Override
  public byte[] key(Object key) {
    if (key instanceof RawKey raw) {
      return raw.bytes;
    }
    if (fixedPrefix != null
        && (key instanceof String || key instanceof Long || key instanceof Integer)) {
      return (fixedPrefix + key).getBytes(UTF_8);
    }
    try {
      return (byte[]) call(cache, SERIALIZE_KEY, call(cache, CREATE_KEY, key));
    } catch (IllegalStateException e) {
      if (textOrNull(cache, key) != null) {
        throw e;
      }
      throw new UncacheableException(
          "RedisCache cannot spell a key of type %s. Give it a toString(), make it a record, or set key = \"...\" on the annotation."
              .formatted(key.getClass().getTypeName()));
    }
  }

  private static @Nullable Object textOrNull(RedisCache on, Object key) {
    try {
      return call(on, CONVERT_KEY, key);
    } catch (IllegalStateException noTextForThisType) {
      return null;
    }
  }

  /** The stock text is ambiguous ("a,b"), so it counts only where a converter has changed it. */
  @Override
  public Object identity(Object key) {
    if (key instanceof RawKey) {
      return "";
    }
    if (stock == null) {
      return key;
    }
    Object text = textOrNull(cache, key);
    return text == null || text.equals(textOrNull(stock, key)) ? key : text;
  }

  @Override
  public byte[] pattern() {
    return fixedPattern == null ? key("*") : fixedPattern;
  }

  @Override
  public void delete(byte[] pattern) {
    ReflectionUtils.invokeMethod(DELETE, writer, cache.getName(), pattern);
  }

  @Override
  public byte[] write(@Nullable Object value) {
    return value instanceof RawValue raw
        ? raw.bytes
        : (byte[]) call(cache, SERIALIZE_VALUE, call(cache, PREPARE_VALUE, value));
  }

  @Override
  public @Nullable Object read(byte[] bytes, Type type) throws IOException {
    // A serializer may hand its input on, and a near copy's bytes serve many callers.
    byte[] own = bytes.clone();
    if (type == RawValue.class) {
      return new RawValue(own, null);
    }
    Object value = ReflectionUtils.invokeMethod(DESERIALIZE_VALUE, cache, (Object) own);
    if (value == null) {
      throw new IOException("The serializer read nothing.");
    }
    return value instanceof NullValue ? null : value;
  }

  @Override
  public @Nullable Duration ttl(Object key, @Nullable Object value) {
    return Inherited.bounded(
        value instanceof RawValue raw
            ? raw.ttl
            : configuration().getTtlFunction().getTimeToLive(key, value));
  }

  @Override
  public boolean waitsForCommit() {
    return transactionAware.getAsBoolean();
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

  /**
   * Returns what keeps apart in the compact layout the keys that this cache does. A prefix or a key
   * serializer may add the current tenant, so both are asked on every call.
   *
   * @param namespacePrefix the prefix that Molt's namespace stands for
   */
  Function<Object, Object> compactKey(String namespacePrefix) {
    RedisCacheConfiguration configuration = configuration();
    byte[] implied =
        !namespacePrefix.equals(constantPrefix(configuration))
            ? null
            : (configuration.usePrefix() ? configuration.getKeyPrefixFor(cache.getName()) : "")
                .getBytes(UTF_8);
    if (fixedPrefix != null && Arrays.equals(key(""), implied)) {
      return this::identity;
    }
    return key -> {
      byte[] prefix = key("");
      return Arrays.equals(prefix, implied)
          ? identity(key)
          : List.of(new String(prefix, ISO_8859_1), identity(key));
    };
  }
}
