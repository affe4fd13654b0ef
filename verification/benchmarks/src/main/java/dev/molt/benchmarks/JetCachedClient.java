package dev.molt.benchmarks;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.CacheBuilder;
import com.alicp.jetcache.CacheManager;
import com.alicp.jetcache.CacheUtil;
import com.alicp.jetcache.MultiLevelCache;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.config.EnableMethodCache;
import com.alicp.jetcache.anno.support.GlobalCacheConfig;
import com.alicp.jetcache.anno.support.JetCacheBaseBeans;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.event.CacheGetEvent;
import com.alicp.jetcache.redis.lettuce.JetCacheCodec;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Fastjson2KeyConvertor;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import io.lettuce.core.RedisClient;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** JetCache through {@code @Cached}: Redis alone, or behind Caffeine with changes broadcast. */
final class JetCachedClient implements Client {
  @Configuration(proxyBeanMethods = false)
  @EnableMethodCache(basePackages = "dev.molt.benchmarks")
  @Import(JetCacheBaseBeans.class)
  static class Application {}

  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();
  private final LongAdder localHits = new LongAdder();
  private final RedisClient redis;
  private final Source source;
  private final JetCatalog catalog;
  private final boolean twoLevels;

  JetCachedClient(CacheSetup setup, Source source) {
    this.source = source;
    twoLevels = setup.contender() == Contender.JETCACHE_BOTH;
    redis = RedisClient.create(setup.url());
    context.register(Application.class);
    context.registerBean(GlobalCacheConfig.class, () -> settings(setup));
    context.registerBean(JetCatalog.class, () -> new JetCatalog(source));
    context.refresh();
    catalog = context.getBean(JetCatalog.class);
    if (twoLevels) {
      // JetCache opens a cache at its first use.
      catalog.evict(0L);
      countLocalHits(context.getBean(CacheManager.class));
    }
  }

  private GlobalCacheConfig settings(CacheSetup setup) {
    CacheBuilder local =
        CaffeineCacheBuilder.createCaffeineCacheBuilder()
            // Room for every key, where its default of 100 would make it easy to beat.
            .limit(2 * setup.value().usualKeys)
            .keyConvertor(Fastjson2KeyConvertor.INSTANCE)
            .expireAfterWrite(CacheSetup.TTL.toSeconds(), TimeUnit.SECONDS);
    CacheBuilder remote =
        RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
            .redisClient(redis)
            .pubSubConnection(redis.connectPubSub(new JetCacheCodec()))
            .broadcastChannel(setup.cacheName())
            .keyPrefix(setup.cacheName())
            .keyConvertor(Fastjson2KeyConvertor.INSTANCE)
            .valueEncoder(Kryo5ValueEncoder.INSTANCE)
            .valueDecoder(Kryo5ValueDecoder.INSTANCE)
            .expireAfterWrite(CacheSetup.TTL.toSeconds(), TimeUnit.SECONDS);
    GlobalCacheConfig settings = new GlobalCacheConfig();
    settings.setLocalCacheBuilders(Map.of(CacheConsts.DEFAULT_AREA, local));
    settings.setRemoteCacheBuilders(Map.of(CacheConsts.DEFAULT_AREA, remote));
    return settings;
  }

  private void countLocalHits(CacheManager manager) {
    if (manager.getBroadcastManager(CacheConsts.DEFAULT_AREA) == null
        || !(CacheUtil.getAbstractCache(manager.getCache(JetCatalog.TWO_LEVELS))
            instanceof MultiLevelCache<?, ?> levels)) {
      throw new IllegalStateException("JetCache did not set up two levels with a broadcast.");
    }
    Cache<?, ?> local = levels.caches()[0];
    local
        .config()
        .getMonitors()
        .add(
            event -> {
              if (event instanceof CacheGetEvent read && read.getResult().isSuccess()) {
                localHits.increment();
              }
            });
  }

  @Override
  public Object get(Long key) {
    return twoLevels ? catalog.twoLevels(key) : catalog.remote(key);
  }

  @Override
  public void evict(Long key) {
    if (twoLevels) {
      catalog.evict(key);
    } else {
      Client.super.evict(key);
    }
  }

  /** JetCache treats an error as a miss, which counts as a load. */
  @Override
  public Counts counts() {
    return new Counts(source.loads(), 0, localHits.sum());
  }

  @Override
  public void close() {
    context.close();
    redis.shutdown();
  }
}
