package dev.molt.spring.internal.connection;

import static dev.molt.spring.internal.compat.BootType.call;
import static java.util.Objects.requireNonNull;

import dev.molt.spring.internal.connection.RedisAddress.Cluster;
import dev.molt.spring.internal.connection.RedisAddress.Sentinel;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;

/** Reads Boot's Redis connection details, as Docker Compose and Testcontainers supply them. */
record ConnectionDetails(Object bean) {

  RedisAddress address() {
    String username = (String) call(bean, "getUsername");
    String password = (String) call(bean, "getPassword");
    Object sentinel = call(bean, "getSentinel");
    if (sentinel != null) {
      Sentinel sentinels =
          new Sentinel(
              (String) call(sentinel, "getMaster"),
              nodes(sentinel),
              (String) call(sentinel, "getUsername"),
              (String) call(sentinel, "getPassword"));
      Integer database = (Integer) call(sentinel, "getDatabase");
      return new RedisAddress(null, null, null, database, username, password, sentinels, null);
    }
    Object cluster = call(bean, "getCluster");
    if (cluster != null) {
      return new RedisAddress(
          null, null, null, null, username, password, null, new Cluster(nodes(cluster)));
    }
    Object server =
        requireNonNull(call(bean, "getStandalone"), "Redis connection details are empty");
    return new RedisAddress(
        null,
        (String) call(server, "getHost"),
        (Integer) call(server, "getPort"),
        (Integer) call(server, "getDatabase"),
        username,
        password,
        null,
        null);
  }

  /** Boot 3.5 added this to the details. */
  @Nullable SslBundle sslBundle() {
    return (SslBundle) call(bean, "getSslBundle");
  }

  private static List<String> nodes(Object group) {
    List<?> nodes = (List<?>) requireNonNull(call(group, "getNodes"));
    return nodes.stream()
        .map(
            n ->
                RedisAddress.node(requireNonNull(call(n, "host")), requireNonNull(call(n, "port"))))
        .toList();
  }
}
