package dev.molt.spring.internal.adopt;

import dev.molt.adapter.Source;
import dev.molt.spring.internal.cache.Adopted;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.existing.RedisCacheAccess.RawKey;
import dev.molt.spring.internal.existing.RedisCacheAccess.RawValue;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.util.ByteUtils;

/**
 * The {@link RedisCacheWriter} of an adopted cache. It brings to Molt, as bytes, the calls of a
 * {@code RedisCache} that Molt could not replace, and passes the calls of a cache that is left
 * alone on to the writer that it had. It is a proxy because the interface differs between versions.
 */
final class MoltWriter implements InvocationHandler {
  private static final Set<String> CLEARS = Set.of("clean", "clear", "invalidate");
  private static final Set<String> EVICTS = Set.of("remove", "evict", "evictIfPresent");

  private final RedisCacheWriter own;
  private final Function<String, AdoptedCache> byName;
  private final Function<Cache, @Nullable AdoptedCache> byCache;

  private MoltWriter(
      RedisCacheWriter own,
      Function<String, AdoptedCache> byName,
      Function<Cache, @Nullable AdoptedCache> byCache) {
    this.own = own;
    this.byName = byName;
    this.byCache = byCache;
  }

  static RedisCacheWriter of(
      RedisCacheWriter own,
      Function<String, AdoptedCache> byName,
      Function<Cache, @Nullable AdoptedCache> byCache) {
    return (RedisCacheWriter)
        Proxy.newProxyInstance(
            Adopted.class.getClassLoader(),
            new Class<?>[] {RedisCacheWriter.class, Adopted.class},
            new MoltWriter(own, byName, byCache));
  }

  /** Returns the writer that reaches Redis without Molt. */
  static RedisCacheWriter unwrap(RedisCacheWriter writer) {
    return writer instanceof Adopted
        ? ((MoltWriter) Proxy.getInvocationHandler(writer)).own
        : writer;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (arguments != null && method.getDeclaringClass() == Adopted.class) {
      return lead((Cache) arguments[0], arguments[1]);
    }
    if (arguments != null && method.getName().equals("equals")) {
      return proxy == arguments[0];
    }
    if (arguments != null && arguments[0] instanceof String name) {
      AdoptedCache adopted = byName.apply(name);
      SpringCache cache = adopted.molt();
      if (cache != null && isForMolt(cache, method.getName(), arguments)) {
        return call(adopted, cache, method.getName(), arguments);
      }
    }
    return AopUtils.invokeJoinpointUsingReflection(own, method, arguments);
  }

  private @Nullable SpringCache lead(Cache cache, Object argument) {
    AdoptedCache adopted = byCache.apply(cache);
    if (argument instanceof Source source) {
      byName.apply(cache.getName()).learn(source);
      return null;
    }
    return adopted == null ? null : adopted.moltFor(cache, (Boolean) argument);
  }

  /**
   * A cache that the manager does not hold may spell keys that Molt has no prefix for, or extend
   * their TTLs.
   */
  private static boolean isForMolt(SpringCache cache, String operation, Object[] arguments) {
    if (arguments.length == 1
        || !cache.isInPlace()
        || CLEARS.contains(operation)
        || EVICTS.contains(operation)) {
      return true;
    }
    boolean extendsTtl =
        arguments.length == 3
            ? arguments[2] != null
            : arguments.length == 5 && (Boolean) arguments[4];
    return !extendsTtl && ByteUtils.startsWith((byte[]) arguments[1], cache.engine().plainPrefix());
  }

  private static @Nullable Object call(
      AdoptedCache adopted, SpringCache cache, String operation, Object[] arguments) {
    if (operation.equals("getCacheStatistics")) {
      return adopted.statistics(cache);
    }
    if (operation.equals("clearStatistics")) {
      adopted.resetStatistics(cache);
      return null;
    }
    byte[] key = (byte[]) arguments[1];
    if (CLEARS.contains(operation)) {
      clear(adopted, cache, key, operation.equals("invalidate"));
      return false;
    }
    if (cache.isInPlace()) {
      return onBytes(cache.declaring(RawValue.class), operation, new RawKey(key), arguments);
    }
    if (!EVICTS.contains(operation)) {
      throw new IllegalStateException(
          "Cache '%s' is compact, so Molt cannot serve a RedisCache of it that its manager does not hold, or its RedisCacheWriter. Set its layout to in-place."
              .formatted(cache.getName()));
    }
    // Nothing leads from a plain key to a compact entry.
    cache.clear();
    return false;
  }

  /** Clearing all in place of a part would lose values that have no source. */
  private static void clear(
      AdoptedCache adopted, SpringCache cache, byte[] pattern, boolean atOnce) {
    byte[] whole = adopted.access().pattern();
    byte[] prefix = cache.engine().plainPrefix();
    boolean reloadablePart =
        cache.engine().source() == Source.LOADER
            && prefix.length > 0
            && ByteUtils.startsWith(pattern, prefix);
    if (cache.isInPlace() && !reloadablePart && !Arrays.equals(pattern, whole)) {
      cache.deleteByPattern(pattern);
    } else if (atOnce) {
      cache.invalidate();
    } else {
      cache.clear();
    }
  }

  private static @Nullable Object onBytes(
      SpringCache cache, String operation, RawKey key, Object[] arguments) {
    switch (operation) {
      case "get" -> {
        return arguments.length == 5
            ? load(cache, key, (Supplier<?>) arguments[2], (Duration) arguments[3])
            : bytes(cache.get(key));
      }
      case "retrieve" -> {
        return cache.retrieve(key).thenApply(MoltWriter::bytes);
      }
      case "putIfAbsent" -> {
        return bytes(cache.putIfAbsent(key, value(arguments)));
      }
      case "store" -> {
        return cache.putAsync(key, value(arguments)).thenAccept(sent -> {});
      }
      case "evictIfPresent" -> {
        return cache.evictIfPresent(key);
      }
      case "put" -> cache.put(key, value(arguments));
      case "remove", "evict" -> cache.evict(key);
      default ->
          throw new UnsupportedOperationException(
              "Molt does not know RedisCacheWriter.%s. Upgrade Molt.".formatted(operation));
    }
    return null;
  }

  private static byte[] load(
      SpringCache cache, RawKey key, Supplier<?> loader, @Nullable Duration ttl) {
    try {
      return Objects.requireNonNull(cache.get(key, () -> new RawValue((byte[]) loader.get(), ttl)))
          .bytes();
    } catch (Cache.ValueRetrievalException wrapped) {
      throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
    }
  }

  private static RawValue value(Object[] arguments) {
    return new RawValue((byte[]) arguments[2], (Duration) arguments[3]);
  }

  private static byte @Nullable [] bytes(Cache.@Nullable ValueWrapper found) {
    return found != null && found.get() instanceof RawValue value ? value.bytes() : null;
  }
}
