package dev.molt.torture.faults;

import dev.molt.testkit.RedisServer;
import java.util.List;

/** One server. */
final class Standalone implements Deployment {
  private final RedisServer server = RedisServer.start();

  @Override
  public String url() {
    return server.url();
  }

  @Override
  public List<RedisServer> primaries() {
    return List.of(server);
  }

  @Override
  public List<Fault> ownFaults() {
    return List.of(Fault.KILL_REDIS, Fault.RESTART_FROM_OLD_FILE);
  }

  @Override
  public void strike(Fault fault, Scene scene) {
    ServerFaults.strike(fault, server, scene);
  }

  @Override
  public void awaitHealthy() {
    server.call("PING");
  }

  @Override
  public void close() {
    server.close();
  }
}
