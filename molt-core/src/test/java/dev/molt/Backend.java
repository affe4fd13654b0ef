package dev.molt;

import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.RedisServer;
import dev.molt.testkit.SentinelSet;

/** The stores that every promise is tested on. Their servers are shared, and end with the JVM. */
enum Backend {
  IN_PROCESS,
  STANDALONE,
  SENTINEL,
  CLUSTER;

  static final String[] NO_SCANS =
      ("--rename-command KEYS  --rename-command SCAN  --rename-command FLUSHDB "
              + " --rename-command FLUSHALL ")
          .split(" ", -1);

  private static final class Standalone {
    static final RedisServer SERVER = RedisServer.start(NO_SCANS);
  }

  private static final class Sentinel {
    static final SentinelSet SET = SentinelSet.start("--repl-ping-replica-period", "1");
  }

  private static final class Cluster {
    static final ClusterSet SET = ClusterSet.start(0, NO_SCANS);
  }

  static RedisServer standalone() {
    return Standalone.SERVER;
  }

  static ClusterSet cluster() {
    return Cluster.SET;
  }

  String url() {
    return switch (this) {
      case IN_PROCESS -> null;
      case STANDALONE -> Standalone.SERVER.url();
      case SENTINEL -> Sentinel.SET.url();
      case CLUSTER -> Cluster.SET.url();
    };
  }
}
