package dev.molt.testkit;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisCommandExecutionException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A primary, one replica and three sentinels that fail over within seconds. The extra arguments,
 * and so a {@code --requirepass}, go to the two data nodes; the sentinels ask for no password.
 *
 * <pre>{@code
 * try (SentinelSet set = SentinelSet.start()) {
 *   RedisServer old = set.primary();
 *   old.kill();
 *   RedisServer promoted = set.awaitPrimaryOtherThan(old);
 * }
 * }</pre>
 */
public final class SentinelSet implements AutoCloseable {
  private static final String NAME = "molt";

  private final Resources resources;
  private final List<RedisServer> nodes;
  private final List<RedisServer> sentinels = new ArrayList<>();

  private SentinelSet(Resources resources, boolean tls, List<String> extraArgs) {
    this.resources = resources;
    TestCertificate certificate = tls ? TestCertificate.generate(resources, true) : null;
    RedisServer primary = startNode(certificate, null, extraArgs);
    List<String> replicaArgs = new ArrayList<>(extraArgs);
    replicaArgs.addAll(List.of("--replicaof", Ports.HOST, Integer.toString(primary.port())));
    RedisServer replica = startNode(certificate, null, replicaArgs);
    this.nodes = List.of(primary, replica);
    Waits.until("the replica to sync", () -> replica.replicates(primary));
    String config =
        """
        sentinel monitor %1$s %2$s %3$d 2
        sentinel down-after-milliseconds %1$s 1500
        sentinel failover-timeout %1$s 4000
        """
            .formatted(NAME, Ports.HOST, primary.port());
    String password = primary.password();
    if (password != null) {
      String quoted = password.replace("\\", "\\\\").replace("\"", "\\\"");
      config += "sentinel auth-pass " + NAME + " \"" + quoted + "\"\n";
    }
    for (int i = 0; i < 3; i++) {
      sentinels.add(startNode(certificate, config, List.of()));
    }
    Waits.until("the sentinels to meet", () -> sentinels.stream().allMatch(SentinelSet::knowsAll));
  }

  /** Starts the set, and returns when it could fail over. */
  public static SentinelSet start(String... extraArgs) {
    Resources resources = new Resources();
    return resources.closingOnFailure(() -> new SentinelSet(resources, false, List.of(extraArgs)));
  }

  /** Starts a set in which every process speaks only TLS. */
  public static SentinelSet startWithTls(String... extraArgs) {
    Resources resources = new Resources();
    return resources.closingOnFailure(() -> new SentinelSet(resources, true, List.of(extraArgs)));
  }

  /** Returns {@code redis[s]-sentinel://[:password@]host:port,host:port,host:port#name}. */
  public String url() {
    return nodes.get(0).url("-sentinel", sentinels) + "#" + NAME;
  }

  public String masterName() {
    return NAME;
  }

  public List<RedisServer> sentinels() {
    return List.copyOf(sentinels);
  }

  /** Returns the two data nodes, whatever their roles. */
  public List<RedisServer> nodes() {
    return nodes;
  }

  /** Returns the primary in the view of the first sentinel that runs. */
  public RedisServer primary() {
    return primaryOf(runningSentinels().findFirst().orElseThrow());
  }

  /** Returns the data node that is not the primary. */
  public RedisServer replica() {
    return other(primary());
  }

  /** Makes a planned failover, and returns the new primary once all sentinels name it. */
  public RedisServer failover() {
    RedisServer old = primary();
    // A sentinel can give a failover up. It refuses to begin another while one is under way.
    Waits.until(
        "a sentinel to make the failover",
        () -> {
          boolean switched = !primary().equals(old);
          if (!switched && roleOf(other(old)).equals("slave")) {
            beginFailover();
          }
          return switched;
        });
    return awaitPrimaryOtherThan(old);
  }

  /** Waits until every running sentinel names the other node, and returns that node. */
  public RedisServer awaitPrimaryOtherThan(RedisServer server) {
    RedisServer next = other(server);
    Waits.until(
        next + " to be promoted",
        () ->
            runningSentinels().allMatch(sentinel -> primaryOf(sentinel).equals(next))
                && roleOf(next).equals("master"));
    return next;
  }

  /** Waits until the replica follows the primary again, as after a failover or a restart. */
  public void awaitHealthy() {
    Waits.until("the replica to follow the primary", () -> replica().replicates(primary()));
  }

  public TrustManagerFactory trustManagers() {
    return nodes.get(0).trustManagers();
  }

  public Path certificateFile() {
    return nodes.get(0).certificateFile();
  }

  @Override
  public void close() {
    resources.close();
  }

  private RedisServer startNode(
      @Nullable TestCertificate certificate, @Nullable String config, List<String> args) {
    return resources.open(() -> RedisServer.start(certificate, config, args), RedisServer::close);
  }

  private static boolean knowsAll(RedisServer sentinel) {
    List<?> replicas = (List<?>) requireNonNull(sentinel.call("SENTINEL", "REPLICAS", NAME));
    return sentinel.info("sentinel").getOrDefault("master0", "").matches(".*=ok,.*sentinels=3")
        && replicas.size() == 1
        && field(replicas.get(0), "flags").equals(Optional.of("slave"))
        && field(replicas.get(0), "master-link-status").equals(Optional.of("ok"));
  }

  private static Optional<Object> field(Object pairs, String name) {
    List<?> list = (List<?>) pairs;
    return list.contains(name) ? Optional.of(list.get(list.indexOf(name) + 1)) : Optional.empty();
  }

  /** A sentinel disconnects the clients of a node whose role it changes. */
  private static String roleOf(RedisServer node) {
    try {
      return node.info("replication").getOrDefault("role", "");
    } catch (UncheckedIOException disconnected) {
      return "";
    }
  }

  private void beginFailover() {
    try {
      runningSentinels().findFirst().orElseThrow().call("SENTINEL", "FAILOVER", NAME);
    } catch (RedisCommandExecutionException notNow) {
      // One is under way, or no replica is good yet. The caller asks again.
    }
  }

  private Stream<RedisServer> runningSentinels() {
    return sentinels.stream().filter(RedisServer::isRunning);
  }

  private RedisServer primaryOf(RedisServer sentinel) {
    var address =
        (List<?>) requireNonNull(sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME));
    return nodes.get(Integer.parseInt((String) address.get(1)) == nodes.get(0).port() ? 0 : 1);
  }

  private RedisServer other(RedisServer node) {
    return nodes.get(nodes.get(0).equals(node) ? 1 : 0);
  }
}
