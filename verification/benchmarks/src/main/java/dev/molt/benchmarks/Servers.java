package dev.molt.benchmarks;

import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Servers for contenders that would use the same Redis keys, and so cannot share one. */
final class Servers implements AutoCloseable {
  static final Duration ADDED = Duration.ofNanos(500_000);

  private final List<RedisServer> servers = new ArrayList<>();
  private final List<FaultyProxy> proxies = new ArrayList<>();

  /** Starts a server, and returns its address. */
  String onLoopback() {
    return start().url();
  }

  /** Starts a server, and returns the address of a proxy that holds back each of its replies. */
  String withAddedLatency() {
    FaultyProxy proxy = FaultyProxy.to(start().port());
    proxies.add(proxy);
    proxy.delay(ADDED);
    return proxy.url();
  }

  List<RedisServer> all() {
    return List.copyOf(servers);
  }

  private RedisServer start() {
    RedisServer server = RedisServer.start();
    servers.add(server);
    return server;
  }

  @Override
  public void close() {
    proxies.forEach(FaultyProxy::close);
    servers.forEach(RedisServer::close);
  }
}
