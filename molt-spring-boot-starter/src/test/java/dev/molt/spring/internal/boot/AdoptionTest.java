package dev.molt.spring.internal.boot;

import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.runElsewhere;
import static dev.molt.spring.internal.boot.Apps.cache;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;
import static org.springframework.data.redis.cache.RedisCacheWriter.nonLockingRedisCacheWriter;

import dev.molt.Molt;
import dev.molt.spi.Layout;
import dev.molt.spring.CacheTags;
import dev.molt.spring.CacheTtl;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.Rows;
import dev.molt.spring.internal.actuator.CacheTable;
import dev.molt.spring.internal.cache.Adoptions.Row;
import dev.molt.spring.internal.compat.BootType;
import dev.molt.testkit.RedisServer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.support.CompositeCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** The shapes of manager and cache that Molt adopts, and those that it leaves alone. */
@ExtendWith(OutputCaptureExtension.class)
class AdoptionTest {
  private static RedisServer redis;

  static class Service {
    @Cacheable(cacheNames = "items", key = "#key")
    public String find(String key, Supplier<String> source) {
      return source.get();
    }

    @Cacheable(cacheNames = "items#PT5M", key = "#key")
    public String findBriefly(String key, Supplier<String> source) {
      return source.get();
    }

    @Cacheable(cacheNames = "tagged", key = "#key")
    @CacheTags("'tag'")
    public String findTagged(String key, Supplier<String> source) {
      return source.get();
    }

    @CacheEvict(cacheNames = "items", key = "#key")
    public void evict(String key) {}

    @CacheEvict(cacheNames = "items", allEntries = true)
    public void clear() {}

    @CachePut(cacheNames = "codes", key = "#key")
    public String saveCode(String key, String code) {
      return code;
    }

