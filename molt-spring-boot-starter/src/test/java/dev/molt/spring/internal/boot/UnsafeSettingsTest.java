package dev.molt.spring.internal.boot;

import static dev.molt.spring.internal.boot.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.Molt;
import dev.molt.spring.Instance;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.ScopeResolver;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Settings under which tenants would share values, or instances would cache alone. */
class UnsafeSettingsTest {
  private static final String SCOPED = "molt.caches.prices.scopes=tenant";

  static class Prices {
    @Cacheable("prices")
    public String find(String id) {
      return UUID.randomUUID().toString();
    }
  }

  static class TwoManagers {
    @Bean
    MoltCacheManager onMolt(Molt molt) {
      return new MoltCacheManager(molt);
    }

    @Bean
    @Primary
    ConcurrentMapCacheManager inMemory() {
      return new ConcurrentMapCacheManager();
    }
  }

  private static ApplicationContextRunner shop() {
    return app().withUserConfiguration(Prices.class);
  }

  private static void stops(ApplicationContextRunner app, String message) {
    app.run(context -> assertThat(context).getFailure().hasStackTraceContaining(message));
  }

  private static void starts(ApplicationContextRunner app) {
    app.run(context -> assertThat(context).hasNotFailed());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"molt.enabled=false", "spring.cache.type=simple", "spring.cache.type=caffeine"})
  void scopesThatAnotherManagerWouldIgnoreStopStartUp(String other) {
    stops(shop().withPropertyValues(other, SCOPED), "molt.caches.prices.scopes");
    stops(
        shop().withPropertyValues(other, "molt.defaults.variants=locale"),
        "spring.cache.type=none");
    stops(
        shop().withPropertyValues(other).withBean(ScopeResolver.class, () -> name -> "acme"),
        "ScopeResolver");
    starts(shop().withPropertyValues(other, "molt.caches.prices.scopes=off"));
  }

  @Test
  void autoEvictThatWouldNotBeAppliedStopsStartUp() {
    String on = "molt.defaults.auto-evict=true";
    stops(shop().withPropertyValues(on, "molt.enabled=false"), "so they would be stale");
    stops(shop().withPropertyValues(on, "spring.cache.type=simple"), "so they would be stale");
    stops(
        shop().withPropertyValues(on).withBean(Molt.class, () -> Molt.builder("own").build()),
        "builds its own Molt");
    stops(
        shop().withPropertyValues("molt.caches.price.auto-evict=true"),
        "is for no cache of Molt's");
    stops(
        Apps.on(Instance.redis())
            .withUserConfiguration(Prices.class)
            .withBean(
                RedisCacheConfiguration.class,
                () ->
                    RedisCacheConfiguration.defaultCacheConfig()
                        .entryTtl(Duration.ofMinutes(1))
                        .enableTimeToIdle())
            .withPropertyValues(on),
        "cannot evict for the cache 'prices'");
    stops(
        shop().withUserConfiguration(TwoManagers.class).withPropertyValues(on),
        "another manager runs it");
    starts(shop().withPropertyValues(on));
    starts(shop().withPropertyValues(on, "spring.cache.type=none"));
    starts(
        shop()
            .withUserConfiguration(TwoManagers.class)
            .withPropertyValues(on, "molt.caches.prices.auto-evict=off"));
  }

  @Test
  void withMoltOffARedisCacheManagerIsNoBetter() {
    stops(
        Apps.on(Instance.redis())
            .withUserConfiguration(Prices.class)
            .withPropertyValues("molt.enabled=false", SCOPED),
        "molt.caches.prices.scopes");
  }

  @Test
  void aScopedCacheOnASecondManagerStopsStartUp() {
    stops(
        shop().withUserConfiguration(TwoManagers.class).withPropertyValues(SCOPED),
        "another manager runs it");
  }

  @Test
  void scopesThatTheApplicationsOwnMoltWouldIgnoreStopStartUp() {
    stops(
        shop().withBean(Molt.class, () -> Molt.builder("own").build()).withPropertyValues(SCOPED),
        "builds its own Molt");
  }

  @Test
  void scopesDoNoHarmWhereNothingIsCached() {
    starts(shop().withPropertyValues("spring.cache.type=none", SCOPED));
    starts(
        shop()
            .withPropertyValues(
                "spring.cache.type=none", "molt.enabled=false", "molt.typo=1", SCOPED));
  }

  @ParameterizedTest
  @CsvSource({"SCOPES,''", "SCOPES,' , '", "VARIANTS,' '", "ENCRYPT,''"})
  void aBlankVariableDoesNotTakeAProtectionAway(String setting, String blank) {
    stops(
        Apps.withVariables(
            shop().withPropertyValues(SCOPED), Map.of("MOLT_CACHES_PRICES_" + setting, blank)),
        "is blank");
  }

  @Test
  void scopesForAMisspeltCacheStopStartUp() {
    stops(
        shop().withPropertyValues("molt.caches.price.scopes=tenant"), "is for no cache of Molt's");
    starts(
        shop()
            .withPropertyValues(
                "molt.caches.price.scopes=tenant", "spring.cache.cache-names=price"));
    starts(shop().withPropertyValues("molt.caches.price.ttl=1m", SCOPED));
  }

  @ParameterizedTest
  @CsvSource({
    "MOLT_REDIS_URL,''",
    "SPRING_REDIS_HOST,127.0.0.1",
    "MOLT_REDIS_HOST,127.0.0.1",
    "SPRING_MAIN_CLOUDPLATFORM,kubernetes"
  })
  void anApplicationThatIsMeantToHaveRedisCachesAloneOnlyIfItAsksTo(String variable, String value) {
    ApplicationContextRunner app = Apps.withVariables(shop(), Map.of(variable, value));
    stops(app, "each instance would cache alone");
    app.withPropertyValues("molt.redis.enabled=false")
        .run(
            context ->
                assertThat(context.getBean(Molt.class).stats().store()).isEqualTo("in-process"));
  }

  static class OwnManager {
    @Bean
    RedisCacheManager cacheManager(RedisConnectionFactory redis) {
      return RedisCacheManager.create(redis);
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {Prices.class, OwnManager.class})
  void theInProcessStoreCanBeAskedForBesideAConnectionFactory(Class<?> beans) {
    Apps.on(Instance.redis())
        .withUserConfiguration(beans)
        .withPropertyValues("molt.redis.enabled=false")
        .run(
            context -> {
              assertThat(Apps.cache(context, "alone").get("k", () -> "v")).isEqualTo("v");
              assertThat(Instance.redis().keys()).noneMatch(key -> key.contains("alone"));
              assertThat(context.getBean(Molt.class).stats().store()).isEqualTo("in-process");
            });
  }
}
