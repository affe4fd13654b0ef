package dev.molt.spring.moving;

import static dev.molt.spring.moving.Mode.MOLT;
import static dev.molt.spring.moving.Mode.PLAIN;
import static dev.molt.spring.moving.Reads.assertFenced;
import static dev.molt.spring.moving.Reads.await;
import static dev.molt.spring.moving.Reads.inBackground;
import static dev.molt.spring.moving.Reads.newKey;
import static dev.molt.spring.moving.Reads.versionAfterASlowReaderAndAnEvict;
import static dev.molt.spring.moving.Reads.warm;
import static dev.molt.spring.moving.Reads.within;
import static dev.molt.spring.moving.Setups.readAs;
import static dev.molt.spring.moving.Setups.runAs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;
import static org.springframework.data.redis.cache.RedisCacheWriter.nonLockingRedisCacheWriter;

import dev.molt.spring.MoltCacheManager;
import dev.molt.spring.moving.Setups.BootsManager;
import dev.molt.spring.moving.Setups.JsonWithTtlAndPrefix;
import dev.molt.spring.moving.Setups.OwnManager;
import dev.molt.spring.moving.Setups.TenantKeySerializer;
import dev.molt.spring.moving.Setups.TenantManager;
import dev.molt.spring.moving.Setups.TenantSubclass;
import dev.molt.spring.moving.Setups.TransactionAware;
import dev.molt.spring.moving.Setups.Transactions;
import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.CountingSource;
import dev.molt.testkit.RedisServer;
import dev.molt.testkit.SentinelSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.transaction.support.TransactionTemplate;

/** Molt serves every {@code RedisCacheManager}, and the manager goes on doing what it did. */
class ManagersTest {
  /** How long a test watches for something that must not happen. */
  private static final Duration WATCH = Duration.ofMillis(150);

  @RegisterExtension static final Fleet fleet = new Fleet();

  static List<Class<?>> managers() {
    return List.of(
        BootsManager.class, OwnManager.class, FinalSubclass.class, TransactionAware.class);
  }

  /** Each set-up has a server to itself, so that Molt sees no other client. */
  private static App app(Mode mode, Class<?> setup) {
    return App.in(mode).on(mode + setup.getSimpleName()).with(setup);
  }

  private static Instance instance(Mode mode, Class<?> setup) {
    return fleet.instance(app(mode, setup));
  }

  private static RedisServer server(Mode mode, Class<?> setup) {
    return fleet.server(app(mode, setup).server());
  }

  @Test
  void onPlainASlowReaderRestoresAnEvictedValue() {
    Catalog catalog = instance(PLAIN, OwnManager.class).catalog();

    assertThat(versionAfterASlowReaderAndAnEvict(catalog::user, catalog::evictUser)).isEqualTo(1);
  }

  @ParameterizedTest
  @MethodSource("managers")
  void aSlowReaderCannotRestoreAClearedValue(Class<?> setup) {
    Catalog catalog = instance(MOLT, setup).catalog();
    warm(catalog::role, newKey(), "filled");

    assertFenced(catalog::role, key -> catalog.clearRoles());
  }

  @ParameterizedTest
  @MethodSource("managers")
  void concurrentColdCallersCauseOneLoad(Class<?> setup) {
    assertThat(loadsOfFourColdCallers(instance(MOLT, setup), WATCH)).isEqualTo(1);
  }

  @Test
  void onPlainEachColdCallerLoads() {
    assertThat(loadsOfFourColdCallers(instance(PLAIN, OwnManager.class), Reads.PATIENCE))
        .isEqualTo(4);
  }

  private static int loadsOfFourColdCallers(Instance instance, Duration hold) {
    String key = newKey();
    try (CountingSource source = new CountingSource()) {
      CountingSource.Gate gate = source.holdAllLoads();
      List<CompletableFuture<Object>> callers =
          Stream.generate(
                  () -> inBackground(() -> instance.catalog().user(key, () -> source.load(key))))
              .limit(4)
              .toList();
      gate.awaitHeld();
      within(hold, () -> gate.held() == callers.size());
      gate.release();
      assertThat(callers).map(CompletableFuture::join).containsOnly(source.current(key));
      return source.loads();
    }
  }

