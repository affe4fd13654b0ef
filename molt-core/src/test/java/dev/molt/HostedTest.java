package dev.molt;

import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.Namespace;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.OnOutage;
import dev.molt.testkit.HostedRedis;
import dev.molt.testkit.RedisServer;
import dev.molt.testkit.Service;
import dev.molt.testkit.Trait;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Behind an imitation of a hosted service, Molt caches with no stale value, or says why it does not
 * cache.
 */
@Execution(ExecutionMode.CONCURRENT)
class HostedTest {
  /** Enough to lie in most stripes, and so on both shards. */
  private static final List<String> KEYS =
      Stream.concat(IntStream.range(0, 30).mapToObj(i -> "k" + i), Stream.of("a{b}c")).toList();

  /** One instance, with a cache in each layout. */
  private record Instance(Fleet fleet, Molt molt, List<MoltCache<Object, String>> caches) {
    static Instance of(Fleet fleet) {
      Molt molt = fleet.instance();
      return new Instance(
          fleet,
          molt,
          List.of(
              Fleet.open(molt, "compact", c -> c.tags(key -> Set.of("t"))),
              Fleet.open(
                  molt, "plain", c -> c.plain(new TextCache("plain::")).tags(key -> Set.of("t")))));
    }

    /** Checks every value, and returns how many were loaded. */
    long readAll() {
      long before = fleet.source.loads();
      for (var cache : caches) {
        KEYS.forEach(
            key ->
                assertThat(fleet.read(cache, key))
                    .as("%s in %s", key, cache.name())
                    .isEqualTo(fleet.source.current(key)));
      }
      return fleet.source.loads() - before;
    }

    void awaitHits() {
      until(() -> readAll() == 0);
    }

    void evictAll() {
      caches.forEach(cache -> cache.evictAll(KEYS));
    }
  }

  private static void update(Fleet fleet) {
    KEYS.forEach(fleet.source::update);
  }

  @ParameterizedTest
  @MethodSource("dev.molt.Hosted#fit")
  void everyInvalidationReachesAnotherInstanceAndAStartEmptiesNothing(Hosted profile) {
    try (HostedRedis redis = profile.start();
        Fleet fleet = new Fleet(redis.url())) {
      Instance one = Instance.of(fleet);
      assertThat(one.readAll()).isEqualTo(2L * KEYS.size());

      Instance two = Instance.of(fleet);
      assertThat(two.readAll()).as("loads of an instance that has just started").isZero();
      assertThat(one.readAll()).as("loads of the first since then").isZero();

      List<Runnable> invalidations =
          List.of(
              two::evictAll,
              () -> two.caches.forEach(MoltCache::clear),
              () -> two.molt.invalidateTag("t"));
      for (Runnable invalidation : invalidations) {
        update(fleet);
        invalidation.run();
        assertThat(one.readAll()).isEqualTo(2L * KEYS.size());
        two.awaitHits();
      }
      update(fleet);
      two.caches.forEach(cache -> KEYS.forEach(key -> cache.put(key, fleet.source.current(key))));
      assertThat(one.readAll()).as("loads after puts").isZero();

      assertThat(redis.ownerOf("plain::k0").commands().get("plain::k0"))
          .isEqualTo(fleet.source.current("k0"));
      assertThat(redis.servers())
          .allSatisfy(server -> assertThat(server.keys()).anyMatch(key -> key.contains("}:e:")));
      assertThat(List.of(one.molt.stats(), two.molt.stats()))
          .allSatisfy(
              stats -> {
                assertThat(stats.healthy()).isTrue();
                assertThat(stats.journalDepth()).isZero();
                assertThat(stats.nodes().get(0).problem()).isEmpty();
              });
    }
  }

