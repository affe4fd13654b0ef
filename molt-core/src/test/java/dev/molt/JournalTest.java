package dev.molt;

import static dev.molt.BulkTest.range;
import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.guard.Journal;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.OnOutage;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** P2 and P3 while Redis fails, restarts or is full. */
@Execution(ExecutionMode.CONCURRENT)
class JournalTest {
  private final RedisServer redis = RedisServer.start();
  private final FaultyProxy proxy = FaultyProxy.to(redis.port());
  private final Fleet fleet = new Fleet(proxy.url()).impatient();

  @AfterEach
  void stop() {
    proxy.heal();
    fleet.close();
    proxy.close();
    redis.close();
  }

  private void outage(Molt... instances) {
    proxy.refuse();
    until(() -> List.of(instances).stream().noneMatch(molt -> molt.stats().healthy()));
  }

  @Test
  void updatesMadeDuringAnOutageAreSeenByEveryInstanceAfterIt() {
    Molt writer = fleet.instance();
    Molt other = fleet.instance();
    var written = Fleet.open(writer, "items", c -> c.tags(key -> Set.of("of " + key)));
    var read = Fleet.open(other, "items", c -> c.tags(key -> Set.of("of " + key)));
    range(0, 4).forEach(key -> fleet.read(read, key));
    outage(writer, other);
    range(0, 3).forEach(fleet.source::update);
    written.evict(0);
    written.put(1, fleet.source.current(1));
    writer.invalidateTag("of 2");
    proxy.heal();
    until(
        () -> {
          range(0, 4)
              .forEach(
                  key -> assertThat(fleet.read(read, key)).isEqualTo(fleet.source.current(key)));
          return count(CacheEvent.HIT, read) >= 8;
        });
    assertThat(writer.stats().journalDepth()).isZero();
  }

  @Test
  void aMillionEvictsInAnOutageStayBoundedAndBecomeAClear() {
    Molt molt = fleet.instance();
    var cache = Fleet.open(molt, "items", c -> {});
    var untouched = Fleet.open(molt, "untouched", c -> {});
    var elsewhere =
        Fleet.open(fleet.instance(), "not open on the writer", c -> c.tags(key -> Set.of("t")));
    fleet.read(cache, 5);
    fleet.read(untouched, 5);
    fleet.read(elsewhere, 5);
    outage(molt);
    molt.invalidateTag("t");
    int deepest = 0;
    for (int key = 0; key < 1_000_000; key++) {
      cache.evict(key);
      deepest = key % 997 == 0 ? Math.max(deepest, molt.stats().journalDepth()) : deepest;
    }
    assertThat(deepest).isBetween(Journal.CAPACITY / 2, Journal.CAPACITY);
    proxy.heal();
    until(() -> molt.stats().journalDepth() == 0 && untouched.getIfPresent(5) != null);
    assertThat(cache.getIfPresent(5)).isNull();
    until(() -> fleet.read(elsewhere, 6) != null && elsewhere.getIfPresent(6) != null);
    assertThat(elsewhere.getIfPresent(5)).isNull();
  }

  @Test
  void whenRedisRefusesWritesTheEvictedValueIsNotServedAndTheEvictLandsLater() {
    Molt molt = fleet.instance();
    var cache = Fleet.open(molt, "items", c -> {});
    fleet.read(cache, "k");
    redis.commands().configSet("min-replicas-to-write", "1");
    String fresh = fleet.source.update("k");
    cache.evict("k");
    assertThat(cache.get("k", fleet.source::load)).isEqualTo(fresh);
    assertThat(redis.keys()).contains(Fleet.address(cache, "k").entryKey());
    until(() -> !molt.stats().healthy());
    redis.commands().configSet("min-replicas-to-write", "0");
    until(() -> molt.stats().journalDepth() == 0);
    assertThat(redis.keys()).doesNotContain(Fleet.address(cache, "k").entryKey());
  }

  @Test
  void noCommandFromBeforeALostConnectionIsReplayed() {
    Molt molt = fleet.instance();
    var cache = Fleet.open(molt, "items", c -> {});
    cache.get(
        "k",
        key -> {
          proxy.blackHole();
          return "filled into the void";
        });
    var put = cache.putAsync("put", "put into the void");
    proxy.dropConnections();
    proxy.heal();
    put.join();
    until(
        () ->
            molt.stats().journalDepth() == 0
                && fleet.read(cache, "other") != null
                && cache.getIfPresent("other") != null);
    assertThat(redis.keys()).filteredOn(key -> key.contains(":e:")).hasSize(1);
  }

