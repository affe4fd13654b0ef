package dev.molt;

import static dev.molt.Fleet.count;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.Stripes;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.RedisServer;
import io.lettuce.core.cluster.SlotHash;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** P1 and P7: what Molt sends to Redis and leaves there. */
class FootprintTest {
  private final RedisServer redis = RedisServer.start(Backend.NO_SCANS);
  private final Fleet fleet = new Fleet(redis.url());

  @AfterEach
  void stop() {
    fleet.close();
    redis.close();
  }

  /** Background probes can only add to a count, so the least of a few tries is the action's own. */
  private long commandsOf(Runnable action) {
    return IntStream.range(0, 7)
        .mapToLong(
            attempt -> {
              long before = redis.commandCount();
              action.run();
              return redis.commandCount() - before;
            })
        .min()
        .orElseThrow();
  }

  @Test
  void aClearSendsTheSameCommandsBesideNoKeysAndBesideAMillion() {
    var cache = fleet.cache();
    long empty = commandsOf(cache::clear);
    redis.populate(1_000_000);
    IntStream.range(0, 1000).forEach(key -> fleet.read(cache, key));
    assertThat(commandsOf(cache::clear)).isEqualTo(empty).isPositive();
    assertThat(cache.getIfPresent(1)).isNull();
  }

  @Test
  void clearingATagOrAScopeSendsTheSameCommandsForTenEntriesAndAHundredThousand() {
    Molt molt = fleet.instance();
    var cache = Fleet.open(molt, "items", c -> c.scopes("tenant").tags(key -> Set.of("all")));
    var tenant = cache.scoped("tenant", "acme");
    List<Runnable> ways =
        List.of(
            () -> molt.invalidateTag("all"),
            () -> molt.clearScope("tenant", "acme"),
            tenant::clear);
    for (int entries : List.of(10, 100_000)) {
      List<Integer> keys = IntStream.range(0, entries).boxed().toList();
      tenant.getAll(keys, missing -> missing.stream().collect(Collectors.toMap(k -> k, k -> "v")));
      assertThat(tenant.getIfPresent(entries - 1)).isEqualTo("v");
      assertThat(ways)
          .extracting(this::commandsOf)
          .as("one script, and the seven calls in it")
          .containsOnly(8L);
      assertThat(tenant.getIfPresent(entries - 1)).isNull();
    }
  }

  @Test
  void aHitIsOneCommandAndWaitingReadsShareOne() {
    var cache = fleet.cache(CacheBuilder::noNearCache);
    List<Integer> keys = IntStream.range(0, 200).boxed().toList();
    keys.forEach(key -> fleet.read(cache, key));
    assertThat(commandsOf(() -> cache.getIfPresent(1))).isEqualTo(1);
    assertThat(commandsOf(() -> cache.getAll(keys, missing -> Map.of()))).isLessThan(100);
    assertThat(count(CacheEvent.LOAD, cache)).isEqualTo(200);
  }

  @Test
  void whileNearlyAllReadsMissTheySendNoReadAndAFullRedisStillGivesItsHits() {
    var cache = fleet.cache(CacheBuilder::noNearCache);
    IntStream.range(0, 100).forEach(key -> fleet.read(cache, key));
    AtomicInteger unused = new AtomicInteger(100);
    Runnable miss = () -> fleet.read(cache, unused.getAndIncrement());
    long whileMissing = commandsOf(miss);
    IntStream.range(0, 100).forEach(key -> fleet.read(cache, key));
    assertThat(commandsOf(miss)).isEqualTo(whileMissing + 1);

    IntStream.range(0, 100).forEach(key -> miss.run());
    redis.commands().configSet("maxmemory", "1");
    assertThat(cache.get(1, key -> "loaded")).isEqualTo(fleet.source.current(1));
  }

