package dev.molt.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.Layout;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * A Boot application that declares a stock {@link RedisCacheManager}. Its contenders differ by two
 * properties at most, and use the same Redis keys, so each needs a server to itself.
 */
final class OwnManagerClient implements Client {
  @Configuration(proxyBeanMethods = false)
  @EnableCaching
  @EnableAutoConfiguration
  static class Application {
    @Bean
    RedisCacheManager cacheManager(RedisConnectionFactory redis, Usage usage) {
      var settings = RedisCacheConfiguration.defaultCacheConfig().entryTtl(CacheSetup.TTL);
      if (usage.serializer() == Usage.Serializer.JSON) {
        settings = settings.serializeValuesWith(Managers.json());
      }
      if (usage.keys() == Usage.Keys.PREFIXED) {
        settings = settings.prefixCacheNameWith("shop:");
      }
      return RedisCacheManager.builder(redis).cacheDefaults(settings).build();
    }
  }

  private final CacheSetup setup;
  private final Source source;
  private final ConfigurableApplicationContext context;
  private final CatalogCalls catalog;
  private final Cache cache;

  OwnManagerClient(CacheSetup setup, Source source) {
    this.setup = setup;
    this.source = source;
    context = start(setup, source);
    catalog = new CatalogCalls(context.getBean(Catalog.class), setup.value());
    String name = setup.value().annotatedCache;
    cache = requireNonNull(context.getBean(RedisCacheManager.class).getCache(name));
    // Molt opens a cache at its first use.
    cache.evict(setup.usage().keys().of(0L));
    requireLayout();
  }

  private static ConfigurableApplicationContext start(CacheSetup setup, Source source) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("spring.application.name", "catalog");
    properties.put("spring.main.banner-mode", "off");
    properties.put("spring.autoconfigure.exclude", CacheableClient.REGISTRIES);
    properties.put("spring.data.redis.url", setup.url());
    if (setup.contender() == Contender.UNADOPTED) {
      properties.put("molt.enabled", "false");
    } else if (setup.contender() == Contender.SWITCHED
        || setup.contender() == Contender.DEFAULTS_COMPACT) {
      properties.put("molt.defaults.layout", "compact");
    }
    String[] arguments =
        setup.contender().hasNearCache()
            ? new String[0]
            : new String[] {CacheableClient.NEAR_CACHE_OFF};
    return new SpringApplicationBuilder(Application.class)
        .web(WebApplicationType.NONE)
        .initializers(
            (GenericApplicationContext beans) -> {
              beans.registerBean(Usage.class, setup::usage);
              beans.registerBean(Catalog.class, () -> new Catalog(source));
            })
        .properties(properties)
        .run(arguments);
  }

  /** A cache that Molt left alone would be measured against itself. */
  private void requireLayout() {
    List<Layout> expected =
        switch (setup.contender()) {
          case DEFAULTS, IN_PLACE -> List.of(Layout.IN_PLACE);
          case DEFAULTS_COMPACT, SWITCHED -> List.of(Layout.COMPACT);
          default -> List.of();
        };
    List<Layout> actual =
        moltCaches().stream().map(each -> each.settings().layout()).distinct().toList();
    if (!actual.equals(expected)) {
      throw new IllegalStateException(
          setup.contender() + " has Molt's layouts " + actual + ", not " + expected);
    }
  }

  private Collection<MoltCache<?, ?>> moltCaches() {
    Molt molt = context.getBeanProvider(Molt.class).getIfAvailable();
    return molt == null ? List.of() : molt.caches();
  }

  @Override
  public @Nullable Object get(Long id) {
    if (setup.usage().calls() == Usage.Calls.CACHEABLE) {
      return catalog.get(id);
    }
    Object key = setup.usage().keys().of(id);
    Cache.ValueWrapper hit = cache.get(key);
    if (hit != null) {
      return hit.get();
    }
    Object value = source.load(id);
    cache.put(key, value);
    return value;
  }

  @Override
  public void put(Long id, Object value) {
    if (setup.usage().calls() == Usage.Calls.CACHEABLE) {
      catalog.put(id, value);
    } else {
      cache.put(setup.usage().keys().of(id), value);
    }
  }

  @Override
  public void evict(Long id) {
    if (setup.usage().calls() == Usage.Calls.CACHEABLE) {
      catalog.evict(id);
    } else {
      cache.evict(setup.usage().keys().of(id));
    }
  }

  @Override
  public void clear() {
    cache.clear();
  }

  @Override
  public Counts counts() {
    return Counts.of(source, moltCaches());
  }

  @Override
  public void close() {
    context.close();
  }
}
