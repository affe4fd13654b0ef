package dev.molt.internal.redis;

import dev.molt.spi.RedisEndpoint;
import dev.molt.spi.RedisEndpoint.Host;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Asks a sentinel or a cluster node which primary owns which slots. It runs on the I/O thread. */
final class Discovery {

  /** The slots from {@code first} to {@code last} and their primary. */
  record Range(int first, int last, Host primary) {
    static Range all(Host primary) {
      return new Range(0, SlotHash.SLOT_COUNT - 1, primary);
    }
  }

  private record Informant(Host host, Link link) {}

  private final Connector connector;
  private final RedisOptions options;
  private List<Host> candidates;
  private int next;
  private @Nullable Informant informant;

  Discovery(Connector connector, RedisOptions options) {
    this.connector = connector;
    this.options = options;
    this.candidates = options.endpoint().hosts();
  }

  /** Tries the candidates in turn until one answers. */
  CompletableFuture<List<Range>> discover() {
    RedisEndpoint endpoint = options.endpoint();
    return endpoint.topology() == RedisEndpoint.Topology.STANDALONE
        ? CompletableFuture.completedFuture(List.of(Range.all(endpoint.hosts().get(0))))
        : discover(candidates.size() + (informant == null ? 0 : 1));
  }

  private CompletableFuture<List<Range>> discover(int attempts) {
    return connect()
        .thenCompose(this::ask)
        .exceptionallyCompose(
            failure -> {
              distrust();
              return attempts > 1
                  ? discover(attempts - 1)
                  : CompletableFuture.failedFuture(failure);
            });
  }

  /** Has the next question go to another candidate: this one may be cut off from the rest. */
  void distrust() {
    if (informant != null) {
      informant.link.close();
      informant = null;
    }
  }

  private boolean isSentinel() {
    return options.endpoint().topology() == RedisEndpoint.Topology.SENTINEL;
  }

  private CompletableFuture<Informant> connect() {
    if (informant != null) {
      return CompletableFuture.completedFuture(informant);
    }
    next %= candidates.size();
    Host host = candidates.get(next++);
    return (isSentinel() ? connector.toSentinel(host) : connector.toRedis(host, new Traffic()))
        .thenApply(
            link -> {
              informant = new Informant(host, link);
              return informant;
            });
  }

  private CompletableFuture<List<Range>> ask(Informant asked) {
    long timeout = options.writeTimeout().toNanos();
    if (isSentinel()) {
      String master = Objects.requireNonNull(options.endpoint().master());
      return asked
          .link
          .send(Request.of(CommandType.SENTINEL, "GET-MASTER-ADDR-BY-NAME", master), timeout)
          .thenApply(
              address -> {
                if (address.size() < 2) {
                  throw new IllegalStateException("no sentinel knows a primary named " + master);
                }
                return List.of(Range.all(host(address, asked.host)));
              });
    }
    return asked
        .link
        .send(Request.of(CommandType.CLUSTER, "SLOTS"), timeout)
        .thenApply(reply -> ranges(reply, asked.host));
  }

  private List<Range> ranges(List<Object> reply, Host asked) {
    if (reply.isEmpty()) {
      throw new IllegalStateException("the cluster has no slots assigned");
    }
    Set<Host> known = new LinkedHashSet<>(options.endpoint().hosts());
    List<Range> ranges = new ArrayList<>();
    for (Object element : reply) {
      List<?> range = (List<?>) element;
      range.stream().skip(2).forEach(node -> known.add(host((List<?>) node, asked)));
      ranges.add(
          new Range(
              (int) Request.number(range.get(0)),
              (int) Request.number(range.get(1)),
              host((List<?>) range.get(2), asked)));
    }
    candidates = List.copyOf(known);
    return ranges;
  }

  /** A node that does not know its own address is at the one that was asked. */
  private static Host host(List<?> address, Host asked) {
    String name = Request.text(address.get(0));
    return new Host(name.isEmpty() ? asked.name() : name, (int) Request.number(address.get(1)));
  }
}
