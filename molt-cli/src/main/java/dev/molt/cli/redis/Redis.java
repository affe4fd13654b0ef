package dev.molt.cli.redis;

import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Stripes;
import dev.molt.spi.RedisEndpoint;
import dev.molt.spi.RedisEndpoint.Host;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The primaries of a server, a Sentinel set or a Cluster, as they were when the command began. */
public final class Redis implements AutoCloseable {
  private static final Pattern REDIRECT = Pattern.compile("(?:ASK|MOVED) \\d+ (.*):(\\d+)");

  private final Dialer dialer;
  private final NavigableMap<Long, Host> ownersByFirstSlot = new TreeMap<>();
  private final Map<Host, Node> nodes = new HashMap<>();

  private Redis(Dialer dialer) {
    this.dialer = dialer;
  }

  public static Redis open(Dialer dialer) {
    Redis redis = new Redis(dialer);
    try {
      redis.discover(dialer.endpoint().hosts());
      return redis;
    } catch (RuntimeException e) {
      redis.close();
      throw e;
    }
  }

  /** Asks the hosts in turn until one can be reached. */
  private void discover(List<Host> hosts) {
    Host host = hosts.get(0);
    try {
      switch (endpoint().topology()) {
        case STANDALONE -> ownersByFirstSlot.put(0L, node(host).host());
        case SENTINEL -> askSentinel(host);
        case CLUSTER -> askCluster(host);
      }
    } catch (Failure e) {
      if (hosts.size() == 1 || e.exit() != Exit.UNREACHABLE) {
        throw e;
      }
      discover(hosts.subList(1, hosts.size()));
    }
  }

  private void askSentinel(Host sentinel) {
    String name = Objects.requireNonNull(endpoint().master());
    List<Object> address =
        dialer.toSentinel(sentinel).call(CommandType.SENTINEL, "GET-MASTER-ADDR-BY-NAME", name);
    if (address.size() < 2) {
      throw new Failure(Exit.UNREACHABLE, "No Sentinel knows a primary named '" + name + "'.");
    }
    ownersByFirstSlot.put(0L, host(address, sentinel));
  }

  private void askCluster(Host seed) {
    long covered = 0;
    for (Object element : node(seed).call(CommandType.CLUSTER, "SLOTS")) {
      List<?> range = (List<?>) element;
      ownersByFirstSlot.put((Long) range.get(0), host((List<?>) range.get(2), seed));
      covered += (Long) range.get(1) - (Long) range.get(0) + 1;
    }
    if (covered != SlotHash.SLOT_COUNT) {
      throw new Failure(Exit.REFUSED, "Some slots of the Cluster at " + seed + " have no primary.");
    }
  }

  /** A node that does not know its own address is at the one that was asked. */
  private static Host host(List<?> address, Host asked) {
    String name = Text.ofReply(address.get(0));
    return new Host(
        name.isEmpty() ? asked.name() : name, Integer.parseInt(Text.ofReply(address.get(1))));
  }

  public RedisEndpoint endpoint() {
    return dialer.endpoint();
  }

  Duration timeout() {
    return dialer.timeout();
  }

  public List<Node> primaries() {
    return ownersByFirstSlot.values().stream().distinct().map(this::node).toList();
  }

  public Node ownerOf(String key) {
    return ownerOf(Text.bytes(key));
  }

  public Node ownerOf(byte[] key) {
    return node(
        Objects.requireNonNull(ownersByFirstSlot.floorEntry((long) SlotHash.getSlot(key)))
            .getValue());
  }

  private Node node(Host host) {
    return nodes.computeIfAbsent(host, dialer::toRedis);
  }

  public Optional<byte[]> get(String key) {
    return get(Text.bytes(key));
  }

  public Optional<byte[]> get(byte[] key) {
    // Unlike GET, MGET takes a key of another type for a missing one, as an application does.
    return call(key, redis -> redis.mget(key)).get(0).optional();
  }

  public boolean exists(String key) {
    return call(Text.bytes(key), redis -> redis.exists(Text.bytes(key))) > 0;
  }

  /** Says whether a token exists in some stripe. */
  public boolean exists(Name token) {
    return exist(Stripes.in(Stripes.ALL).mapToObj(token::in).toList()).contains(true);
  }

  /** Says for each key whether it exists, in one round trip to each primary. */
  public List<Boolean> exist(List<String> keys) {
    Map<String, Boolean> found = new HashMap<>();
    keys.stream()
        .collect(Collectors.groupingBy(this::ownerOf))
        .forEach(
            (node, own) -> {
              List<byte[]> names = own.stream().map(Text::bytes).toList();
              Optional<List<Long>> counts =
                  Refusal.ifAllowed(() -> node.forEach(names, (redis, key) -> redis.exists(key)));
              for (int i = 0; i < own.size(); i++) {
                // Asked alone, a key is followed to its new slot, or fails with Redis's reason.
                found.put(
                    own.get(i), counts.isPresent() ? counts.get().get(i) > 0 : exists(own.get(i)));
              }
            });
    return keys.stream().map(key -> found.getOrDefault(key, false)).toList();
  }

  /** Runs a command on one key, following it if its slot is on the move. */
  public <T> T call(
      byte[] key, Function<RedisAsyncCommands<byte[], byte[]>, RedisFuture<T>> command) {
    Node owner = ownerOf(key);
    try {
      return owner.call(command);
    } catch (Refusal e) {
      Matcher redirect = REDIRECT.matcher(e.reply());
      if (!redirect.matches()) {
        throw e;
      }
      Node target = node(host(List.of(redirect.group(1), redirect.group(2)), owner.host()));
      target.call(RedisAsyncCommands::asking);
      return target.call(command);
    }
  }

  @Override
  public void close() {
    dialer.close();
  }
}
