package dev.molt;

import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.testkit.RedisServer;
import dev.molt.testkit.SentinelSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class SentinelTest {
  private final SentinelSet set = SentinelSet.start();
  private final Fleet fleet = new Fleet(set.url()).impatient();

  @AfterEach
  void stop() {
    fleet.close();
    set.close();
  }

  private static boolean uses(Molt molt, RedisServer primary) {
    return molt.stats().nodes().stream()
        .map(node -> node.address())
        .toList()
        .equals(List.of(primary.address()));
  }

  @Test
  void thePrimaryAndTheFirstSentinelDieUnderLoad() {
    try (Traffic traffic = new Traffic(fleet)) {
      RedisServer old = set.primary();
      assertThat(set.replica().commandCount("mget")).isZero();
      old.call("SCRIPT", "FLUSH");
      traffic.awaitFlow();
      old.kill();
      set.sentinels().get(0).kill();
      RedisServer promoted = set.awaitPrimaryOtherThan(old);
      until(() -> traffic.instances.stream().allMatch(molt -> uses(molt, promoted)));
      traffic.awaitFlow();
      assertThat(traffic.staleReads()).isZero();
    }
  }

  @Test
  void aLaggingReplicaDoesNotBringBackAnEvictedValue() {
    Molt molt = fleet.instance();
    var cache = Fleet.open(molt, "items", c -> {});
    String key = Fleet.address(cache, "k").entryKey();
    RedisServer old = set.primary();
    RedisServer replica = set.replica();
    fleet.read(cache, "k");
    until(() -> replica.keys().contains(key));
    replica.commands().configSet("masterauth", "keeps the replica from catching up");
    old.call("CLIENT", "KILL", "TYPE", "replica");
    String fresh = fleet.source.update("k");
    cache.evict("k");
    assertThat(replica.keys()).contains(key);
    old.kill();
    until(
        () -> {
          assertThat(cache.get("k", fleet.source::load)).isEqualTo(fresh);
          return uses(molt, replica) && fresh.equals(cache.getIfPresent("k"));
        });
  }

  @Test
  void aPlannedFailoverIsFollowedWhileTheOldPrimaryStillAnswers() {
    try (Traffic traffic = new Traffic(fleet)) {
      RedisServer old = set.primary();
      RedisServer next = set.replica();
      var failover = fleet.start(set::failover);
      until(() -> next.info("replication").get("role").equals("master"));
      long promotedAt = System.nanoTime();
      until(() -> traffic.instances.stream().anyMatch(molt -> uses(molt, next)));
      long splitAt = System.nanoTime();
      until(() -> traffic.instances.stream().allMatch(molt -> uses(molt, next)));
      long followedAt = System.nanoTime();
      assertThat(old.info("replication")).containsEntry("role", "master");
      System.out.printf(
          "The deposed primary was read for %d ms, and by one instance alone for %d ms%n",
          (followedAt - promotedAt) / 1_000_000, (followedAt - splitAt) / 1_000_000);
      failover.join();
      long stale = traffic.staleReads();
      traffic.awaitFlow();
      assertThat(traffic.staleReads()).isEqualTo(stale);
      System.out.printf("Stale reads in that window: %d%n", stale);
    }
  }
}