  @Test
  void aThousandRoundsOfClearAndRefillLeaveTheKeyCountFlat() {
    var cache = fleet.cache();
    for (int round = 0; round < 1000; round++) {
      cache.clear();
      IntStream.range(0, 3).forEach(key -> fleet.read(cache, key));
      assertThat(redis.commands().dbsize())
          .as("tokens, records of holds, entries and the note of the history")
          .isEqualTo(3 * Stripes.COUNT + 3 + 1);
    }
    assertThat(fleet.source.loads()).isEqualTo(3000);
  }

  @Test
  void everyKeyExpiresAndTokensOutliveTheirEntries() {
    Molt molt = fleet.instance();
    var cache = Fleet.open(molt, "items", c -> c.ttl(Duration.ofDays(2)).tags(key -> Set.of("t")));
    var scoped = Fleet.open(molt, "scoped", c -> c.scopes("tenant").variants("locale"));
    scoped.scoped("tenant", "a").scoped("locale", "de").get(1, key -> "v");
    cache.put("put", "v");
    cache.evict("evicted");
    cache.get("absent", key -> null);
    cache
        .getAsync("failed", key -> CompletableFuture.failedFuture(new Exception()))
        .exceptionally(e -> "")
        .join();
    Fleet.miss(cache, "held");
    cache.clear();
    fleet.read(cache, "k");

    assertThat(redis.keys())
        .anyMatch(key -> key.contains(":l:"))
        .allMatch(key -> redis.commands().pttl(key) > 0);
    var address = Fleet.address(cache, "k");
    long entry = redis.commands().pttl(address.entryKey());
    assertThat(entry).isBetween(Duration.ofHours(43).toMillis(), Duration.ofDays(2).toMillis());
    assertThat(IntStream.range(0, 3).mapToObj(address::tokenKey))
        .allMatch(key -> redis.commands().pttl(key) > entry);
  }

  @Test
  void namesThatLookLikeSyntaxTouchNothingElse() {
    List<String> names = List.of("a", "a:b", "a*", "{a}", "a%3Ab", "a:", "a b", "ä");
    Molt molt = fleet.instance("{svc}:x", b -> b.environment("e:1"));
    var caches = names.stream().map(name -> Fleet.open(molt, name, c -> {})).toList();
    var neighbour = Fleet.open(fleet.instance("x", b -> b.environment("e:1:{svc}")), "a", c -> {});
    neighbour.put("b:k", "neighbour");
    for (var cleared : caches) {
      caches.forEach(cache -> cache.put("b:k", cache.name()));
      cleared.clear();
      assertThat(caches)
          .allSatisfy(
              cache ->
                  assertThat(cache.getIfPresent("b:k"))
                      .isEqualTo(cache.equals(cleared) ? null : cache.name()));
    }
    assertThat(neighbour.getIfPresent("b:k")).isEqualTo("neighbour");
    assertThat(redis.keys().stream().map(SlotHash::getSlot).distinct()).hasSize(Stripes.COUNT);
  }

  @Test
  void longKeysAreHashedAndNoPlainKeyCanPassForAHash() {
    var cache = fleet.cache();
    String longKey = "x".repeat(100_000);
    String stored = Fleet.address(cache, longKey).entryKey();
    cache.put(longKey, "long");
    assertThat(stored).hasSizeLessThan(120);
    assertThat(cache.getIfPresent(longKey)).isEqualTo("long");
    assertThat(cache.getIfPresent(longKey + "y")).isNull();
    assertThat(cache.getIfPresent(stored.substring(stored.indexOf('#')))).isNull();
  }

  @Test
  void whileMigratingEvictsAndPutsUnlinkTheOldKeyAndValuesLiveFiveSeconds() {
    var cache = fleet.cache(c -> c.legacyKey(key -> "items::" + key));
    redis.commands().mset(Map.of("items::1", "old", "items::2", "old", "items::3", "old"));
    cache.evict(1);
    cache.put(2, "new");
    assertThat(redis.keys())
        .filteredOn(key -> key.startsWith("items::"))
        .containsExactly("items::3");
    assertThat(redis.commands().pttl(Fleet.address(cache, 2).entryKey())).isBetween(1L, 5000L);
  }
}
