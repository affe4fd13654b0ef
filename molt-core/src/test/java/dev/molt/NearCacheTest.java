package dev.molt;

import static dev.molt.BulkTest.range;
import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.CacheEvent;
import dev.molt.testkit.CountingSource;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NearCacheTest {
  private static final Consumer<CacheBuilder<Object, String>> TAGGED =
      c -> c.tags(key -> Set.of("t"));
  private static final Consumer<CacheBuilder<Object, String>> NEAR =
      TAGGED.andThen(c -> c.nearMaxSize(1000));

  record Point(int x, String name) {}

  static boolean isNear(MoltCache<Object, ?> cache, Object key) {
    long before = count(CacheEvent.NEAR_HIT, cache);
    cache.getIfPresent(key);
    return count(CacheEvent.NEAR_HIT, cache) > before;
  }

  static void bringNear(Fleet fleet, MoltCache<Object, String> cache, Object key) {
    until(() -> fleet.read(cache, key) != null && isNear(cache, key));
  }

  private static List<Consumer<Molt>> invalidations(Fleet fleet) {
    return List.of(
        molt -> molt.cache("items", String.class).evict("k"),
        molt -> molt.cache("items", String.class).clear(),
        molt -> molt.cache("items", String.class).put("k", fleet.source.current("k")),
        molt -> molt.invalidateTag("t"));
  }

  @ParameterizedTest
  @EnumSource(names = {"STANDALONE", "SENTINEL", "CLUSTER"})
  void ownWritesAreSeenAtOnceAndOthersWhenRedisReportsThem(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      Molt own = fleet.instance();
      Molt other = fleet.instance();
      var cache = Fleet.open(own, "items", NEAR);
      Fleet.open(other, "items", TAGGED);
      for (int round = 0; round < 10; round++) {
        for (Consumer<Molt> invalidation : invalidations(fleet)) {
          bringNear(fleet, cache, "k");
          String fresh = fleet.source.update("k");
          invalidation.accept(own);
          assertThat(cache.getIfPresent("k")).isIn(null, fresh);

          bringNear(fleet, cache, "k");
          String fresher = fleet.source.update("k");
          invalidation.accept(other);
          until(() -> fresher.equals(fleet.read(cache, "k")));
        }
      }
    }
  }

  @Test
  void aChangedMarkOrExpiryOfATokenLeavesTheCopiesAlone() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(NEAR);
      var other = fleet.cache(TAGGED);
      bringNear(fleet, cache, "k");
      other.evictAll(range(0, 1000));
      Backend.standalone().commands().expire(Fleet.address(cache, "k").tokenKey(0), 100_000);
      Fleet.settle(cache, "k");
      Fleet.settle(cache, "k");
      assertThat(isNear(cache, "k")).isTrue();
      other.clear();
      until(() -> cache.getIfPresent("k") == null);
    }
  }

  @Test
  void readsThatRaceInvalidationsLeaveNoOldCopy() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(NEAR);
      var other = fleet.cache(TAGGED);
      AtomicBoolean done = new AtomicBoolean();
      var readers =
          fleet.start(
              2,
              i -> {
                while (!done.get()) {
                  cache.get("k", fleet.source::load);
                  LockSupport.parkNanos(10_000);
                }
                return true;
              });
      try {
        for (int round = 0; round < 150; round++) {
          int version = CountingSource.versionOf(fleet.source.update("k"));
          (round % 2 == 0 ? other : cache).evict("k");
          // A reply on the same connection comes after Redis's report.
          Fleet.settle(cache, "k");
          assertThat(CountingSource.versionOf(cache.get("k", fleet.source::load)))
              .isEqualTo(version);
        }
      } finally {
        done.set(true);
      }
      Fleet.results(readers);
    }
  }

  @Test
  void onlyDeeplyImmutableValuesAreShared() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      MoltCache<Object, Object> cache =
          fleet.instance().cache("items", Object.class, c -> c.nearMaxSize(10));
      cache.put("point", new Point(1, "a"));
      cache.put("list", new ArrayList<>(List.of("a")));
      until(() -> isNear(cache, "point") && isNear(cache, "list"));
      assertThat(cache.getIfPresent("point")).isSameAs(cache.getIfPresent("point"));
      ((List<?>) cache.getIfPresent("list")).clear();
      long before = count(CacheEvent.NEAR_HIT, cache);
      assertThat(cache.getAsync("list", key -> new CompletableFuture<>()).join())
          .isEqualTo(List.of("a"));
      assertThat(count(CacheEvent.NEAR_HIT, cache)).isEqualTo(before + 1);
    }
  }

  @Test
  void itIsBoundedInEntriesAndInBytes() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var writer = fleet.cache();
      range(0, 100).forEach(key -> writer.put(key, "x".repeat(10_000)));
      for (var cache :
          List.of(
              fleet.cache(c -> c.nearMaxSize(10)),
              fleet.cache(c -> c.nearMaxSize(1000).nearMaxBytes(110_000)))) {
        until(() -> isNear(cache, 0));
        range(0, 100).forEach(cache::getIfPresent);
        assertThat(range(0, 100).stream().filter(key -> isNear(cache, key)).count())
            .isLessThanOrEqualTo(10);
      }
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void itIsEmptiedByAFlushALostConnectionAndASilentOne() {
    try (RedisServer redis = RedisServer.start();
        FaultyProxy proxy = FaultyProxy.to(redis.port());
        Fleet fleet = new Fleet(proxy.url()).impatient()) {
      var cache = fleet.cache(NEAR);
      var other =
          Fleet.open(fleet.instance(fleet.service, b -> b.redis(redis.url())), "items", TAGGED);
      for (Runnable fault :
          List.<Runnable>of(
              () -> redis.commands().flushall(), proxy::dropConnections, proxy::blackHole)) {
        bringNear(fleet, cache, "k");
        fault.run();
        String fresh = fleet.source.update("k");
        other.evict("k");
        until(() -> fresh.equals(cache.get("k", fleet.source::load)));
      }
    }
  }

  @Test
  void itStaysOffWhereRedisCannotReportChanges() {
    for (String missing : List.of("HELLO", "CLIENT")) {
      try (RedisServer redis = RedisServer.start("--rename-command", missing, "");
          Fleet fleet = new Fleet(redis.url());
          Logs logs = new Logs()) {
        var cache = fleet.cache(NEAR);
        range(0, 10).forEach(round -> fleet.read(cache, "k"));
        assertThat(count(CacheEvent.HIT, cache)).isEqualTo(9);
        assertThat(count(CacheEvent.NEAR_HIT, cache)).isZero();
        assertThat(logs.containing("The near cache is off")).hasSize(1);
      }
    }
  }

  @Test
  void aNearCopyExpiresWithItsEntry() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache =
          fleet.cache(
              NEAR.andThen(c -> c.ttl(Duration.ofMillis(300)).staleIfError(Duration.ofHours(1))));
      bringNear(fleet, cache, "k");
      until(() -> cache.getIfPresent("k") == null);
    }
  }
}
