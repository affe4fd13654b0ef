package dev.molt.spring.internal.boot;

import static dev.molt.spring.internal.boot.Apps.app;
import static dev.molt.spring.internal.boot.Apps.settings;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.molt.CacheBuilder;
import dev.molt.Molt;
import dev.molt.MoltBuilder;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.OnOutage;
import dev.molt.spring.MoltCustomizer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private static final String AES_KEY = Base64.getEncoder().encodeToString(new byte[32]);

  @Test
  void everySettingReachesTheCache() {
    app()
        .withPropertyValues(
            "molt.key-secret=0123456789abcdef0123456789abcdef",
            "molt.encryption-keys[0]=" + AES_KEY,
            "molt.defaults.ttl=7m",
            "molt.defaults.jitter=0.25",
            "molt.defaults.absent-ttl=11s",
            "molt.defaults.cache-absent=false",
            "molt.defaults.refresh-after=3m",
            "molt.defaults.early-refresh=false",
            "molt.defaults.stale-if-error=2m",
            "molt.defaults.near.max-size=123",
            "molt.defaults.near.max-bytes=1MB",
            "molt.defaults.outage-copy=4m",
            "molt.defaults.on-outage=copy",
            "molt.defaults.source-lag=2s",
            "molt.defaults.version=3",
            "molt.defaults.version-rollout=0.5",
            "molt.defaults.max-wait=6s",
            "molt.defaults.max-loads=40",
            "molt.defaults.max-loads-degraded=5",
            "molt.defaults.max-value-size=64KB",
            "molt.defaults.codec=json",
            "molt.defaults.compress-above=2KB",
            "molt.defaults.service=shared",
            "molt.defaults.scopes=tenant, region",
            "molt.defaults.variants[0]=locale",
            "molt.defaults.hash-keys=true",
            "molt.defaults.encrypt=true",
            "molt.defaults.audit=0.01")
        .run(
            context ->
                assertThat(context.getBean(Molt.class).cache("c", String.class).settings())
                    .returns("shared", CacheSettings::service)
                    .returns(ofMinutes(7), CacheSettings::ttl)
                    .returns(0.25, CacheSettings::jitter)
                    .returns(ofSeconds(11), CacheSettings::absentTtl)
                    .returns(false, CacheSettings::cacheAbsent)
                    .returns(ofMinutes(3), CacheSettings::refreshAfter)
                    .returns(false, CacheSettings::earlyRefresh)
                    .returns(ofMinutes(2), CacheSettings::staleIfError)
                    .returns(new CacheSettings.Near(123, 1 << 20), CacheSettings::near)
                    .returns(ofMinutes(4), CacheSettings::outageCopy)
                    .returns(OnOutage.COPY, CacheSettings::onOutage)
                    .returns(ofSeconds(2), CacheSettings::sourceLag)
                    .returns(3, CacheSettings::version)
                    .returns(0.5, CacheSettings::versionRollout)
                    .returns(ofSeconds(6), CacheSettings::maxWait)
                    .returns(40, CacheSettings::maxLoads)
                    .returns(5, CacheSettings::maxLoadsDegraded)
                    .returns(65_536, CacheSettings::maxValueSize)
                    .returns("json", CacheSettings::codec)
                    .returns(2048, CacheSettings::compressAbove)
                    .returns(List.of("tenant", "region"), CacheSettings::scopes)
                    .returns(List.of("locale"), CacheSettings::variants)
                    .returns(true, CacheSettings::hashKeys)
                    .returns(true, CacheSettings::encrypt)
                    .returns(0.01, CacheSettings::audit));
  }

  @Test
  void cacheNamesWorkAsPeopleTypeThem() {
    Apps.withVariables(
            app(),
            Map.of(
                "MOLT_CACHES_USER_PROFILES_ABSENT_TTL", "5s",
                "MOLT_CACHES_USERPROFILES_TTL", "6m",
                "MOLT_CACHES_ORDERS_NEAR_MAXSIZE", "9",
                "MOLT_SERVICE_HOST", "set by Kubernetes"))
        .withPropertyValues(
            "molt.caches.productDetails.ttl=1m",
            "molt.caches.com.acme.prices.ttl=2m",
            "molt.caches.stock-levels.TTL=3m",
            "molt.caches[{a}*].ttl=4m",
            "molt.caches.商品.ttl=5m",
            "molt.caches.userProfiles.ttl=59m",
            "molt.caches.permissions.strict=true")
        .run(
            context -> {
              assertThat(settings(context, "productDetails").ttl()).isEqualTo(ofMinutes(1));
              assertThat(settings(context, "com.acme.prices").ttl()).isEqualTo(ofMinutes(2));
              assertThat(settings(context, "stockLevels").ttl()).isEqualTo(ofMinutes(3));
              assertThat(settings(context, "{a}*").ttl()).isEqualTo(ofMinutes(4));
              assertThat(settings(context, "商品").ttl()).isEqualTo(ofMinutes(5));
              assertThat(settings(context, "userProfiles").ttl()).isEqualTo(ofMinutes(6));
              assertThat(settings(context, "userProfiles").absentTtl()).isEqualTo(ofSeconds(5));
              assertThat(settings(context, "orders").near().maxSize()).isEqualTo(9);
              assertThat(settings(context, "permissions").strict()).isTrue();
              assertThat(settings(context, "a").ttl()).isEqualTo(ofMinutes(10));
              assertThat(settings(context, "注文").ttl()).isEqualTo(ofMinutes(10));
            });
  }

  @Test
  void valuesWorkAsPeopleTypeThem() {
    app()
        .withPropertyValues(
            "minutes=20",
            "molt.defaults.ttl=${minutes} M",
            "molt.defaults.maxValueSize=1 mb",
            "molt.defaults.on_outage=Fail",
            "molt.defaults.cache-absent=No",
            "molt.defaults.source-lag=0",
            "molt.defaults.max-wait=PT2S",
            "molt.defaults.refresh-after=1m",
            "molt.defaults.stale-if-error=",
            "molt.caches.live.refresh-after=off",
            "molt.redis.url=",
            "molt.redis.enabled=No",
            "molt.caches=")
        .run(
            context -> {
              assertThat(settings(context, "any"))
                  .returns(ofMinutes(20), CacheSettings::ttl)
                  .returns(1 << 20, CacheSettings::maxValueSize)
                  .returns(OnOutage.FAIL, CacheSettings::onOutage)
                  .returns(false, CacheSettings::cacheAbsent)
                  .returns(ofSeconds(2), CacheSettings::maxWait)
                  .returns(ofMinutes(1), CacheSettings::refreshAfter)
                  .returns(null, CacheSettings::staleIfError);
              assertThat(settings(context, "live").refreshAfter()).isNull();
            });
  }

  @Test
  void anOverriddenPropertyIsNotEvenRead() {
    Apps.withVariables(app(), Map.of("MOLT_DEFAULTS_TTL", "1m"))
        .withPropertyValues("molt.defaults.ttl=${ONLY_IN_PRODUCTION}")
        .run(context -> assertThat(settings(context, "any").ttl()).isEqualTo(ofMinutes(1)));
  }

  @Test
  void aCachesOwnPropertyWinsOverCodeAndCodeOverTheDefaults() {
    app()
        .withPropertyValues(
            "molt.defaults.ttl=1m", "molt.caches.tuned.ttl=3m", "molt.caches.direct.ttl=4m")
        .withBean(
            MoltCustomizer.class,
            () ->
                (name, cache) -> {
                  if (!name.equals("plain")) {
                    cache.ttl(ofMinutes(2));
                  }
                })
        .run(
            context -> {
              assertThat(settings(context, "plain").ttl()).isEqualTo(ofMinutes(1));
              assertThat(settings(context, "coded").ttl()).isEqualTo(ofMinutes(2));
              assertThat(settings(context, "tuned").ttl()).isEqualTo(ofMinutes(3));
              Molt molt = context.getBean(Molt.class);
              assertThat(
                      molt.cache("direct", String.class, c -> c.ttl(ofMinutes(9))).settings().ttl())
                  .isEqualTo(ofMinutes(4));
            });
  }

  static final class Opaque {
    final int id;

    Opaque(int id) {
      this.id = id;
    }
  }

  @Test
  void aCustomizerGivesLoadersAndKeyConverters() {
    MoltCustomizer customizer =
        new MoltCustomizer() {
          @Override
          public void customize(String name, CacheBuilder<Object, Object> cache) {
            cache.loader(key -> "loaded");
          }

          @Override
          public void customize(MoltBuilder molt) {
            molt.keyConverter(Opaque.class, key -> key.id);
          }
        };
    app()
        .withBean(MoltCustomizer.class, () -> customizer)
        .run(
            context -> {
              assertThat(Apps.moltCache(context, "c").get(new Opaque(7))).isEqualTo("loaded");
              assertThat(Apps.cache(context, "c").get(new Opaque(7), String.class))
                  .isEqualTo("loaded");
            });
  }

  @Test
  void theIdeMetadataDescribesEveryProperty() throws Exception {
    List<Map<String, Object>> properties =
        JsonPath.parse(
                Path.of("target/classes/META-INF/spring-configuration-metadata.json").toFile())
            .read("$.properties");

    assertThat(properties)
        .allSatisfy(property -> assertThat(property).containsKey("description"))
        .extracting(property -> property.get("name"))
        .contains("molt.enabled", "molt.redis.url", "molt.caches", "molt.defaults.near.max-size");
  }
}
