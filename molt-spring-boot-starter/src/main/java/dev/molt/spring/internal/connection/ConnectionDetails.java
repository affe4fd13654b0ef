package dev.molt.spring.internal.connection;

import static dev.molt.spring.internal.compat.BootType.call;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.molt.spi.RedisEndpoint;
import dev.molt.spi.RedisEndpoint.Host;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;

/** Reads Boot's Redis connection details, as Docker Compose and Testcontainers supply them. */
record ConnectionDetails(Object bean) {

  RedisEndpoint endpoint() {
    return servers().withCredentials(text(bean, "getUsername"), text(bean, "getPassword"));
  }

  private RedisEndpoint servers() {
    Object sentinel = call(bean, "getSentinel");
    if (sentinel != null) {
      return RedisEndpoint.sentinel(
              requireNonNullElse(text(sentinel, "getMaster"), ""), nodes(sentinel))
          .withSentinelCredentials(text(sentinel, "getUsername"), text(sentinel, "getPassword"))
          .withDatabase(number(sentinel, "getDatabase"));
    }
    Object cluster = call(bean, "getCluster");
    if (cluster != null) {
      return RedisEndpoint.cluster(nodes(cluster));
    }
    Object server =
        requireNonNull(call(bean, "getStandalone"), "Redis connection details are empty");
    return RedisEndpoint.standalone(
            requireNonNull(text(server, "getHost")), number(server, "getPort"))
        .withDatabase(number(server, "getDatabase"));
  }

  /** Boot 3.5 added this to the details. */
  @Nullable SslBundle sslBundle() {
    return (SslBundle) call(bean, "getSslBundle");
  }

  private static List<String> nodes(Object group) {
    List<?> nodes = (List<?>) requireNonNull(call(group, "getNodes"));
    return nodes.stream()
        .map(node -> new Host(requireNonNull(text(node, "host")), number(node, "port")).toString())
        .toList();
  }

  private static @Nullable String text(Object target, String getter) {
    return (String) call(target, getter);
  }

  private static int number(Object target, String getter) {
    return (Integer) requireNonNull(call(target, getter));
  }
}