  /**
   * A proxy that shows Redis's own id, and keeps connections open, hides a restart until the next
   * probe.
   */
  static Stream<Hosted> withoutId() {
    return Hosted.fit()
        .filter(
            one ->
                !Collections.disjoint(
                    one.traits(),
                    Set.of(
                        Trait.SHARDED,
                        Trait.CHECKS_SLOTS,
                        Trait.NO_REPLICATION_ID,
                        Trait.ID_PER_CONNECTION,
                        Trait.NO_INFO,
                        Trait.ONLY_KEY_COMMANDS,
                        Trait.HANGS_UP)));
  }

  private static void undoAnEvict(HostedRedis redis, Instance instance, Runnable meanwhile) {
    instance.awaitHits();
    RedisServer last = redis.servers().get(redis.servers().size() - 1);
    last.call("SAVE");
    update(instance.fleet);
    instance.evictAll();
    meanwhile.run();
    last.restart();
    assertThat(last.keys()).as("the keys that came back").anyMatch(key -> key.contains("}:e:"));
  }

  @ParameterizedTest
  @MethodSource("withoutId")
  void aRestartFromAnOldFileBringsNothingBack(Hosted profile) {
    try (HostedRedis redis = profile.start();
        Fleet fleet = new Fleet(redis.url())) {
      Instance running = Instance.of(fleet);
      if (profile.traits().contains(Trait.KEEPS_SCRIPTS)) {
        // Only the note shows the restart there. A pause makes the next call wait for a look at it.
        undoAnEvict(redis, running, () -> lookThenPause(running));
        running.awaitHits();
        return;
      }
      undoAnEvict(redis, running, () -> {});
      running.awaitHits();

      undoAnEvict(redis, running, running.molt::close);
      Instance.of(fleet).awaitHits();
    }
  }

  @Test
  void aRestartDoesNotUndoAnotherClientsDeleteOnAShardWithNoStripe() {
    try (HostedRedis redis = HostedRedis.start(Service.TWEMPROXY.traits(), "plain::");
        Fleet fleet = new Fleet(redis.url())) {
      Instance one = Instance.of(fleet);
      Instance two = Instance.of(fleet);
      until(() -> one.readAll() + two.readAll() == 0);

      RedisServer shard = redis.ownerOf("plain::k0");
      shard.call("SAVE");
      fleet.source.update("k0");
      one.caches.get(0).evict("k0");
      shard.commands().del("plain::k0");
      shard.restart();
      assertThat(shard.keys()).contains("plain::k0");

      assertThat(fleet.read(two.caches.get(1), "k0")).isEqualTo(fleet.source.current("k0"));
      until(() -> two.readAll() + one.readAll() == 0);
    }
  }

  private static void lookThenPause(Instance instance) {
    Duration pause = Duration.ofMillis(1500);
    Awaitility.await()
        .pollDelay(pause)
        .until(() -> instance.caches.get(0).getIfPresent("other") == null);
    Awaitility.await().pollDelay(pause).until(() -> true);
  }

  @Test
  void aNoteThatComesBackWithAnEarlierEpochIsNotFollowed() {
    try (HostedRedis redis = HostedRedis.start(Service.UPSTASH.traits());
        Fleet fleet = new Fleet(redis.url())) {
      Instance running = Instance.of(fleet);
      RedisServer server = redis.servers().get(0);
      String note = Namespace.IN_PLACE.epoch().in(0);

      undoAnEvict(
          redis,
          running,
          () -> {
            server.commands().del(note);
            until(
                () ->
                    running.caches.get(0).getIfPresent("other") == null
                        && server.keys().contains(note));
            lookThenPause(running);
          });

      running.awaitHits();
    }
  }

