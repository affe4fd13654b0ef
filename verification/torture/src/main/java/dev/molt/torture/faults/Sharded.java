package dev.molt.torture.faults;

import dev.molt.testkit.HostedRedis;
import dev.molt.testkit.RedisServer;
import dev.molt.testkit.Trait;
import java.util.List;
import java.util.Set;

/**
 * Two servers behind a proxy that does not check a script's keys, and tells neither the time nor a
 * history.
 */
final class Sharded implements Deployment {
  private final HostedRedis redis =
      HostedRedis.start(
          Set.of(
              Trait.SHARDED,
              Trait.SCRIPT_NEEDS_KEY,
              Trait.NO_TIME_IN_SCRIPTS,
              Trait.NO_REPLICATION_ID));

  @Override
  public String url() {
    return redis.url();
  }

  @Override
  public List<RedisServer> primaries() {
    return redis.servers();
  }

  @Override
  public List<Fault> ownFaults() {
    return List.of(Fault.KILL_REDIS, Fault.RESTART_FROM_OLD_FILE);
  }

  @Override
  public void strike(Fault fault, Scene scene) {
    ServerFaults.strike(fault, scene.oneOf(primaries()), scene);
  }

  @Override
  public void awaitHealthy() {
    primaries().forEach(server -> server.call("PING"));
  }

  @Override
  public boolean reportsChanges() {
    return false;
  }

  @Override
  public void close() {
    redis.close();
  }
}
