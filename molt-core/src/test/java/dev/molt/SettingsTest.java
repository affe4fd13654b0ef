package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.CacheSettings;
import dev.molt.spi.OnOutage;
import dev.molt.spi.RedisEndpoint;
import dev.molt.spi.SettingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private static void assertRejected(
      Molt molt, String setting, Consumer<CacheBuilder<Object, Object>> settings) {
    assertThatThrownBy(() -> molt.check("items", settings))
        .isInstanceOfSatisfying(
            SettingException.class, e -> assertThat(e.setting()).isEqualTo(setting));
  }

  @Test
  void aBadSettingIsRejectedByName() {
    try (Molt molt = Molt.builder("catalog").build()) {
      assertRejected(molt, "ttl", c -> c.ttl(Duration.ZERO));
      assertRejected(molt, "ttl", c -> c.ttl(Duration.ofSeconds(-1)));
      assertRejected(molt, "ttl", c -> c.ttl(Duration.ofSeconds(Long.MAX_VALUE)));
      assertRejected(molt, "jitter", c -> c.jitter(10));
      assertRejected(molt, "audit", c -> c.audit(Double.NaN));
      assertRejected(molt, "source-lag", c -> c.sourceLag(HOUR.negated()));
      assertRejected(molt, "max-loads", c -> c.maxLoads(0));
      assertRejected(molt, "near.max-size", c -> c.nearMaxSize(0));
      assertRejected(molt, "refresh-after", c -> c.refreshAfter(HOUR));
      assertRejected(molt, "on-outage", c -> c.onOutage(OnOutage.COPY));
      assertRejected(molt, "on-outage", c -> c.onOutage(OnOutage.FALLBACK));
      assertRejected(molt, "variants", c -> c.scopes("a").variants("A"));
      assertRejected(molt, "hash-keys", c -> c.hashKeys(true));
      assertRejected(molt, "encrypt", c -> c.encrypt(true));
      assertRejected(molt, "hot-set.size", c -> c.hotSetSize(10));
      assertRejected(molt, "hot-set.file", c -> c.hotSetFile(Path.of("hot")));
      assertRejected(molt, "stale-if-error", c -> c.strict(true).staleIfError(HOUR));
      assertThatThrownBy(() -> molt.cache("line\nbreak", String.class))
          .isInstanceOf(SettingException.class);
      assertThat(molt.caches()).isEmpty();
    }
  }

  @Test
  void strictDropsEveryStalePathOfTheDefaults() {
    try (Molt molt =
        Molt.builder("catalog")
            .defaults(
                c ->
                    c.staleIfError(HOUR)
                        .outageCopy(HOUR)
                        .onOutage(OnOutage.COPY)
                        .refreshAfter(Duration.ofMinutes(1)))
            .build()) {
      assertThat(molt.check("lax", c -> {}).outageCopy()).isNotNull();
      CacheSettings strict = molt.check("permissions", c -> c.strict(true));
      assertThat(new Object[] {strict.staleIfError(), strict.outageCopy(), strict.refreshAfter()})
          .containsOnlyNulls();
      assertThat(strict.near()).isNotNull();
      assertThat(strict.onOutage()).isEqualTo(OnOutage.LOAD);
    }
  }

  @Test
  void overridesBeatACachesOwnSettingsWhichBeatTheDefaults() {
    try (Molt molt =
        Molt.builder("catalog")
            .defaults(c -> c.version(2).ttl(HOUR))
            .overrides(c -> c.version(4))
            .build()) {
      List<String> opened = new ArrayList<>();
      MoltCache<Object, String> cache =
          molt.cache("a", String.class, c -> c.version(3).ttl(Duration.ofSeconds(5)));
      molt.onCacheOpened(one -> opened.add(one.name()));
      assertThat(molt.cache("b", String.class).settings().ttl()).isEqualTo(HOUR);
      assertThat(cache.settings().version()).isEqualTo(4);
      assertThat(cache.settings().absentTtl()).isEqualTo(Duration.ofSeconds(5));
      assertThat(molt.cache("a", String.class)).isSameAs(cache);
      assertThat(opened).containsExactly("a", "b");
      assertThatThrownBy(() -> molt.cache("a", Long.class)).hasMessageContaining("another name");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://cache                          | redis://cache:6379                     |      |
          ' REDIS://cache:7000/ '                | redis://cache:7000                     |      |
          rediss://:p%40ss+1@my_cache/2          | rediss://my_cache:6379/2               |      | p@ss+1
          redis://app:a@b:c/d#e@[::1]:1          | redis://[::1]:1                        | app  | a@b:c/d#e
          valkey://secret@cache                  | redis://cache:6379                     |      | secret
          redis-cluster://a:1, b,                | redis-cluster://a:1,b:6379             |      |
          rediss-sentinel://u:p@a,b:2/1#main     | rediss-sentinel://a:26379,b:2/1#main   | u    | p
          """)
  void urlsAreReadAsPeopleTypeThem(String url, String shown, String user, String password) {
    RedisEndpoint endpoint = RedisEndpoint.parse(url);
    assertThat(endpoint).hasToString(shown);
    assertThat(endpoint.login()).isEqualTo(new RedisEndpoint.Login(user, password));
  }

  @ParameterizedTest
  @ValueSource(strings = {"::1", "[::1]", " [::1] "})
  void anIpv6HostIsTakenWithOrWithoutBrackets(String host) {
    assertThat(RedisEndpoint.standalone(host, 6379))
        .isEqualTo(RedisEndpoint.parse("redis://[::1]"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "hunter2",
        "localhost:6379",
        "http://:hunter2@cache",
        "redis://:hunter2@",
        "redis://user:hunter2",
        "redis://:hunter2@cache:99999",
        "redis://:hunter2@a,b",
        "redis://:hunter2%zz@cache",
        "redis://:hunter2@cache/x",
        "redis://cache?password=hunter2",
        "redis-sentinel://:hunter2@a",
        "redis-cluster://:hunter2@a/1",
        "redis://user:1#hunter2"
      })
  void aMalformedUrlIsRejectedWithoutBeingQuoted(String url) {
    assertThatThrownBy(() -> Molt.builder("catalog").redis(url))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining("redis.url")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        " REDIS-Replicated://app:pw@one, two:6380/2 | redis-replicated://one:6379,two:6380/2",
        "redis-socket://app:pw@/run/redis.sock?database=3 | redis-socket:///run/redis.sock?database=3",
        "unix://app:pw@/run/redis.sock | redis-socket:///run/redis.sock"
      })
  void aListOfServersAndASocketHaveUrls(String url, String withoutLogin) {
    RedisEndpoint endpoint = RedisEndpoint.parse(url);

    assertThat(endpoint).hasToString(withoutLogin);
    assertThat(endpoint.login()).isEqualTo(new RedisEndpoint.Login("app", "pw"));
  }
}
