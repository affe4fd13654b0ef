package dev.molt.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lettuce.core.cluster.SlotHash;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Real Redis behind a proxy that imitates a hosted service. As with such services, a client's
 * connection outlasts a restart of the server behind it.
 *
 * <pre>{@code
 * try (HostedRedis redis = HostedRedis.start(Service.REDIS_ENTERPRISE.traits())) {
 *   connectTo(redis.url());
 * }
 * }</pre>
 */
public final class HostedRedis implements AutoCloseable {
  private final Resources resources;
  private final Set<Trait> traits;
  private final List<RedisServer> servers = new ArrayList<>();
  private final Set<HostedConnection> connections = ConcurrentHashMap.newKeySet();
  private final ServerSocket listener;
  private final List<String> ownShards;

  /** The scripts by their hashes, where they are kept. */
  final Map<String, String> scripts = new ConcurrentHashMap<>();

  final Interleaver interleaver = new Interleaver();

  private HostedRedis(Resources resources, Set<Trait> traits, List<String> ownShards) {
    this.resources = resources;
    this.traits = traits;
    for (int i = has(Trait.SHARDED) || has(Trait.IGNORES_HASH_TAGS) ? 2 : 1; i > 0; i--) {
      servers.add(resources.open(() -> RedisServer.start(), RedisServer::close));
    }
    this.ownShards = ownShards;
    ownShards.forEach(
        prefix -> servers.add(resources.open(() -> RedisServer.start(), RedisServer::close)));
    try {
      listener = new ServerSocket(0, 512, Ports.address());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Processes.daemon("hosted-accept", this::accept);
  }

  /**
   * Each of {@code ownShards} adds a shard for the keys or hash tags with that prefix. It stands
   * for one of very many shards, on which none of Molt's stripes lies. {@code SCAN} does not reach
   * it.
   */
  public static HostedRedis start(Set<Trait> traits, String... ownShards) {
    Resources resources = new Resources();
    return resources.closingOnFailure(() -> new HostedRedis(resources, traits, List.of(ownShards)));
  }

  public String url() {
    return "redis://" + Ports.HOST + ":" + port();
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Returns the real servers. */
  public List<RedisServer> servers() {
    return List.copyOf(servers);
  }

  /** Returns the server that a key lies on. */
  public RedisServer ownerOf(String key) {
    return servers.get(shardOf(key));
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** A proxy that does not check slots has a hash of its own. */
  int shardOf(String key) {
    int open = key.indexOf('{');
    int close = key.indexOf('}', open + 1);
    String hashed =
        open < 0 || close <= open + 1 || has(Trait.IGNORES_HASH_TAGS)
            ? key
            : key.substring(open + 1, close);
    int shared = servers.size() - ownShards.size();
    for (String prefix : ownShards) {
      if (hashed.startsWith(prefix)) {
        return shared + ownShards.indexOf(prefix);
      }
    }
    int hash = has(Trait.CHECKS_SLOTS) ? slotOf(key) / 64 : (hashed.hashCode() * 0x9E3779B9) >>> 20;
    return hash % shared;
  }

  static int slotOf(String key) {
    return SlotHash.getSlot(key.getBytes(ISO_8859_1));
  }

  private void accept() {
    try {
      while (true) {
        HostedConnection connection = new HostedConnection(this, listener.accept());
        connections.add(connection);
        Processes.daemon(
            "hosted-connection",
            () -> {
              connection.run();
              connections.remove(connection);
            });
      }
    } catch (IOException closed) {
      dropConnections();
    }
  }

  /** Closes the clients' connections. */
  public void dropConnections() {
    connections.forEach(HostedConnection::close);
  }

  @Override
  public void close() {
    try (resources;
        listener) {
      dropConnections();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
