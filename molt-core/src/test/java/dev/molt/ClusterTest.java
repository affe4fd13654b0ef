package dev.molt;

import static dev.molt.BulkTest.range;
import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.Stripes;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.RedisServer;
import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class ClusterTest {

  private static int slotOf(MoltCache<Object, ?> cache, Object key) {
    return SlotHash.getSlot(Fleet.address(cache, key).entryKey());
  }

  private static RedisServer another(ClusterSet cluster, int slot) {
    RedisServer owner = cluster.ownerOf(slot);
    return cluster.primaries().stream()
        .filter(node -> !node.equals(owner))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void theStripesLieEvenlyOverTheSlots() {
    assertThat(Stripes.in(Stripes.ALL))
        .allMatch(
            stripe -> Math.abs(SlotHash.getSlot(Stripes.tag(stripe)) - 256 * stripe - 128) <= 1);
  }

  @Test
  void reshardingFlushedScriptsAndFailoversUnderLoadFailNoCallAndReadNothingStale() {
    try (ClusterSet cluster = ClusterSet.start(1);
        Fleet fleet = new Fleet(cluster.url()).impatient();
        Traffic traffic = new Traffic(fleet)) {
      assertThat(cluster.primaries())
          .allMatch(node -> cluster.replicaOf(node).commandCount("mget") == 0);
      cluster.primaries().forEach(node -> node.call("SCRIPT", "FLUSH"));
      for (int key = 0; key < 4; key++) {
        int slot = slotOf(traffic.caches.get(0), key);
        cluster.beginMigration(slot, another(cluster, slot));
        cluster.moveKeys(slot, key);
        traffic.awaitFlow();
        cluster.finishMigration(slot);
      }
      traffic.awaitFlow();

      RedisServer deposed = cluster.primaries().get(0);
      RedisServer heir = cluster.replicaOf(deposed);
      heir.call("CLUSTER", "FAILOVER");
      until(() -> heir.commandCount("mget") > 100);
      cluster.awaitHealthy();
      traffic.awaitFlow();

      heir.kill();
      deposed.commands().configResetstat();
      until(() -> deposed.commandCount("mget") > 100);
      traffic.awaitFlow();
      assertThat(traffic.staleReads()).isZero();
    }
  }

  @Test
  void invalidationsWorkAtEveryStageOfASlotsMigration() {
    try (ClusterSet cluster = ClusterSet.start(0);
        Fleet fleet = new Fleet(cluster.url()).with(b -> b.trustFailover(true))) {
      Molt molt = fleet.instance();
      var cache = Fleet.open(molt, "items", c -> c.tags(key -> Set.of("t")));
      var near = fleet.cache(c -> c.tags(key -> Set.of("t")).nearMaxSize(10));
      int slot = slotOf(cache, "k");
      List<Runnable> ways =
          List.of(
              () -> cache.evict("k"),
              cache::clear,
              () -> molt.invalidateTag("t"),
              () -> cache.put("k", fleet.source.current("k")));
      for (Runnable way : ways) {
        for (int moved : List.of(0, 1, 2, 100)) {
          until(() -> fleet.read(cache, "k") != null && cache.getIfPresent("k") != null);
          NearCacheTest.bringNear(fleet, near, "k");
          cluster.beginMigration(slot, another(cluster, slot));
          cluster.moveKeys(slot, moved);
          String fresh = fleet.source.update("k");
          way.run();
          assertThat(molt.stats().journalDepth()).isZero();
          assertThat(fleet.read(cache, "k")).isEqualTo(fresh);
          assertThat(fleet.read(near, "k")).isEqualTo(fresh);
          cluster.finishMigration(slot);
          assertThat(fleet.read(cache, "k")).isEqualTo(fresh);
        }
      }
    }
  }

  @Test
  void oneSickShardAffectsOnlyItsOwnKeys() {
    try (ClusterSet cluster = ClusterSet.start(0, "--cluster-require-full-coverage", "no");
        Fleet fleet = new Fleet(cluster.url()).impatient()) {
      Molt molt = fleet.instance();
      var cache = Fleet.open(molt, "items", c -> {});
      var built = Fleet.open(molt, "built from items", c -> {});
      range(0, 90).forEach(key -> fleet.read(cache, key));
      RedisServer sick = cluster.primaries().get(0);
      List<Integer> affected =
          range(0, 90).stream()
              .filter(key -> cluster.ownerOf(slotOf(cache, key)).equals(sick))
              .toList();
      int healthy =
          range(0, 90).stream().filter(key -> !affected.contains(key)).findFirst().orElseThrow();
      int probed = keyOn(sick, cluster, built);
      sick.freeze();
      until(() -> built.getIfPresent(probed) == null && !molt.stats().healthy());

      range(0, 90)
          .forEach(
              key ->
                  assertThat(cache.get(key, fleet.source::load))
                      .isEqualTo(fleet.source.current(key)));
      assertThat(count(CacheEvent.ERROR, cache)).isEqualTo(affected.size()).isPositive();
      assertThat(count(CacheEvent.HIT, cache)).isEqualTo(90 - affected.size());

      // The outer evict lands before the inner one can, so it is repeated afterwards.
      cache.evict(affected.get(0));
      built.evict(healthy);
      built.get(healthy, key -> "built from an old inner value");
      assertThat(built.getIfPresent(healthy)).isNotNull();
      sick.thaw();
      until(() -> molt.stats().healthy() && molt.stats().journalDepth() == 0);
      assertThat(built.getIfPresent(healthy)).isNull();
      assertThat(cache.getIfPresent(affected.get(0))).isNull();
      assertThat(cache.getIfPresent(affected.get(1))).isNotNull();
    }
  }

  private static int keyOn(RedisServer server, ClusterSet cluster, MoltCache<Object, ?> cache) {
    return range(0, 90).stream()
        .filter(key -> cluster.ownerOf(slotOf(cache, key)).equals(server))
        .findFirst()
        .orElseThrow();
  }
}
