package dev.molt.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TopologiesTest {
  @Test
  void sentinelsPromoteTheReplica() {
    try (SentinelSet set = SentinelSet.startWithTls("--requirepass", "secret")) {
      RedisServer replica = set.replica();
      assertThat(set.failover()).isSameAs(replica).isSameAs(set.primary());
      assertThat(replica.call("SET", "a", "1")).isEqualTo("OK");
    }
  }

  @Test
  void clusterMovesASlotAndSurvivesItsNewOwner() {
    try (ClusterSet cluster = ClusterSet.startWithTls(1, "--requirepass", "secret")) {
      int slot = ((Long) cluster.nodes().get(0).call("CLUSTER", "KEYSLOT", "a")).intValue();
      cluster.ownerOf(slot).call("SET", "a", "1");
      RedisServer target = cluster.ownerOf(0);
      assertThat(cluster.ownerOf(slot)).isNotSameAs(target);
      cluster.moveSlot(slot, target);
      assertThat(target.call("GET", "a")).isEqualTo("1");

      cluster.awaitHealthy();
      RedisServer replica = cluster.replicaOf(target);
      target.kill();
      cluster.awaitHealthy();
      assertThat(cluster.ownerOf(slot)).isSameAs(replica);
    }
  }
}