  @ParameterizedTest
  @MethodSource("managers")
  void aClearSendsNeitherKeysNorScan(Class<?> setup) {
    assertThat(clearSearches(instance(MOLT, setup), List.of(server(MOLT, setup)))).isFalse();
  }

  @Test
  void onPlainAClearSearchesTheServer() {
    Class<?> setup = OwnManager.class;

    assertThat(clearSearches(instance(PLAIN, setup), List.of(server(PLAIN, setup)))).isTrue();
  }

  private static boolean clearSearches(Instance instance, List<RedisServer> servers) {
    String key = newKey();
    warm(instance.catalog()::role, key, "old");
    long before = searches(servers);
    instance.catalog().clearRoles();
    assertThat(instance.catalog().role(key, () -> "new")).isEqualTo("new");
    return within(WATCH, () -> searches(servers) > before);
  }

  private static long searches(List<RedisServer> servers) {
    return servers.stream()
        .mapToLong(server -> server.commandCount("keys") + server.commandCount("scan"))
        .sum();
  }

  @Test
  void aReadGoesToTheSourceWhenRedisIsDown() {
    App app = App.in(MOLT).on("doomed").with(OwnManager.class).set("spring.data.redis.timeout=5s");
    try (Instance instance = fleet.start(app)) {
      warm(instance.catalog()::user, "ann", "old");
      fleet.server("doomed").kill();

      assertThat(instance.catalog().user("bob", () -> "loaded")).isEqualTo("loaded");
    }
  }

