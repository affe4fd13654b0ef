package dev.molt.benchmarks;

import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Fastjson2KeyConvertor;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** JetCache's remote cache on Lettuce, with Kryo 5. It treats an error as a miss. */
final class JetCacheClient implements Client {
  private final AbstractRedisClient redis;
  private final com.alicp.jetcache.Cache<Long, Object> cache;
  private final Source source;
  private final Function<Long, Object> loader;

  JetCacheClient(CacheSetup setup, Source source) {
    this.source = source;
    loader = source::load;
    redis =
        setup.clusterNodes().isEmpty()
            ? RedisClient.create(setup.url())
            : RedisClusterClient.create(
                setup.clusterNodes().stream()
                    .map(node -> RedisURI.create("redis://" + node))
                    .toList());
    cache =
        RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
            .redisClient(redis)
            .keyPrefix(setup.cacheName())
            .keyConvertor(Fastjson2KeyConvertor.INSTANCE)
            .valueEncoder(Kryo5ValueEncoder.INSTANCE)
            .valueDecoder(Kryo5ValueDecoder.INSTANCE)
            .expireAfterWrite(CacheSetup.TTL.toSeconds(), TimeUnit.SECONDS)
            .buildCache();
  }

  @Override
  public Object get(Long key) {
    return cache.computeIfAbsent(key, loader);
  }

  @Override
  public void put(Long key, Object value) {
    cache.put(key, value);
  }

  @Override
  public Counts counts() {
    return Counts.of(source, List.of());
  }

  @Override
  public void close() {
    redis.shutdown();
  }
}
