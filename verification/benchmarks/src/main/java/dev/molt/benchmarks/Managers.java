package dev.molt.benchmarks;

import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.redisson.spring.cache.CacheConfig;
import org.redisson.spring.cache.RedissonSpringCacheManager;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.cache.BatchStrategies;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.GenericJackson2JsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;

/** The peers that are a Spring {@link CacheManager}. */
final class Managers {
  /** The size in Spring Data's manual. */
  private static final int SCAN_BATCH = 1000;

  record Managed(CacheManager manager, Runnable shutDown) {}

  private Managers() {}

  static Managed springData(CacheSetup setup) {
    Contender contender = setup.contender();
    boolean tuned = contender == Contender.TUNED || contender == Contender.TUNED_CACHEABLE;
    ClientResources resources = tuned ? consolidatingFlushes() : ClientResources.create();
    RedisConfiguration redis =
        setup.clusterNodes().isEmpty()
            ? LettuceConnectionFactory.createRedisConfiguration(setup.url())
            : new RedisClusterConfiguration(setup.clusterNodes());
    var factory =
        new LettuceConnectionFactory(
            redis, LettuceClientConfiguration.builder().clientResources(resources).build());
    factory.afterPropertiesSet();

    var settings = RedisCacheConfiguration.defaultCacheConfig().entryTtl(CacheSetup.TTL);
    if (tuned) {
      settings =
          settings.serializeValuesWith(SerializationPair.fromSerializer(new ForySerializer()));
    } else if (contender == Contender.JACKSON || contender == Contender.JACKSON_CACHEABLE) {
      settings = settings.serializeValuesWith(json());
    }
    if (contender == Contender.SPRING_CACHEABLE
        || contender == Contender.JACKSON_CACHEABLE
        || contender == Contender.TUNED_CACHEABLE) {
      // All run the same annotations, and so have the same cache names.
      settings = settings.prefixCacheNameWith(setup.cacheName());
    }
    RedisCacheWriter writer =
        RedisCacheWriter.nonLockingRedisCacheWriter(
            factory,
            contender == Contender.SCAN
                ? BatchStrategies.scan(SCAN_BATCH)
                : BatchStrategies.keys());
    return new Managed(
        RedisCacheManager.builder(writer).cacheDefaults(settings).build(),
        () -> {
          factory.destroy();
          resources.shutdown(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
        });
  }

  static SerializationPair<Object> json() {
    return SerializationPair.fromSerializer(
        new GenericJackson2JsonRedisSerializer()
            .configure(mapper -> mapper.registerModule(new JavaTimeModule())));
  }

  /** With no idle time and no size limit, Redisson takes its quicker read path. */
  static Managed redisson(CacheSetup setup) {
    Config config = new Config();
    if (setup.clusterNodes().isEmpty()) {
      config.useSingleServer().setAddress(setup.url());
    } else {
      config
          .useClusterServers()
          .addNodeAddress(
              setup.clusterNodes().stream().map(node -> "redis://" + node).toArray(String[]::new));
    }
    RedissonClient redisson = Redisson.create(config);
    String name =
        setup.contender() == Contender.REDISSON_CACHEABLE
            ? setup.value().annotatedCache
            : setup.cacheName();
    var caches = Map.of(name, new CacheConfig(CacheSetup.TTL.toMillis(), 0));
    return new Managed(new RedissonSpringCacheManager(redisson, caches), redisson::shutdown);
  }

  private static ClientResources consolidatingFlushes() {
    return ClientResources.builder()
        .nettyCustomizer(
            new NettyCustomizer() {
              @Override
              public void afterChannelInitialized(Channel channel) {
                channel
                    .pipeline()
                    .addFirst(
                        new FlushConsolidationHandler(
                            FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true));
              }
            })
        .build();
  }
}
