package dev.molt.spring.internal.boot;

import static dev.molt.spring.internal.boot.Apps.app;
import static dev.molt.spring.internal.boot.Apps.cache;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.molt.Molt;
import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.internal.compat.BootType;
import dev.molt.testkit.Ports;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.util.ClassUtils;

/** When Molt supplies the cache manager, and when it stands back. */
@ExtendWith(OutputCaptureExtension.class)
class TakeOverTest {

  @Test
  void withNoRedisMoltRunsInProcessAndSaysSo(CapturedOutput output) {
    app()
        .withPropertyValues("molt.service=catalog", "spring.data.redis.repositories.enabled=false")
        .run(
            context -> {
              assertThat(context).getBean("cacheManager").isInstanceOf(MoltCacheManager.class);
              assertThat(context.getBean(Molt.class).stats().store()).isEqualTo("in-process");
              assertThat(output).containsOnlyOnce("in-process").contains("catalog");
            });
  }

  @Test
  void switchedOffItLeavesTheChoiceToBoot() {
    Apps.withFactory()
        .withPropertyValues("molt.enabled=no", "spring.cache.type=redis")
        .run(
            context -> {
              assertThat(context).doesNotHaveBean(Molt.class);
              assertThat(context).getBean(CacheManager.class).isInstanceOf(RedisCacheManager.class);
            });
  }

  @Test
  void cacheTypeNoneCachesNothingAndNeedsNoRedis() {
    Apps.withFactory()
        .withPropertyValues("spring.cache.type=NONE", "spring.data.redis.port=" + Ports.free())
        .run(
            context -> {
              assertThat(context).getBean(CacheManager.class).isInstanceOf(NoOpCacheManager.class);
              assertThat(context.getBeanFactory().containsSingleton("molt")).isFalse();
            });
  }

  @Test
  void anExplicitCacheTypeIsRespected() {
    app()
        .withPropertyValues("spring.cache.type=caffeine")
        .run(
            context ->
                assertThat(context)
                    .getBean(CacheManager.class)
                    .isInstanceOf(CaffeineCacheManager.class));
  }

  @Test
  void anotherLibrarysManagerIsLeftAloneAndTheTableSaysSo(CapturedOutput output) {
    app()
        .withBean("myManager", CacheManager.class, ConcurrentMapCacheManager::new)
        .withBean(
            RedisCacheConfiguration.class,
            () -> RedisCacheConfiguration.defaultCacheConfig().enableTimeToIdle())
        .run(
            context -> {
              assertThat(context).doesNotHaveBean(MoltCacheManager.class);
              assertThat(output)
                  .containsPattern(
                      "myManager +\\* +left alone +it is a .*ConcurrentMapCacheManager");
              assertThat(
                      context.getBean(Molt.class).cache("direct", String.class).get("k", k -> "v"))
                  .isEqualTo("v");
            });
  }

  @Configuration(proxyBeanMethods = false)
  static class OwnMoltManager {
    @Bean
    MoltCacheManager moltManager(Molt molt) {
      return new MoltCacheManager(molt);
    }

    @Bean
    @Primary
    CacheManager localManager() {
      return new ConcurrentMapCacheManager();
    }
  }

  @Test
  void anOwnMoltCacheManagerGetsTheExistingConfigurationAndNoWarning(CapturedOutput output) {
    app()
        .withUserConfiguration(OwnMoltManager.class)
        .withPropertyValues("spring.cache.redis.time-to-live=1h")
        .run(context -> assertThat(Apps.settings(context, "c").ttl()).hasHours(1));
    assertThat(output).doesNotContain("WARN dev.molt");
  }

  @Test
  void aCachingConfigurerWithItsOwnManagerIsPointedOut(CapturedOutput output) {
    CachingConfigurer configurer =
        new CachingConfigurer() {
          @Override
          public CacheManager cacheManager() {
            return new ConcurrentMapCacheManager();
          }
        };
    app()
        .withBean(CachingConfigurer.class, () -> configurer)
        .run(context -> assertThat(output).containsPattern("cachingConfigurer +\\* +left alone"));
  }

  @Test
  void withoutEnableCachingThereIsOnlyTheMoltBean() {
    Apps.bare()
        .run(
            context ->
                assertThat(context).hasSingleBean(Molt.class).doesNotHaveBean(CacheManager.class));
  }

  @Test
  void bootsCachePropertiesAndCustomizersStillWork() {
    List<CacheManager> customized = new ArrayList<>();
    Apps.<CacheManager>withCustomizer(app(), BootType.CACHE_MANAGER_CUSTOMIZER, customized::add)
        .withPropertyValues("spring.cache.cache-names=a, b")
        .run(
            context -> {
              Object properties = context.getBean(BootType.CACHE_PROPERTIES.find().orElseThrow());
              assertThat(BootType.call(properties, "getCacheNames")).isEqualTo(List.of("a", "b"));
              assertThat(customized).containsExactly(context.getBean(MoltCacheManager.class));
              assertThat(customized.get(0).getCacheNames()).containsExactlyInAnyOrder("a", "b");
            });
  }

  @Test
  @SuppressWarnings("unchecked") // The type has another name in each Boot generation.
  void aJCacheCustomizerLeavesTheApplicationOnMolt() {
    var type =
        (Class<Object>)
            Stream.of("autoconfigure.cache", "cache.autoconfigure")
                .map(name -> "org.springframework.boot." + name + ".JCacheManagerCustomizer")
                .filter(name -> ClassUtils.isPresent(name, null))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .findFirst()
                .orElseThrow();
    Apps.withCustomizer(app(), type, unused -> fail("There is no JCache manager to customize"))
        .run(
            context ->
                assertThat(context.getBean(CacheManager.class))
                    .isInstanceOf(MoltCacheManager.class));
  }

  @Test
  void twoContextsShareNothing() {
    var application = app();
    application.run(
        first -> {
          cache(first, "c").put("k", "first");
          application.run(second -> assertThat(cache(second, "c").get("k")).isNull());
          assertThat(cache(first, "c").get("k", String.class)).isEqualTo("first");
        });
  }

  @Test
  void withNoCachingABeanCanStillInjectMoltsManager() {
    record User(MoltCacheManager caches) {}
    Apps.app()
        .withPropertyValues("spring.cache.type=none", "molt.caches.orders.scopes=tenant")
        .withBean(User.class)
        .run(
            context -> {
              assertThat(context.getBean(CacheManager.class)).isInstanceOf(NoOpCacheManager.class);
              MoltCacheManager caches = context.getBean(User.class).caches();
              caches.invalidateTag("product:1");
              var orders = caches.getMoltCache("orders").scoped("tenant", "acme");
              assertThat(orders.get(1, id -> "first")).isEqualTo("first");
              assertThat(orders.get(1, id -> "second")).isEqualTo("second");
            });
  }
}