  @Test
  void withNoIdADroppedConnectionEmptiesNothing() {
    try (HostedRedis redis = HostedRedis.start(Service.TWEMPROXY.traits());
        Fleet fleet = new Fleet(redis.url())) {
      Instance one = Instance.of(fleet);
      one.awaitHits();

      redis.dropConnections();
      until(() -> one.caches.get(0).getIfPresent("k0") != null);

      assertThat(one.readAll()).isZero();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.molt.Hosted#unfit")
  void whereAPromiseCannotBeKeptMoltSaysWhyAndRefusesNoCall(Hosted profile) {
    try (HostedRedis redis = profile.start();
        Logs logs = new Logs();
        Fleet fleet = new Fleet(redis.url())) {
      Molt molt = fleet.instance();
      var cache = Fleet.open(molt, "items", c -> c.onOutage(OnOutage.FAIL));

      fleet.read(cache, "k");
      fleet.source.update("k");
      cache.evict("k");

      assertThat(fleet.read(cache, "k")).isEqualTo(fleet.source.current("k"));
      assertThat(count(CacheEvent.HIT, cache)).isZero();
      assertThat(molt.stats().healthy()).isFalse();
      assertThat(molt.stats().nodes().get(0).problem()).contains(profile.reason());
      assertThat(logs.containing(":" + redis.port() + ":"))
          .singleElement()
          .asString()
          .contains("does not cache", profile.reason());
    }
  }

  @Test
  void aServerWithNoIdThatKeepsLosingScriptsShowsInHealth() {
    try (HostedRedis redis = HostedRedis.start(Set.of(Trait.NO_INFO, Trait.FORGETS_SCRIPTS));
        Fleet fleet = new Fleet(redis.url())) {
      Instance one = Instance.of(fleet);

      until(
          () ->
              one.readAll() > 0
                  && one.molt.stats().nodes().get(0).problem().contains("keeps losing scripts"));
    }
  }

  @Test
  void theModeIsLoggedOnceAndIsTheFastestThatIsSafe() {
    try (HostedRedis plain = HostedRedis.start(Set.of());
        HostedRedis serverless = HostedRedis.start(Service.ELASTICACHE_SERVERLESS.traits());
        Logs logs = new Logs();
        Fleet one = new Fleet(plain.url());
        Fleet two = new Fleet(serverless.url())) {
      one.instance();
      two.instance();

      assertThat(logs.containing(":" + plain.port() + ", where"))
          .singleElement()
          .asString()
          .contains("scripts may use any keys", "from TIME", "replication id");
      assertThat(logs.containing(":" + serverless.port() + ", where"))
          .singleElement()
          .asString()
          .contains("stays in one slot", "key expiry", "script cache");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"SILENT_TRACKING", "SHARDED", "HANGS_UP"})
  void theNearCacheIsOffWhereChangesMayGoUnreported(Trait trait) {
    try (HostedRedis redis = HostedRedis.start(Set.of(trait));
        Fleet fleet = new Fleet(redis.url())) {
      Molt molt = fleet.instance();
      var near = Fleet.open(molt, "items", c -> c.nearMaxSize(10));
      until(
          () ->
              fleet.read(near, "k") != null
                  && molt.stats().nodes().get(0).mode().contains("the near cache is off"));

      fleet.read(near, "k");
      fleet.source.update("k");
      fleet.cache().evict("k");

      assertThat(fleet.read(near, "k")).isEqualTo(fleet.source.current("k"));
      assertThat(count(CacheEvent.NEAR_HIT, near)).isZero();
    }
  }

  @Test
  void withoutTimeAFullRedisStillTakesInvalidationsAndNoValues() {
    try (HostedRedis redis = HostedRedis.start(Set.of(Trait.NO_TIME_IN_SCRIPTS));
        Fleet fleet = new Fleet(redis.url())) {
      Instance one = Instance.of(fleet);
      one.awaitHits();
      redis.servers().get(0).call("CONFIG", "SET", "maxmemory", "1");

      update(fleet);
      one.caches.get(0).clear();
      one.caches.get(1).evictAll(KEYS);

      assertThat(one.molt.stats().journalDepth()).isZero();
      assertThat(one.readAll() + one.readAll()).isEqualTo(4L * KEYS.size());
    }
  }
}