  @Test
  void anEvictInATransactionReachesWhatOthersLoadedBeforeTheCommit() {
    Instance instance = fleet.instance(App.in(MOLT).with(OwnManager.class, Transactions.class));
    Catalog catalog = instance.catalog();
    String key = newKey();

    instance
        .bean(TransactionTemplate.class)
        .executeWithoutResult(
            transaction -> {
              catalog.evictUser(key);
              inBackground(() -> catalog.user(key, () -> "old")).join();
            });

    assertThat(catalog.user(key, () -> "new")).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aTransactionAwareManagerShowsAPutOnlyOnceItIsCommitted(Mode mode) {
    Instance instance = instance(mode, TransactionAware.class);
    Catalog catalog = instance.catalog();
    TransactionTemplate transactions = instance.bean(TransactionTemplate.class);
    String key = newKey();
    warm(catalog::user, key, "old");

    transactions.executeWithoutResult(
        transaction -> {
          catalog.saveUser(key, () -> "rolled back");
          transaction.setRollbackOnly();
        });
    assertThat(catalog.user(key, () -> "old")).isEqualTo("old");

    transactions.executeWithoutResult(
        transaction -> {
          catalog.saveUser(key, () -> "new");
          assertThat(inBackground(() -> catalog.user(key, () -> "old")).join()).isEqualTo("old");
        });
    assertThat(catalog.user(key, () -> "new")).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aManagerKeepsItsClass(Mode mode) {
    assertThat(instance(mode, BootsManager.class).bean(CacheManager.class))
        .isExactlyInstanceOf(RedisCacheManager.class);
    assertThat(instance(mode, OwnManager.class).bean(RedisCacheManager.class))
        .isExactlyInstanceOf(RedisCacheManager.class);
    assertThat(instance(mode, TenantSubclass.class).bean(RedisCacheManager.class))
        .isExactlyInstanceOf(TenantManager.class);
    assertThat(instance(mode, FinalSubclass.class).bean(TtlInName.class).getCache("user"))
        .isInstanceOf(RedisCache.class);
  }

  @Test
  void moltCacheManagerIsInjectableAndReachesTheSameEntries() {
    Instance instance = instance(MOLT, OwnManager.class);
    String key = newKey();
    warm(instance.catalog()::user, key, "old");

    instance.bean(MoltCacheManager.class).getCache("user").evict(key);

    assertThat(instance.catalog().user(key, () -> "new")).isEqualTo("new");
  }

  @ParameterizedTest
  @ValueSource(classes = {BootsManager.class, JsonWithTtlAndPrefix.class, TenantSubclass.class})
  void keysTtlsAndBytesAreThoseOfPlain(Class<?> setup) {
    String id = newKey();
    for (Mode mode : List.of(PLAIN, MOLT)) {
      Instance instance = instance(mode, setup);
      Catalog catalog = instance.catalog();
      warm(catalog::user, id, "loaded");
      warm(catalog::user, id + " absent", null);
      warm(readAs("7", catalog::user), List.of(id, 42), new ArrayList<>(List.of("a", "b")));
      catalog.saveUser(id + "{saved}", () -> 5L);
      instance.cache("user").put(id + ":put", "put");
    }
    RedisServer plain = server(PLAIN, setup);
    RedisServer molt = server(MOLT, setup);
    List<String> keys = plainKeys(plain, id);
    assertThat(keys).hasSize(5);

    within(Reads.PATIENCE, () -> plainKeys(molt, id).equals(keys));
    assertThat(plainKeys(molt, id)).isEqualTo(keys);
    for (String key : keys) {
      byte[] name = key.getBytes(UTF_8);
      assertThat(molt.binary().get(name)).as(key).isEqualTo(plain.binary().get(name));
      long ttl = plain.commands().ttl(key);
      long leeway = ttl < 0 ? 0 : 20;
      assertThat(molt.commands().ttl(key)).as(key).isBetween(ttl - leeway, ttl + leeway);
    }
  }

  private static List<String> plainKeys(RedisServer server, String id) {
    return server.keys().stream()
        .filter(key -> key.contains(id) && !key.startsWith("molt:"))
        .toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aSubclassThatAddsTheTenantKeepsTenantsApart(Mode mode) {
    Catalog catalog = instance(mode, TenantSubclass.class).catalog();
    String key = newKey();

    assertTenantsApart(catalog, key);

    assertThat(server(mode, TenantSubclass.class).keys()).contains("user:8:" + key, "user:" + key);
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aKeySerializerThatAddsTheTenantOnlyWhenThereIsOneKeepsTenantsApart(Mode mode) {
    assertTenantsApart(instance(mode, TenantKeySerializer.class).catalog(), newKey());
  }

  private static void assertTenantsApart(Catalog catalog, String key) {
    warm(readAs("7", catalog::user), key, "seven's");
    warm(readAs("8", catalog::user), key, "eight's");
    warm(catalog::user, key, "nobody's");

    runAs("7", () -> catalog.evictUser(key));

    assertThat(readAs("7", catalog::user).of(key, () -> "new")).isEqualTo("new");
    assertThat(readAs("8", catalog::user).of(key, () -> "new")).isEqualTo("eight's");
    assertThat(catalog.user(key, () -> "new")).isEqualTo("nobody's");
  }

  @ParameterizedTest
  @ValueSource(classes = {TenantSubclass.class, TenantKeySerializer.class})
  void aTenantsSlowReaderCannotRestoreAnEvictedValue(Class<?> setup) {
    Catalog catalog = instance(MOLT, setup).catalog();

    assertFenced(readAs("7", catalog::user), key -> runAs("7", () -> catalog.evictUser(key)));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aSubclassReadsATtlFromTheCachesName(Mode mode) {
    Instance instance = instance(mode, FinalSubclass.class);
    Offers offers = instance.bean(Offers.class);
    RedisServer server = server(mode, FinalSubclass.class);
    String key = newKey();

    warm(offers::find, key, "old");
    await("the plain key", () -> server.commands().exists("offer::" + key) == 1);
    assertThat(server.commands().ttl("offer::" + key)).isBetween(580L, 600L);

    instance.cache("offer").evict(key);
    assertThat(offers.find(key, () -> "new")).isEqualTo("new");
  }

  @Test
  void aCacheWithATtlInItsNameIsFenced() {
    Instance instance = instance(MOLT, FinalSubclass.class);

    assertFenced(instance.bean(Offers.class)::find, instance.cache("offer#10m")::evict);
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void twoManagersEachUseTheirOwnServer(Mode mode) {
    Instance instance = twoManagers(mode);
    RedisServer first = fleet.server(mode + "first");
    RedisServer second = fleet.server(mode + "second");
    String key = newKey();

    warm(instance.catalog()::user, key, "on the first");
    warm(instance.bean(Archive.class)::user, key, "on the second");

    assertThat(first.commands().get("user::" + key)).endsWith("on the first");
    assertThat(second.commands().get("user::" + key)).endsWith("on the second");
    assertThat(instance.catalog().user(key, () -> "loaded")).isEqualTo("on the first");
  }

  @Test
  void aSecondManagerIsFencedOnItsOwnServer() {
    Archive archive = twoManagers(MOLT).bean(Archive.class);

    assertFenced(archive::user, archive::evict);
    assertThat(fleet.server(MOLT + "second").keys()).anyMatch(key -> key.startsWith("molt:"));
  }

  private static Instance twoManagers(Mode mode) {
    return fleet.instance(
        App.in(mode)
            .on(mode + "first")
            .with(TwoManagers.class, Archive.class)
            .set("archive.port=" + fleet.server(mode + "second").port()));
  }

  @Test
  void aManagerOnJedisIsServed() {
    assertServedOn(
        List.of(fleet.server("jedis")),
        App.in(MOLT).on("jedis").set("spring.data.redis.client-type=jedis"));
  }

  @Test
  void aManagerOnSentinelIsServed() {
    try (SentinelSet set = SentinelSet.start()) {
      assertServedOn(
          List.of(set.primary()),
          App.in(MOLT)
              .on(null)
              .set(
                  "spring.data.redis.sentinel.master=" + set.masterName(),
                  "spring.data.redis.sentinel.nodes=" + addresses(set.sentinels())));
    }
  }

  @Test
  void aManagerOnClusterIsServed() {
    try (ClusterSet cluster = ClusterSet.start(0)) {
      assertServedOn(
          cluster.primaries(),
          App.in(MOLT)
              .on(null)
              .set("spring.data.redis.cluster.nodes=" + addresses(cluster.nodes())));
    }
  }

  private static String addresses(List<RedisServer> servers) {
    return servers.stream().map(RedisServer::address).collect(joining(","));
  }

  private static void assertServedOn(List<RedisServer> primaries, App app) {
    try (Instance instance = fleet.start(app.with(OwnManager.class))) {
      Catalog catalog = instance.catalog();
      // Keys for each of three shards, and braces that Redis does and does not take as a hash tag.
      for (String key : List.of("1", "2", "3", "4", "5", "6", "{a}b", "{}c", "d}{")) {
        warm(catalog::user, key, "old");
        await("the plain key of " + key, () -> instance.template().delete("user::" + key));
        assertThat(catalog.user(key, () -> "new")).as(key).isEqualTo("new");
      }
      assertFenced(catalog::user, catalog::evictUser);
      assertThat(clearSearches(instance, primaries)).isFalse();
    }
  }

  static final class TtlInName extends RedisCacheManager {
    TtlInName(RedisConnectionFactory factory) {
      super(nonLockingRedisCacheWriter(factory), defaultCacheConfig());
    }

    @Override
    protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
      int mark = name.indexOf('#');
      if (mark < 0) {
        return super.createRedisCache(name, configuration);
      }
      Duration ttl = DurationStyle.detectAndParse(name.substring(mark + 1));
      return super.createRedisCache(name.substring(0, mark), configuration.entryTtl(ttl));
    }
  }

  static class Offers {
    @Cacheable(cacheNames = "offer#10m", key = "#key")
    public Object find(Object key, Supplier<?> source) {
      return source.get();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class FinalSubclass {
    @Bean
    TtlInName cacheManager(RedisConnectionFactory factory) {
      return new TtlInName(factory);
    }

    @Bean
    Offers offers() {
      return new Offers();
    }
  }

  static class Archive {
    @Cacheable(cacheNames = "user", key = "#key", cacheManager = "archiveManager")
    public Object user(Object key, Supplier<?> source) {
      return source.get();
    }

    @CacheEvict(cacheNames = "user", key = "#key", cacheManager = "archiveManager")
    public void evict(Object key) {}
  }

  @Configuration(proxyBeanMethods = false)
  static class TwoManagers {
    @Bean
    @Primary
    LettuceConnectionFactory mainFactory(@Value("${spring.data.redis.port}") int port) {
      return new LettuceConnectionFactory("127.0.0.1", port);
    }

    @Bean
    LettuceConnectionFactory archiveFactory(@Value("${archive.port}") int port) {
      return new LettuceConnectionFactory("127.0.0.1", port);
    }

    @Bean
    @Primary
    RedisCacheManager cacheManager(RedisConnectionFactory factory) {
      return RedisCacheManager.create(factory);
    }

    @Bean
    RedisCacheManager archiveManager(@Qualifier("archiveFactory") RedisConnectionFactory factory) {
      return RedisCacheManager.create(factory);
    }
  }
}
