package dev.molt.spring.moving;

import static dev.molt.spring.moving.Reads.await;
import static dev.molt.spring.moving.Reads.newKey;
import static dev.molt.spring.moving.Reads.warm;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import feign.Capability;
import feign.Feign;
import feign.Param;
import feign.RequestLine;
import feign.Response;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.SharedCacheMode;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.util.ClassUtils;

/** An application starts and caches as before, whatever else takes part in its caching. */
class StartUpTest {
  @RegisterExtension static final Fleet fleet = new Fleet();

  private URLClassLoader libraries;

  /**
   * Adds libraries that would configure themselves in every test if they were on the class path.
   * The build copies them into folders of their own.
   */
  private void addLibraries(String... folders) throws Exception {
    Path classes = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
    List<URL> jars = new ArrayList<>();
    for (String folder : folders) {
      try (Stream<Path> files = Files.list(classes.resolveSibling("isolated").resolve(folder))) {
        for (Path jar : files.toList()) {
          jars.add(jar.toUri().toURL());
        }
      }
    }
    libraries = new URLClassLoader(jars.toArray(URL[]::new), getClass().getClassLoader());
    Thread.currentThread().setContextClassLoader(libraries);
  }

  @AfterEach
  void removeLibraries() throws Exception {
    if (libraries != null) {
      Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
      libraries.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aLaterAutoConfigurationMayDeclareTheManager(Mode mode) {
    Instance instance = fleet.instance(App.in(mode).with(CompanyManager.class));
    String key = newKey();

    warm(instance.catalog()::user, key, "loaded");

    assertThat(fleet.server(mode).keys()).contains("company:user::" + key);
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aLaterAutoConfigurationMayEnableCaching(Mode mode) {
    Instance instance = fleet.instance(App.in(mode).with(CompanyCaching.class));
    String key = newKey();

    warm(instance.catalog()::user, key, "loaded");

    assertThat(fleet.server(mode).keys()).contains("user::" + key);
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aCacheableFeignMethodMakesOneRemoteCallAndThenHits(Mode mode) throws Exception {
    addLibraries("feign");
    try (Instance instance = fleet.start(App.in(mode).with(FeignClients.class))) {
      FeignClients clients = instance.bean(FeignClients.class);
      // The bean passes the interceptor twice: through Spring's proxy, and through Feign's own.
      for (Rates rates : List.of(instance.bean(Rates.class), clients.unproxied)) {
        String currency = newKey();
        int before = clients.calls.get();

        for (int call = 0; call < 3; call++) {
          assertThat(rates.of(currency)).isEqualTo("rate " + (before + 1));
        }
        assertThat(clients.calls).hasValue(before + 1);
      }
      if (mode != Mode.PLAIN) {
        Reads.assertFenced(instance.catalog()::user, instance.catalog()::evictUser);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void hibernateKeepsItsEhcacheThroughJCache(Mode mode) throws Exception {
    addLibraries("ehcache");
    try (Instance instance = fleet.start(App.in(mode).with(SecondLevelCache.class))) {
      EntityManagerFactory database = instance.bean(EntityManagerFactory.class);
      try (EntityManager session = database.createEntityManager()) {
        session.getTransaction().begin();
        session.persist(new Country());
        session.getTransaction().commit();
      }

      javax.cache.CacheManager ehcache = instance.bean(javax.cache.CacheManager.class);
      assertThat(ehcache.getClass().getName()).startsWith("org.ehcache.");
      assertThat(ehcache.getCache(Country.class.getName())).hasSize(1);
      assertThat(instance.context().getBean("cacheManager")).isInstanceOf(JCacheCacheManager.class);
      ehcache.createCache("user", new MutableConfiguration<>());
      warm(instance.catalog()::user, "ann", "loaded");
      assertThat(ehcache.getCache("user").get("ann")).isEqualTo("loaded");
    }
  }

  @Test
  void aLayoutPutsSpringsCachesOnMoltWhereBootWouldChooseJCache() throws Exception {
    addLibraries("ehcache");
    App app = App.in(Mode.MOLT).with(SecondLevelCache.class).set("molt.defaults.layout=compact");
    try (Instance instance = fleet.start(app)) {
      Reads.assertFenced(instance.catalog()::user, instance.catalog()::evictUser);
      assertThat(instance.bean(javax.cache.CacheManager.class).getCacheNames())
          .containsExactly(Country.class.getName());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void cachesStayOnTheServerThatRedissonsStarterUses(Mode mode) throws Exception {
    boolean boot3 = SpringBootVersion.getVersion().startsWith("3.");
    addLibraries("redisson", boot3 ? "redisson-boot3" : "redisson-boot4");
    var redissons = fleet.server("Redisson's " + mode);
    var boots = fleet.server("Boot's " + mode);
    String yaml =
        """
        singleServerConfig:
          address: "%s"
          connectionMinimumIdleSize: 1
        codec: !<org.redisson.client.codec.StringCodec> {}
        nettyThreads: 2
        """
            .formatted(redissons.url());
    App app =
        App.in(mode)
            .on("Boot's " + mode)
            .with(
                libraries.loadClass(
                    "org.redisson.spring.starter.RedissonAutoConfiguration"
                        + (boot3 ? "V2" : "V4")))
            // Redisson is a JCache provider too, which Boot would prefer.
            .set("spring.cache.type=redis", "spring.redis.redisson.config=" + yaml);

    try (Instance instance = fleet.start(app)) {
      Catalog catalog = instance.catalog();
      warm(catalog::user, "ann", "old");

      assertThat(boots.keys()).as("the keys on the server that Redisson does not use").isEmpty();
      assertThat(redissons.keys()).contains("user::ann");
      catalog.evictUser("ann");
      await("the evict to arrive", () -> catalog.user("ann", () -> "new").equals("new"));
    }
  }

  /** By its name, it sorts after Molt's auto-configuration and before Boot's. */
  @AutoConfiguration
  static class CompanyManager {
    @Bean
    RedisCacheManager cacheManager(RedisConnectionFactory factory) {
      return RedisCacheManager.builder(factory)
          .cacheDefaults(
              RedisCacheConfiguration.defaultCacheConfig().prefixCacheNameWith("company:"))
          .build();
    }
  }

  @AutoConfiguration
  @EnableCaching
  static class CompanyCaching {}

  public interface Rates {
    @Cacheable("rate")
    @RequestLine("GET /rates/{currency}")
    String of(@Param("currency") String currency);
  }

  /** Builds a client as {@code @FeignClient} does, with a stub in place of the network. */
  @Configuration(proxyBeanMethods = false)
  static class FeignClients {
    final AtomicInteger calls = new AtomicInteger();
    Rates unproxied;

    @Bean
    Rates rates(CacheInterceptor interceptor) throws ReflectiveOperationException {
      Object caching =
          ClassUtils.forName("org.springframework.cloud.openfeign.CachingCapability", null)
              .getConstructor(CacheInterceptor.class)
              .newInstance(interceptor);
      unproxied =
          Feign.builder()
              .addCapability((Capability) caching)
              .client(
                  (request, options) ->
                      Response.builder()
                          .request(request)
                          .status(200)
                          .body("rate " + calls.incrementAndGet(), UTF_8)
                          .build())
              .target(Rates.class, "http://rates.invalid");
      return unproxied;
    }
  }

  @Entity(name = "Country")
  public static class Country {
    @Id String code = "NL";
    String name = "Netherlands";
  }

  /** As JHipster does, it hands Hibernate the JCache manager that Boot declares. */
  @Configuration(proxyBeanMethods = false)
  static class SecondLevelCache {
    @Bean
    LocalContainerEntityManagerFactoryBean entityManagerFactory(javax.cache.CacheManager ehcache) {
      var factory = new LocalContainerEntityManagerFactoryBean();
      factory.setDataSource(
          new DriverManagerDataSource("jdbc:h2:mem:" + newKey() + ";DB_CLOSE_DELAY=-1"));
      factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
      factory.setManagedTypes(PersistenceManagedTypes.of(Country.class.getName()));
      factory.setSharedCacheMode(SharedCacheMode.ALL);
      factory.setJpaPropertyMap(
          Map.of(
              "hibernate.hbm2ddl.auto", "create",
              "hibernate.cache.region.factory_class", "jcache",
              "hibernate.javax.cache.missing_cache_strategy", "create",
              "hibernate.javax.cache.cache_manager", ehcache));
      return factory;
    }
  }
}
