package dev.molt.torture.faults;

import dev.molt.testkit.RedisServer;
import dev.molt.testkit.SentinelSet;
import java.util.List;

/** A primary, a replica and three sentinels. */
final class Sentinels implements Deployment {
  private final SentinelSet set = SentinelSet.start();

  @Override
  public String url() {
    return set.url();
  }

  @Override
  public List<RedisServer> primaries() {
    return List.of(set.primary());
  }

  @Override
  public List<Fault> ownFaults() {
    return List.of(Fault.LOSSY_FAILOVER, Fault.PLANNED_FAILOVER, Fault.FROZEN_FAILOVER);
  }

  @Override
  public void strike(Fault fault, Scene scene) {
    RedisServer old = set.primary();
    switch (fault) {
      case PLANNED_FAILOVER -> {
        scene.losingKeys();
        scene.whileDeposed(old, () -> demote(old, set.failover(), scene));
      }
      case LOSSY_FAILOVER -> {
        ServerFaults.killAheadOfReplica(old, set.replica(), scene);
        comeBack(old, old::restart, scene);
      }
      case FROZEN_FAILOVER -> {
        old.freeze();
        scene.losingKeys();
        comeBack(old, old::thaw, scene);
      }
      default -> throw new IllegalArgumentException(fault + " is not a fault of Sentinel");
    }
  }

  private void comeBack(RedisServer old, Runnable revive, Scene scene) {
    RedisServer successor = set.awaitPrimaryOtherThan(old);
    scene.whileDeposed(
        old,
        () -> {
          revive.run();
          demote(old, successor, scene);
        });
  }

  /** Does within a second what the sentinels would do after ten. */
  private static void demote(RedisServer old, RedisServer successor, Scene scene) {
    scene.linger(300, 1000);
    old.call("REPLICAOF", "127.0.0.1", Integer.toString(successor.port()));
    old.call("CLIENT", "KILL", "TYPE", "normal");
  }

  @Override
  public void awaitHealthy() {
    set.awaitHealthy();
  }

  @Override
  public void close() {
    set.close();
  }
}
