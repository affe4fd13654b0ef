package dev.molt.spring.internal.boot;

import static dev.molt.spring.internal.boot.Apps.cache;
import static dev.molt.spring.internal.boot.Apps.settings;
import static dev.molt.spring.internal.boot.BadSettingsTest.problem;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;

import dev.molt.spi.CacheEvent;
import dev.molt.spring.MoltCustomizer;
import dev.molt.spring.RedisSerializerCodec;
import dev.molt.spring.internal.compat.BootType;
import dev.molt.testkit.RedisServer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager.RedisCacheManagerBuilder;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.StringRedisSerializer;

/** What the compact layout takes from the configuration of Boot's manager. */
class ExistingConfigurationTest {
  private static RedisServer redis;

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
  }

  @Test
  void springCachePropertiesApply() {
    compact()
        .withPropertyValues(
            "spring.cache.redis.time-to-live=7200000", "spring.cache.redis.cache-null-values=false")
        .run(
            context -> {
              cache(context, "c").put("k", "v");
              assertThat(secondsLeft("k")).isBetween(7100L, 7200L);
              assertThat(settings(context, "c").cacheAbsent()).isFalse();
            });
  }

  @Test
  void perCacheTtlsApplyAndTheMoreSpecificSettingWins() {
    customized(
            builder ->
                builder
                    .withCacheConfiguration("own", defaultCacheConfig().entryTtl(ofMinutes(2)))
                    .withCacheConfiguration("tuned", defaultCacheConfig().entryTtl(ofMinutes(2)))
                    .withCacheConfiguration("eternal", defaultCacheConfig()))
        .withBean(RedisCacheConfiguration.class, () -> defaultCacheConfig().entryTtl(ofHours(1)))
        .withPropertyValues("molt.defaults.ttl=5m", "molt.caches.tuned.ttl=3m")
        .run(
            context -> {
              assertThat(context.getBean(CacheManager.class).getCacheNames())
                  .containsExactlyInAnyOrder("own", "tuned", "eternal");
              assertThat(settings(context, "own").ttl()).isEqualTo(ofMinutes(2));
              assertThat(settings(context, "tuned").ttl()).isEqualTo(ofMinutes(3));
              assertThat(settings(context, "eternal").ttl()).isEqualTo(ofMinutes(5));
              assertThat(settings(context, "other").ttl()).isEqualTo(ofMinutes(5));
            });
  }

  @Test
  void aTtlFunctionAppliesAlsoBeyondMoltsDefault() {
    configured(defaultCacheConfig().entryTtl((key, value) -> ofHours((Integer) value)))
        .run(
            context -> {
              cache(context, "c").put("two", 2);
              cache(context, "c").put("forever", 0);
              assertThat(secondsLeft("two")).isBetween(7100L, 7200L);
              assertThat(secondsLeft("forever")).isBetween(500L, 600L);
            });
  }

  @Test
  void missingCachesStayMissingIfThatWasAskedFor() {
    customized(RedisCacheManagerBuilder::disableCreateOnMissingCache)
        .withPropertyValues("spring.cache.cache-names=known")
        .run(
            context -> {
              assertThat(cache(context, "known")).isNotNull();
              assertThat(cache(context, "unknown")).isNull();
            });
  }

  @Test
  void keyPrefixesKeepDeploymentsApart() {
    var application = compact();
    application
        .withPropertyValues("spring.cache.redis.key-prefix=prod:")
        .run(
            prod -> {
              cache(prod, "c").put("k", "real");
              application
                  .withPropertyValues("spring.cache.redis.key-prefix=staging:")
                  .run(
                      staging -> {
                        assertThat(cache(staging, "c").get("k")).isNull();
                        cache(staging, "c").clear();
                      });
              assertThat(cache(prod, "c").get("k", String.class)).isEqualTo("real");
              assertThat(entry("k")).startsWith("cache:prod:");
            });
  }

  @Test
  void aPrefixComputedPerCallKeepsTenantsApart() {
    AtomicReference<String> tenant = new AtomicReference<>("acme");
    configured(defaultCacheConfig().computePrefixWith(name -> tenant.get() + ":" + name + ":"))
        .run(
            context -> {
              Cache cache = cache(context, "c");
              cache.put("k", "of acme");
              tenant.set("globex");
              assertThat(cache.get("k")).isNull();
              cache.evict("k");
              tenant.set("acme");
              assertThat(cache.get("k", String.class)).isEqualTo("of acme");
            });
  }

  @Test
  void withKeyPrefixesOffAClearTouchesNothingElse() {
    redis.commands().set("session", "alive");
    compact()
        .withPropertyValues("spring.cache.redis.use-key-prefix=false")
        .run(
            context -> {
              cache(context, "a").put("k", "a");
              cache(context, "b").put("k", "b");
              cache(context, "a").clear();
              assertThat(cache(context, "a").get("k")).isNull();
              assertThat(cache(context, "b").get("k", String.class)).isEqualTo("b");
              assertThat(redis.commands().get("session")).isEqualTo("alive");
            });
  }

  record Sku(String code, String label) {}

  @Test
  void keyConvertersApplyAndOtherKeysStayExact() {
    RedisCacheConfiguration configuration = defaultCacheConfig();
    configuration.configureKeyConverters(
        registry -> registry.addConverter(Sku.class, String.class, Sku::code));
    configured(configuration)
        .run(
            context -> {
              Cache cache = cache(context, "c");
              cache.put(new Sku("A1", "old label"), "v");
              assertThat(cache.get(new Sku("A1", "new label"), String.class)).isEqualTo("v");
              cache.put(List.of("a,b"), "one element");
              assertThat(cache.get(List.of("a", "b"))).isNull();
            });
  }

  @Test
  void whileMigratingAKeyThatRedisCacheCouldNotSpellStillWorks() {
    compact()
        .withPropertyValues("molt.migrating=true")
        .withBean(
            MoltCustomizer.class,
            () -> (name, cache) -> cache.keyOf(key -> ((SettingsTest.Opaque) key).id))
        .run(
            context -> {
              cache(context, "c").put(new SettingsTest.Opaque(7), "v");
              cache(context, "c").evict(new SettingsTest.Opaque(7));
              assertThat(cache(context, "c").get(new SettingsTest.Opaque(7))).isNull();
              assertThat(Apps.moltCache(context, "c").stats().count(CacheEvent.EVICT)).isEqualTo(1);
            });
  }

  @Test
  void anOwnValueSerializerIsKeptAndTheJdksIsReplaced() {
    RedisCacheConfiguration utf16 =
        defaultCacheConfig().serializeValuesWith(SerializationPair.fromSerializer(utf16()));
    customized(
            builder ->
                builder.withCacheConfiguration("own", utf16).withCacheConfiguration("moved", utf16))
        .withPropertyValues("molt.caches.moved.codec=molt")
        .run(
            context -> {
              assertStoresUtf16(cache(context, "own"));
              cache(context, "jdk").put("sku", new Sku("not", "Serializable"));
              assertThat(settings(context, "moved").codec())
                  .isEqualTo(settings(context, "jdk").codec())
                  .isNotEqualTo(settings(context, "own").codec());
            });
  }

  @Test
  void aRedisSerializerCanBeACodec() {
    compact()
        .withBean(
            MoltCustomizer.class,
            () -> (name, cache) -> cache.codec(new RedisSerializerCodec("utf16", utf16())))
        .run(context -> assertStoresUtf16(cache(context, "c")));
  }

  @Test
  void aCacheWritersOwnConnectionFactoryIsUsed() {
    RedisStandaloneConfiguration database3 =
        new RedisStandaloneConfiguration("127.0.0.1", redis.port());
    database3.setDatabase(3);
    customized(
            b ->
                b.cacheWriter(
                    RedisCacheWriter.lockingRedisCacheWriter(
                        new LettuceConnectionFactory(database3))))
        .run(
            context -> {
              cache(context, "c").put("k", "v");
              assertThat(redis.info("keyspace")).containsOnlyKeys("db3");
            });
  }

  @Test
  void keysStayThoseOfFormat1() {
    compact()
        .withPropertyValues("spring.application.name=shop", "spring.cache.redis.key-prefix=prod:")
        .run(context -> cache(context, "c").put(List.of("a,b", 7), "v"));
    configured(defaultCacheConfig().computePrefixWith(name -> "acme/" + name + "/"))
        .withPropertyValues("spring.application.name=shop")
        .run(context -> cache(context, "c").put(7, "v"));

    assertThat(
            redis.keys().stream()
                .filter(key -> key.contains("}:e:"))
                .map(key -> key.replaceFirst("\\{...}", "{}")))
        .containsExactlyInAnyOrder(
            "cache:prod:shop:{}:e:c::[a\\,b,7]", "cache:shop:{}:e:c::[acme/c/,7]");
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class Billing {}

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class Shipping {}

  @Test
  void twoApplicationsWithNoNameStayApartAndMayCacheTheirOwnClasses() {
    var unnamed =
        compact()
            .withPropertyValues(
                "spring.application.name=", "spring.boot.enableautoconfiguration=false");
    unnamed
        .withUserConfiguration(Billing.class)
        .run(billing -> cache(billing, "c").put("k", new Sku("a", "b")));

    unnamed
        .withUserConfiguration(Shipping.class)
        .run(shipping -> assertThat(cache(shipping, "c").get("k")).isNull());
    unnamed
        .withUserConfiguration(Billing.class)
        .run(
            billing -> assertThat(cache(billing, "c").get("k").get()).isEqualTo(new Sku("a", "b")));
    unnamed.run(context -> assertThat(problem(context)).contains("molt.service"));
  }

  private static RedisSerializer<String> utf16() {
    return new StringRedisSerializer(StandardCharsets.UTF_16BE);
  }

  private static void assertStoresUtf16(Cache cache) {
    cache.put("text", "hi");
    assertThat(redis.binary().get(entry("text").getBytes(StandardCharsets.UTF_8)))
        .containsSequence(utf16().serialize("hi"));
    assertThat(cache.get("text", String.class)).isEqualTo("hi");
  }

  private static ApplicationContextRunner compact() {
    return Apps.on(redis).withPropertyValues("molt.defaults.layout=compact");
  }

  private static ApplicationContextRunner configured(RedisCacheConfiguration configuration) {
    return compact().withBean(RedisCacheConfiguration.class, () -> configuration);
  }

  private static ApplicationContextRunner customized(
      Consumer<RedisCacheManagerBuilder> customizer) {
    return Apps.withCustomizer(compact(), BootType.REDIS_BUILDER_CUSTOMIZER, customizer);
  }

  private static String entry(String key) {
    return redis.keys().stream()
        .filter(k -> k.contains("}:e:") && k.endsWith(":" + key))
        .findFirst()
        .orElseThrow();
  }

  private static long secondsLeft(String key) {
    return redis.commands().ttl(entry(key));
  }
}