    @CachePut(cacheNames = "brief codes", key = "#key")
    @CacheTtl("1m")
    public String saveBriefCode(String key, String code) {
      return code;
    }
  }

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
  }

  @AfterAll
  static void stop() {
    redis.close();
  }

  @BeforeEach
  void empty() {
    redis.call("FLUSHALL");
    redis.call("CONFIG", "RESETSTAT");
  }

  private static ApplicationContextRunner boots() {
    return Apps.on(redis).withBean(Service.class);
  }

  private static ApplicationContextRunner declaring(
      Function<RedisConnectionFactory, CacheManager> manager) {
    return boots()
        .withInitializer(
            context ->
                ((GenericApplicationContext) context)
                    .registerBean(
                        "manager",
                        CacheManager.class,
                        () -> manager.apply(context.getBean(RedisConnectionFactory.class))));
  }

  private static List<Row> rows(AssertableApplicationContext context) {
    return CacheTable.of(context.getBeanFactory()).rows();
  }

  /** The evict comes while the load is under way, which only Molt can tell. */
  private static boolean isFenced(Service service) {
    service.find(
        "raced",
        () -> {
          runElsewhere(() -> service.evict("raced"));
          return "old";
        });
    return service.find("raced", () -> "new").equals("new");
  }

  private static void assertClearsWithoutSearching(Service service) {
    service.find("k", () -> "old");
    assertThat(service.find("k", () -> "a miss")).isEqualTo("old");
    service.clear();
    assertThat(service.find("k", () -> "new")).isEqualTo("new");
    assertThat(redis.commandCount("keys") + redis.commandCount("scan")).isZero();
  }

  @Test
  void theTableSaysWhatBecameOfEachCache(CapturedOutput output) {
    Apps.<RedisCacheManager.RedisCacheManagerBuilder>withCustomizer(
            boots(),
            BootType.REDIS_BUILDER_CUSTOMIZER,
            builder ->
                builder
                    .withCacheConfiguration("idle\u001b", defaultCacheConfig())
                    .withCacheConfiguration(
                        "sessions",
                        defaultCacheConfig().entryTtl(ofMinutes(30)).enableTimeToIdle()))
        .withPropertyValues(
            "spring.cache.redis.time-to-live=1h",
            "molt.caches.tagged.layout=Compact",
            "spring.cache.cache-names=by hand",
            "molt.caches.by-hand.store=true")
        .run(context -> assertThat(isFenced(context.getBean(Service.class))).isTrue());

    assertThat(output)
        .containsPattern("cacheManager +items +adopted +in-place +1h\\R")
        .containsPattern("cacheManager +tagged +adopted +compact +1h\\R")
        .containsPattern("cacheManager +sessions +left alone +30m +it has enableTimeToIdle")
        .containsPattern("cacheManager +codes +left alone +1h +it is a store")
        .containsPattern("cacheManager +by hand +left alone +1h +it is a store")
        .containsPattern("cacheManager +brief codes +adopted +in-place +1h +it is a store, but")
        .containsPattern("cacheManager +idle\\\\x1b +left alone +none +its name");
  }

  @Test
  void aCacheWithTimeToIdleGoesOnExtendingItsTtl() {
    boots()
        .withBean(
            RedisCacheConfiguration.class,
            () -> defaultCacheConfig().entryTtl(ofHours(1)).enableTimeToIdle())
        .run(
            context -> {
              cache(context, "sessions").put("k", "v");
              eventually(() -> redis.commands().expire("sessions::k", 60));

              assertThat(cache(context, "sessions").get("k", String.class)).isEqualTo("v");
              assertThat(redis.commands().ttl("sessions::k")).isGreaterThan(3000);
            });
  }

  @Test
  void aStoreKeepsATtlThatOnlyMoltCanGiveIt() {
    boots()
        .withPropertyValues("molt.caches.codes.ttl=2m")
        .run(
            context -> {
              context.getBean(Service.class).saveCode("k", "1234");
              context.getBean(Service.class).saveBriefCode("k", "1234");

              assertThat(redis.commands().ttl("codes::k")).isBetween(110L, 120L);
              assertThat(redis.commands().ttl("brief codes::k")).isBetween(50L, 60L);
            });
  }

  private static RedisCacheWriter ownWriter(RedisConnectionFactory factory) {
    RedisCacheWriter stock = nonLockingRedisCacheWriter(factory);
    return (RedisCacheWriter)
        Proxy.newProxyInstance(
            AdoptionTest.class.getClassLoader(),
            new Class<?>[] {RedisCacheWriter.class},
            (proxy, method, arguments) -> method.invoke(stock, arguments));
  }

  @Test
  void aManagerWithItsOwnWriterOrAFactoryThatRoutesIsLeftAlone() {
    declaring(factory -> RedisCacheManager.builder(ownWriter(factory)).build())
        .run(
            context -> {
              cache(context, "items").put("k", "v");
              eventually(() -> redis.keys().equals(List.of("items::k")));
              assertThat(rows(context))
                  .containsExactly(
                      new Row(
                          "manager", "*", false, "", "", "it has a RedisCacheWriter of its own"));
            });
    declaring(
            factory ->
                RedisCacheManager.create(
                    new LettuceConnectionFactory("127.0.0.1", redis.port()) {
                      @Override
                      public RedisConnection getConnection() {
                        return factory.getConnection();
                      }
                    }))
        .run(
            context ->
                assertThat(rows(context))
                    .singleElement()
                    .extracting(Row::why)
                    .asString()
                    .contains("chooses its connections itself"));
  }

  @Test
  void aScopeOnACacheThatMustBeLeftAloneStopsStartUp() {
    boots()
        .withBean(
            RedisCacheConfiguration.class,
            () -> defaultCacheConfig().entryTtl(ofHours(1)).enableTimeToIdle())
        .withPropertyValues("molt.caches.items.scopes=tenant")
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasStackTraceContaining("has the setting 'scopes'"));
    declaring(factory -> RedisCacheManager.builder(ownWriter(factory)).build())
        .withPropertyValues("molt.caches.items.scopes=tenant")
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasStackTraceContaining("has the setting 'scopes'"));
  }

  /** A common override: a key with a star evicts by pattern. */
  static class WildcardCache extends RedisCache {
    WildcardCache(String name, RedisCacheWriter writer, RedisCacheConfiguration configuration) {
      super(name, writer, configuration);
    }

    @Override
    protected String createCacheKey(Object key) {
      return "app:" + super.createCacheKey(key);
    }

    @Override
    public void evict(Object key) {
      if (key.toString().endsWith("*")) {
        clear(key.toString());
      } else {
        super.evict(key);
      }
    }
  }

  static class ShoutingCache extends WildcardCache {
    ShoutingCache(String name, RedisCacheWriter writer, RedisCacheConfiguration configuration) {
      super(name, writer, configuration);
    }

    @Override
    public void put(Object key, Object value) {
      super.put(key, value.equals("quiet") ? "LOUD" : value);
    }
  }

  private static RedisCacheManager withCaches(RedisConnectionFactory factory, boolean shouting) {
    RedisCacheWriter writer = nonLockingRedisCacheWriter(factory);
    return new RedisCacheManager(writer, defaultCacheConfig().entryTtl(ofHours(1))) {
      @Override
      protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
        return shouting
            ? new ShoutingCache(name, writer, configuration)
            : new WildcardCache(name, writer, configuration);
      }
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSubclassOfRedisCacheKeepsItsOverridesAndIsFenced(boolean shouting) {
    declaring(factory -> withCaches(factory, shouting))
        .withPropertyValues("molt.defaults.layout=compact")
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              Cache cache = cache(context, "items");
              assertThat(cache).isInstanceOf(WildcardCache.class);
              assertThat(isFenced(service)).isTrue();
              assertClearsWithoutSearching(service);

              service.find("a:1", () -> "quiet");
              assertThat(redis.commands().ttl("app:items::a:1")).isBetween(3590L, 3600L);
              assertThat(cache.get("a:1", String.class)).isEqualTo(shouting ? "LOUD" : "quiet");
              service.evict("a:*");
              assertThat(cache.get("a:1", () -> "loaded")).isEqualTo("loaded");
              assertThat(cache.putIfAbsent("a:1", "other").get()).isEqualTo("loaded");
              assertThat(cache.retrieve("a:1").join())
                  .extracting(found -> ((Cache.ValueWrapper) found).get())
                  .isEqualTo("loaded");
              assertThat(
                      cache.retrieve("b", () -> CompletableFuture.completedFuture("async")).join())
                  .isEqualTo("async");
              assertThat(service.find("b", () -> "a miss")).isEqualTo("async");
            });
  }

  @Test
  void cachesThatAnOverrideMakesAtEachCallKeepTheirTtlsAndShareTheirInvalidations() {
    declaring(
            factory ->
                new RedisCacheManager(nonLockingRedisCacheWriter(factory), defaultCacheConfig()) {
                  @Override
                  public Cache getCache(String name) {
                    String[] parts = name.split("#", -1);
                    return parts.length == 1
                        ? super.getCache(name)
                        : createRedisCache(
                            parts[0],
                            getDefaultCacheConfiguration().entryTtl(Duration.parse(parts[1])));
                  }
                })
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              service.findBriefly("brief", () -> "old");
              service.find("lasting", () -> "old");
              cache(context, "items#PT2M").put("bare", "old");
              assertThat(redis.commands().ttl("items::brief")).isBetween(290L, 300L);
              assertThat(redis.commands().ttl("items::bare")).isBetween(110L, 120L);
              assertThat(redis.commands().ttl("items::lasting")).isEqualTo(-1);

              assertClearsWithoutSearching(service);
              assertThat(service.findBriefly("brief", () -> "new")).isEqualTo("new");
              assertThat(cache(context, "items#PT2M").get("bare")).isNull();
            });
  }

  @Configuration(proxyBeanMethods = false)
  static class Configurer implements CachingConfigurer {
    @Autowired RedisConnectionFactory factory;

    @Override
    public CacheManager cacheManager() {
      return RedisCacheManager.create(factory);
    }
  }

  @Test
  void managersThatAreNoBeansAreAdopted() {
    for (var app :
        List.of(
            boots().withUserConfiguration(Configurer.class),
            declaring(factory -> new CompositeCacheManager(RedisCacheManager.create(factory))))) {
      empty();
      app.run(
          context -> {
            assertThat(isFenced(context.getBean(Service.class))).isTrue();
            assertClearsWithoutSearching(context.getBean(Service.class));
          });
    }
  }

  static class Admin {
    @Autowired CacheManager manager;
    @Autowired List<CacheManager> all;
    @Autowired MoltCacheManager molt;
  }

  @Test
  void moltCacheManagerIsInjectedOnlyWhereItIsAskedForByItsClass() {
    declaring(RedisCacheManager::create)
        .withBean(Admin.class)
        .run(
            context -> {
              Admin admin = context.getBean(Admin.class);
              Service service = context.getBean(Service.class);
              assertThat(admin.all)
                  .containsExactly(admin.manager)
                  .hasOnlyElementsOfType(RedisCacheManager.class);
              assertThat(admin.molt.getMolt()).isSameAs(context.getBean(Molt.class));

              service.findTagged("k", () -> "old");
              assertThat(admin.molt.bypass(() -> service.findTagged("k", () -> "source")))
                  .isEqualTo("source");
              assertThat(service.findTagged("k", () -> "a miss")).isEqualTo("old");
              admin.molt.invalidateTag("tag");
              assertThat(service.findTagged("k", () -> "new")).isEqualTo("new");
            });
  }

  @Configuration(proxyBeanMethods = false)
  static class OwnMoltManager {
    @Bean
    MoltCacheManager cacheManager(Molt molt) {
      MoltCacheManager manager = new MoltCacheManager(molt);
      manager.setCacheNames(List.of("items"));
      return manager;
    }
  }

  @Test
  void anOwnMoltCacheManagerKeepsTheKeysThatBootsManagerWouldHave() {
    boots()
        .withUserConfiguration(OwnMoltManager.class)
        .withPropertyValues("spring.cache.redis.key-prefix=prod:")
        .run(
            context -> {
              assertThat(isFenced(context.getBean(Service.class))).isTrue();
              assertThat(redis.keys()).contains("prod:items::raced");
              assertThat(cache(context, "unknown")).isNull();
            });
  }

  @Test
  void theCoreApiAndAnEnvironmentAreCompact() {
    boots()
        .run(
            context ->
                assertThat(
                        context
                            .getBean(Molt.class)
                            .cache("direct", String.class)
                            .settings()
                            .layout())
                    .isEqualTo(Layout.COMPACT));
    boots()
        .withPropertyValues("molt.environment=prod")
        .run(
            context ->
                assertThat(Apps.settings(context, "items").layout()).isEqualTo(Layout.COMPACT));
  }

  @Test
  void statisticsAreMolts() {
    boots()
        .run(
            context -> {
              RedisCache cache = (RedisCache) cache(context, "items");
              context.getBean(Service.class).find("k", () -> "v");
              cache.get("k");
              assertThat(
                      List.of(cache.getStatistics().getHits(), cache.getStatistics().getMisses()))
                  .containsExactly(1L, 1L);
              cache.clearStatistics();
              assertThat(cache.getStatistics().getGets()).isZero();
            });
  }

  @Test
  void aTemplatesDeleteInATransactionReachesWhatThatTransactionLoaded() {
    DataSource database = Rows.h2();
    boots()
        .withBean(
            DataSourceTransactionManager.class, () -> new DataSourceTransactionManager(database))
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              new TransactionTemplate(context.getBean(DataSourceTransactionManager.class))
                  .executeWithoutResult(
                      transaction -> {
                        service.find("kept", () -> "old");
                        service.find("deleted", () -> "old");
                        redis.commands().del("items::deleted");
                        // The cache is new to this transaction, whose snapshot is older than its
                        // tokens.
                        Cache codes = cache(context, "new codes");
                        assertThat(codes.get("k")).isNull();
                        codes.put("k", "1234");
                      });

              assertThat(service.find("kept", () -> "a miss")).isEqualTo("old");
              assertThat(service.find("deleted", () -> "new")).isEqualTo("new");
              assertThat(cache(context, "new codes").get("k", String.class)).isEqualTo("1234");
            });
  }

  @Test
  void aMissInAnEarlierRequestDoesNotCostAPutItsValue() {
    boots()
        .run(
            context -> {
              Cache codes = cache(context, "sms");
              try {
                RequestContextHolder.setRequestAttributes(
                    new ServletRequestAttributes(new MockHttpServletRequest()));
                assertThat(codes.get("k")).isNull();
                runElsewhere(() -> codes.put("k", "first"));
                RequestContextHolder.setRequestAttributes(
                    new ServletRequestAttributes(new MockHttpServletRequest()));
                codes.put("k", "sent again");
              } finally {
                RequestContextHolder.resetRequestAttributes();
              }
              assertThat(codes.get("k", String.class)).isEqualTo("sent again");
            });
  }

  @Test
  void aPatternClearOfACacheWithNoLoaderSparesItsOtherKeys() {
    boots()
        .run(
            context -> {
              RedisCache codes = (RedisCache) cache(context, "sms");
              codes.put("a:1", "goes");
              codes.put("b:1", "stays");
              codes.clear("a:*");

              assertThat(codes.get("a:1")).isNull();
              assertThat(codes.get("b:1", String.class)).isEqualTo("stays");
            });
  }
}
