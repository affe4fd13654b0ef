package dev.molt.spring.internal.connection;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.util.StringUtils.hasText;

import dev.molt.spi.RedisEndpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The properties {@code spring.data.redis.*} that say where Redis is. As in Boot, Sentinel wins
 * over Cluster, and Cluster over a URL or a host.
 */
record RedisAddress(
    @Nullable String url,
    @Nullable String host,
    @Nullable Integer port,
    @Nullable Integer database,
    @Nullable String username,
    @Nullable String password,
    @Nullable Sentinel sentinel,
    @Nullable Cluster cluster) {

  static final RedisAddress LOCALHOST =
      new RedisAddress(null, null, null, null, null, null, null, null);

  record Sentinel(
      @Nullable String master,
      @Nullable List<String> nodes,
      @Nullable String username,
      @Nullable String password) {}

  record Cluster(@Nullable List<String> nodes) {}

  RedisEndpoint toEndpoint() {
    RedisEndpoint endpoint;
    if (sentinel != null && (hasText(sentinel.master()) || !listed(sentinel.nodes()).isEmpty())) {
      endpoint =
          RedisEndpoint.sentinel(
              requireNonNullElse(sentinel.master(), ""), listed(sentinel.nodes()));
      endpoint = endpoint.withSentinelCredentials(sentinel.username(), sentinel.password());
    } else if (cluster != null && !listed(cluster.nodes()).isEmpty()) {
      return RedisEndpoint.cluster(listed(cluster.nodes())).withCredentials(username, password);
    } else if (hasText(url)) {
      RedisEndpoint parsed = RedisEndpoint.parse(url.strip());
      return database != null && parsed.database() == 0 ? parsed.withDatabase(database) : parsed;
    } else {
      endpoint =
          RedisEndpoint.standalone(
              hasText(host) ? host.strip() : "localhost", requireNonNullElse(port, 6379));
    }
    return endpoint
        .withDatabase(requireNonNullElse(database, 0))
        .withCredentials(username, password);
  }

  private static List<String> listed(@Nullable List<String> nodes) {
    return requireNonNullElse(nodes, List.of());
  }

  /** Keeps the passwords out of logs. */
  @Override
  public String toString() {
    return "RedisAddress";
  }
}
