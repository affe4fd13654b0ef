package dev.molt;

import static dev.molt.BulkTest.loadAll;
import static dev.molt.BulkTest.range;
import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.CacheEvent;
import dev.molt.spi.OnOutage;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WarmUpTest {

  /** Reads each key so often that sampling all but surely sees it. */
  private static void makeHot(MoltCache<Object, String> cache) {
    for (int round = 0; round < 80; round++) {
      range(0, 10).forEach(cache::get);
    }
  }

  @ParameterizedTest
  @EnumSource
  void warmingLoadsWhatIsMissingInBatchesUnderItsConcurrency(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache = fleet.cache();
      range(0, 50).forEach(key -> cache.put(key, "present"));
      List<Integer> progress = new CopyOnWriteArrayList<>();
      var gate = fleet.source.holdAllLoads();
      var warming =
          cache.warm(
              range(0, 1000), w -> w.loader(loadAll(fleet)).concurrency(3).progress(progress::add));
      gate.awaitHeld(3);
      gate.release();
      assertThat(warming.join()).isEqualTo(950);
      assertThat(fleet.source.maxConcurrentLoads()).isEqualTo(3);
      assertThat(progress).hasSize(10).isSorted().endsWith(1000);
      assertThat(cache.getAll(range(0, 1000), loadAll(fleet)))
          .hasSize(1000)
          .containsEntry(1, "present");
      assertThat(fleet.source.loads()).isEqualTo(950);
      assertThat(cache.stats().hitRatio()).isEqualTo(1);
    }
  }

  @Test
  void keysForWhichRedisGaveNoLeaseAreTriedAgain() {
    try (RedisServer redis = RedisServer.start();
        Fleet fleet = new Fleet(redis.url())) {
      var cache = fleet.cache(c -> c.bulkLoader(loadAll(fleet)));
      redis.commands().configSet("maxmemory", "1");
      var warming =
          cache.warm(
              range(0, 10), w -> w.progress(done -> redis.commands().configSet("maxmemory", "0")));
      assertThat(warming.join()).isEqualTo(10);
      assertThat(range(0, 10)).allMatch(key -> cache.getIfPresent(key) != null);
    }
  }

  @Test
  void aWarmUpStopsWhenItIsCancelledOrItsLoaderFails() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.bulkLoader(loadAll(fleet)));
      var gate = fleet.source.holdNextLoad();
      List<Integer> progress = new CopyOnWriteArrayList<>();
      var warming =
          cache.warm(range(0, 100), w -> w.concurrency(1).batchSize(10).progress(progress::add));
      gate.awaitHeld();
      warming.cancel(false);
      gate.release();
      until(() -> !progress.isEmpty());
      assertThatThrownBy(
              () ->
                  cache
                      .warm(
                          range(100, 200),
                          w ->
                              w.loader(
                                  keys -> {
                                    throw new IllegalStateException("down");
                                  }))
                      .join())
          .hasRootCauseMessage("down");
      assertThat(cache.warm(range(0, 100), w -> w.pause(Duration.ofMillis(1))).join())
          .isEqualTo(90);
      assertThatThrownBy(
              () -> Fleet.open(fleet.instance(), "plain", c -> {}).warm(range(0, 1)).join())
          .hasMessageContaining("no loader");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STANDALONE", "CLUSTER"})
  void theHotSetIsWarmedAfterAClearAndOutlivesADeploy(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      Consumer<CacheBuilder<Object, String>> hot =
          c -> c.hotSetSize(100).loader(fleet.source::load);
      Molt old = fleet.instance();
      var cache = Fleet.open(old, "items", hot);
      cache.ready().join();
      makeHot(cache);
      cache.clear();
      until(() -> count(CacheEvent.FILL, cache) == 20);
      old.close();

      var deployed = fleet.cache(hot.andThen(c -> c.version(2)));
      deployed.ready().join();
      assertThat(range(0, 10)).allMatch(key -> deployed.getIfPresent(key) != null);
      assertThat(fleet.source.loads()).isEqualTo(30);
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void theHotSetOutlivesAnEmptyRestart() {
    try (RedisServer redis = RedisServer.start();
        Fleet fleet = new Fleet(redis.url())) {
      var cache = fleet.cache(c -> c.hotSetSize(100).bulkLoader(loadAll(fleet)));
      makeHot(cache);
      redis.restart();
      // Only one key is read, and the other nine come back with it.
      until(() -> cache.get(0) != null && fleet.source.loads(9) == 2);
      until(() -> range(0, 10).stream().allMatch(key -> cache.getIfPresent(key) != null));
      assertThat(range(1, 10)).allMatch(key -> fleet.source.loads(key) == 2);
    }
  }

  @Test
  void aSavedSnapshotSeedsTheOutageCopyOfAnInstanceThatStartsWithRedisDown(@TempDir Path folder)
      throws IOException {
    Path file = folder.resolve("new folder/items.hot");
    try (RedisServer redis = RedisServer.start();
        Fleet fleet = new Fleet(redis.url());
        Logs logs = new Logs()) {
      Consumer<CacheBuilder<Object, String>> hot =
          c ->
              c.hotSetSize(100)
                  .hotSetFile(file)
                  .loader(fleet.source::load)
                  .outageCopy(Duration.ofHours(1))
                  .onOutage(OnOutage.COPY);
      Molt old = fleet.instance();
      var before = Fleet.open(old, "items", hot);
      makeHot(before);
      before.evict(3);
      old.close();
      redis.kill();

      var cache = fleet.cache(hot);
      cache.ready().join();
      range(0, 10).forEach(key -> assertThat(cache.get(key)).isEqualTo(fleet.source.current(key)));
      assertThat(count(CacheEvent.OUTAGE_COPY, cache)).isEqualTo(9);
      assertThat(fleet.source.loads()).isEqualTo(11);

      Files.writeString(file, "damaged");
      assertThat(fleet.cache(hot).get(1)).isEqualTo(fleet.source.current(1));
      assertThat(logs.containing("ignores " + file)).hasSize(1);
    }
  }
}