  @Test
  void closingDeliversTheJournalOrLogsWhatItCouldNot() {
    try (Logs logs = new Logs()) {
      Molt lucky = fleet.instance();
      Molt unlucky = fleet.instance();
      var cache = Fleet.open(lucky, "items", c -> {});
      var lost = Fleet.open(unlucky, fleet.service, c -> {});
      fleet.read(cache, "k");
      outage(lucky, unlucky);
      cache.evict("k");
      lost.evictAll(List.of("ann@example.com", "bob@example.com"));
      unlucky.close();
      assertThat(logs.containing("cache '" + fleet.service + "'=2"))
          .singleElement()
          .asString()
          .doesNotContain("@");
      proxy.heal();
      lucky.close();
      assertThat(redis.keys()).doesNotContain(Fleet.address(cache, "k").entryKey());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rdb", "aof", "rdb without INFO"})
  void aRestartFromAnOldFileDoesNotBringBackAnEvictedValue(String mode) throws Exception {
    String[] arguments =
        switch (mode) {
          case "aof" -> new String[] {"--appendonly", "yes", "--appendfsync", "always"};
          case "rdb" -> new String[0];
          default -> new String[] {"--rename-command", "INFO", ""};
        };
    try (RedisServer server = RedisServer.start(arguments);
        Fleet own = new Fleet(server.url())) {
      var cache = own.cache();
      own.read(cache, "k");
      server.call(
          mode.equals("aof")
              ? new String[] {"CONFIG", "SET", "appendonly", "no"}
              : new String[] {"SAVE"});
      String fresh = own.source.update("k");
      cache.evict("k");
      server.restart();
      assertThat(server.keys()).contains(Fleet.address(cache, "k").entryKey());

      until(
          () -> {
            assertThat(own.read(cache, "k")).isEqualTo(fresh);
            return count(CacheEvent.HIT, cache) > 0;
          });
      var startedLater = own.cache();
      assertThat(own.read(startedLater, "k")).isEqualTo(fresh);
      assertThat(cache.getIfPresent("k")).isEqualTo(fresh);
    }
  }

  @Test
  void anInstanceThatStartsAfterTheRestartTrustsOldTokensOnlyWithTrustFailover() {
    Molt before = fleet.instance();
    String value = fleet.read(Fleet.open(before, "items", c -> {}), "k");
    before.close();
    redis.call("SAVE");
    redis.restart();
    assertThat(
            Fleet.open(fleet.instance(fleet.service, b -> b.trustFailover(true)), "items", c -> {})
                .getIfPresent("k"))
        .isEqualTo(value);
    assertThat(fleet.cache().getIfPresent("k")).isNull();
  }

  @Test
  void aFullRedisStillAnswersEvictsAndClears() {
    Molt molt =
        fleet.instance(
            fleet.service,
            b -> b.readTimeout(Fleet.PATIENT).defaults(c -> c.onOutage(OnOutage.FAIL)));
    var cache = Fleet.open(molt, "items", c -> {});
    range(0, 4).forEach(key -> fleet.read(cache, key));
    redis.commands().configSet("maxmemory", "1");

    assertThat(cache.getIfPresent(0)).isEqualTo(fleet.source.current(0));
    assertThat(cache.get("new", key -> "not stored")).isEqualTo("not stored");
    cache.evict(1);
    cache.put(2, "not stored");
    assertThat(range(0, 4).stream().map(key -> cache.getIfPresent(key) != null))
        .containsExactly(true, false, false, true);
    cache.clear();
    assertThat(cache.getIfPresent(3)).isNull();
    assertThat(molt.stats().healthy()).isTrue();
    assertThat(molt.stats().journalDepth()).isZero();
    assertThat(count(CacheEvent.ERROR, cache)).isZero();
  }

  @Test
  void underEachEvictionPolicyNoOldValueIsRead() {
    fleet.with(b -> b.redis(redis.url()));
    var caches = fleet.caches(2, c -> c.tags(key -> Set.of("of " + key)));
    String padding = " ".repeat(20_000);
    redis
        .commands()
        .configSet("maxmemory", String.valueOf(redis.figure("memory", "used_memory") + 1_000_000));
    for (String policy :
        List.of(
            "allkeys-lru",
            "allkeys-lfu",
            "allkeys-random",
            "volatile-lru",
            "volatile-lfu",
            "volatile-random",
            "volatile-ttl")) {
      redis.commands().configSet("maxmemory-policy", policy);
      redis.commands().configResetstat();
      for (int step = 0; step < 400; step++) {
        int key = step % 3 == 0 ? step % 7 : step % 100;
        if (step % 5 == 0) {
          fleet.source.update(key);
          caches.get(0).evict(key);
        }
        assertThat(caches.get(step % 2).get(key, k -> fleet.source.load(k) + padding).strip())
            .isEqualTo(fleet.source.current(key));
      }
      assertThat(redis.figure("stats", "evicted_keys")).as(policy).isPositive();
    }
    assertThat(count(CacheEvent.HIT, caches)).isPositive();
  }
}
