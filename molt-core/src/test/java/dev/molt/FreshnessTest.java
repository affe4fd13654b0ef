package dev.molt;

import static dev.molt.Fleet.count;
import static dev.molt.Fleet.results;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.CacheEvent;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FreshnessTest {
  private static final Duration SOON = Duration.ofMillis(1);

  private static String broken(Object key) {
    throw new IllegalStateException("the source is down");
  }

  @ParameterizedTest
  @EnumSource
  void pastRefreshAfterOneCallerReloadsAndAllOthersGetThePresentValue(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      String old = fleet.read(fleet.cache(), "k");
      var caches = fleet.caches(3, c -> c.refreshAfter(SOON));
      String fresh = fleet.source.update("k");
      var gate = fleet.source.holdAllLoads();
      var elected =
          fleet.start(
              () -> {
                until(() -> fresh.equals(caches.get(0).get("k", fleet.source::load)));
                return true;
              });
      gate.awaitHeld();
      assertThat(results(fleet.start(30, i -> caches.get(i % 3).get("k", fleet.source::load))))
          .containsOnly(old);
      gate.release();
      elected.join();
      assertThat(caches.get(0).getIfPresent("k")).isEqualTo(fresh);
      assertThat(fleet.source.loads()).isEqualTo(2);
      assertThat(count(CacheEvent.REFRESH, caches)).isEqualTo(1);
      assertThat(count(CacheEvent.WAIT, caches)).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theCachesOwnLoaderRefreshesInTheBackgroundAndIsFenced(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var writer = fleet.cache();
      String old = fleet.read(writer, "k");
      var cache = fleet.cache(c -> c.refreshAfter(SOON).loader(fleet.source::load));
      var gate = fleet.source.holdNextLoad();
      until(() -> old.equals(cache.get("k")) && gate.held() == 1);
      String fresh = fleet.source.update("k");
      writer.evict("k");
      assertThat(cache.get("k")).isEqualTo(fresh);
      gate.release();
      until(() -> count(CacheEvent.FENCED_FILL, cache) == 1);
      assertThat(cache.getIfPresent("k")).isEqualTo(fresh);
    }
  }

  @Test
  void aFailedRefreshServesThePresentValue() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.refreshAfter(Duration.ofMinutes(1)));
      String value = fleet.read(cache, "k");
      fleet.advance(Duration.ofMinutes(2));
      assertThat(cache.get("k", FreshnessTest::broken)).isEqualTo(value);
      assertThat(count(CacheEvent.LOAD_FAILURE, cache)).isEqualTo(1);
    }
  }

  @Test
  void aHotKeyIsLoadedAboutOnceAPeriodAndNeverExpiresUnderItsReaders() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var caches = fleet.caches(4, c -> c.ttl(Duration.ofSeconds(30)));
      Function<Object, String> slow =
          key -> {
            fleet.advance(Duration.ofMillis(200));
            return fleet.source.load(key);
          };
      for (int read = 0; read < 20 * 30 * 200; read++) {
        caches.get(read % 4).get("k", slow);
        fleet.advance(Duration.ofMillis(5));
      }
      assertThat(count(CacheEvent.MISS, caches)).isEqualTo(1);
      assertThat(fleet.source.loads()).isBetween(20, 25);
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void onRedisAHotKeyIsRefreshedEarlyWithNoCallerWaiting() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      AtomicBoolean done = new AtomicBoolean();
      Function<Object, String> slow =
          key -> {
            long end = System.nanoTime() + Duration.ofMillis(200).toNanos();
            until(() -> System.nanoTime() > end);
            return fleet.source.load(key);
          };
      var caches = fleet.caches(4, c -> c.ttl(Duration.ofSeconds(4)).loader(slow));
      caches.get(0).get("k");
      Fleet.settle(caches.get(0), "k");
      var readers =
          fleet.start(
              4,
              i -> {
                until(() -> caches.get(i).get("k") != null && done.get());
                return true;
              });
      until(() -> fleet.source.loads() == 4);
      done.set(true);
      results(readers);
      assertThat(count(CacheEvent.MISS, caches)).isEqualTo(1);
      assertThat(count(CacheEvent.WAIT, caches)).isZero();
      assertThat(fleet.source.maxConcurrentLoads()).isEqualTo(1);
    }
  }

  @Test
  void staleIfErrorServesAnExpiredValueForItsTimeOnly() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache =
          fleet.cache(c -> c.ttl(Duration.ofMinutes(1)).staleIfError(Duration.ofMinutes(5)));
      String value = fleet.read(cache, "k");
      fleet.advance(Duration.ofMinutes(2));
      assertThat(cache.getIfPresent("k")).isNull();
      assertThat(cache.get("k", FreshnessTest::broken)).isEqualTo(value);
      assertThat(
              cache
                  .getAsync(
                      "k",
                      key -> {
                        throw new IllegalStateException();
                      })
                  .join())
          .isEqualTo(value);
      assertThat(count(CacheEvent.STALE_SERVE, cache)).isEqualTo(2);
      fleet.advance(Duration.ofMinutes(5));
      assertThatThrownBy(() -> cache.get("k", FreshnessTest::broken))
          .hasMessage("the source is down");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInvalidatedValueIsNeverServedAsStale(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache =
          fleet.cache(c -> c.ttl(Duration.ofMillis(20)).staleIfError(Duration.ofMinutes(5)));
      for (Runnable invalidate : new Runnable[] {() -> cache.evict("k"), cache::clear}) {
        String value = fleet.read(cache, "k");
        until(() -> cache.getIfPresent("k") == null);
        assertThat(cache.get("k", FreshnessTest::broken)).isEqualTo(value);
        invalidate.run();
        assertThatThrownBy(() -> cache.get("k", FreshnessTest::broken))
            .hasMessage("the source is down");
      }
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void theAuditFindsAMissingEvictButNotARacingOne() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE);
        Logs logs = new Logs()) {
      var cache = fleet.cache(c -> c.audit(1));
      for (String key : new String[] {"unchanged", "racing", "forgotten"}) {
        fleet.read(cache, key);
      }
      fleet.read(cache, "unchanged");
      fleet.source.update("racing");
      fleet.read(cache, "racing");
      cache.evict("racing");
      fleet.read(cache, "racing");
      fleet.source.update("forgotten");
      fleet.read(cache, "forgotten");

      until(() -> !logs.containing(Fleet.address(cache, "forgotten").entryKey()).isEmpty());
      assertThat(count(CacheEvent.AUDIT, cache)).isEqualTo(3);
      assertThat(count(CacheEvent.AUDIT_STALE, cache)).isEqualTo(1);
    }
  }
}
