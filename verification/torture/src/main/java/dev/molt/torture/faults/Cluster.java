package dev.molt.torture.faults;

import dev.molt.internal.format.Stripes;
import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.RedisServer;
import io.lettuce.core.cluster.SlotHash;
import java.util.List;

/** Three primaries with a replica each. */
final class Cluster implements Deployment {
  private static final int SLOTS_TO_MOVE = 6;

  private final ClusterSet cluster = ClusterSet.start(1);

  @Override
  public String url() {
    return cluster.url();
  }

  @Override
  public List<RedisServer> primaries() {
    return cluster.primaries();
  }

  @Override
  public List<Fault> ownFaults() {
    return List.of(
        Fault.RESHARDING,
        Fault.LOSSY_FAILOVER,
        Fault.PLANNED_FAILOVER,
        Fault.FROZEN_FAILOVER,
        Fault.RESTART_FROM_OLD_FILE);
  }

  @Override
  public void strike(Fault fault, Scene scene) {
    RedisServer old = scene.oneOf(primaries());
    RedisServer replica = cluster.replicaOf(old);
    switch (fault) {
      case RESHARDING -> reshard(scene);
      case PLANNED_FAILOVER -> {
        // The two nodes agree on the moment, so no client can be talking to a deposed primary.
        scene.losingKeys();
        scene.await("a planned failover", () -> takesOver(replica));
      }
      case LOSSY_FAILOVER -> {
        ServerFaults.killAheadOfReplica(old, replica, scene);
        scene.await("a successor", () -> ServerFaults.isPrimary(replica));
        old.restart();
      }
      case FROZEN_FAILOVER -> {
        old.freeze();
        scene.losingKeys();
        scene.await("a successor", () -> ServerFaults.isPrimary(replica));
        scene.whileDeposed(
            old,
            () -> {
              old.thaw();
              scene.await("a demotion", () -> !ServerFaults.isPrimary(old));
            });
      }
      default -> ServerFaults.strike(fault, old, scene);
    }
  }

  private static boolean takesOver(RedisServer replica) {
    if (!ServerFaults.isPrimary(replica)) {
      replica.call("CLUSTER", "FAILOVER");
    }
    for (int i = 0; i < 120 && !ServerFaults.isPrimary(replica); i++) {
      Scene.sleep(50);
    }
    return ServerFaults.isPrimary(replica);
  }

  private void reshard(Scene scene) {
    scene.losingKeys();
    for (int i = 0; i < SLOTS_TO_MOVE; i++) {
      int slot = SlotHash.getSlot(Stripes.tag(scene.random().nextInt(Stripes.COUNT)));
      RedisServer owner = cluster.ownerOf(slot);
      cluster.beginMigration(
          slot, scene.oneOf(primaries().stream().filter(node -> !node.equals(owner)).toList()));
      for (int step = 0; step < 5; step++) {
        scene.linger(10, 60);
        cluster.moveKeys(slot, 8);
      }
      cluster.finishMigration(slot);
      cluster.awaitHealthy();
    }
  }

  @Override
  public void awaitHealthy() {
    cluster.awaitHealthy();
  }

  @Override
  public void close() {
    cluster.close();
  }
}
