package dev.molt.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import dev.molt.spi.RedisEndpoint.Host;
import dev.molt.spi.RedisEndpoint.Topology;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which primary owns each slot, and keeps that up to date. Standalone and Sentinel are the
 * case of one primary for all slots. Replicas are never connected to for reads. Only the I/O thread
 * changes its state.
 */
final class Primaries implements Node.Owner {
  private static final Logger log = LoggerFactory.getLogger(Primaries.class);
  private static final long TICK_NANOS = MILLISECONDS.toNanos(200);
  private static final long CLUSTER_REFRESH_NANOS = MILLISECONDS.toNanos(2000);
  private static final long GUEST_NANOS = MILLISECONDS.toNanos(30_000);
  private static final int[] SLOTS =
      Stripes.in(Stripes.ALL).map(stripe -> SlotHash.getSlot(Stripes.tag(stripe))).toArray();

  private final Connector connector;
  private final RedisOptions options;
  private final Scheduler scheduler;
  private final Discovery discovery;
  private final Consumer<Node> renewed;
  private final Map<Host, Node> nodes = new ConcurrentHashMap<>();

  /** Nodes that a redirect named, and when. They may own no slot yet. */
  private final Map<Host, Long> guests = new HashMap<>();

  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private volatile @Nullable Node[] owners = new Node[SlotHash.SLOT_COUNT];
  private SlotOwners known = new SlotOwners(List.of(), Set.of());
  private long refreshedAt;
  private boolean redirected;
  private boolean undiscovered;
  private boolean closed;

  Primaries(
      Connector connector, RedisOptions options, Scheduler scheduler, Consumer<Node> renewed) {
    this.connector = connector;
    this.options = options;
    this.scheduler = scheduler;
    this.renewed = renewed;
    this.discovery = new Discovery(connector, options);
  }

  /** Completes when every primary has been tried once. */
  CompletableFuture<Boolean> start() {
    connector.run(this::refresh);
    return started;
  }

  static int slotOf(int stripe) {
    return SLOTS[stripe];
  }

  /** Takes text or a plain key. */
  static int slotOf(Object key) {
    return SlotHash.getSlot(
        key instanceof PlainKey plain ? plain.bytes() : key.toString().getBytes(UTF_8));
  }

  boolean isCluster() {
    return options.endpoint().topology() == Topology.CLUSTER;
  }

  @Nullable Node ownerOf(int slot) {
    return owners[slot];
  }

  Collection<Node> all() {
    return nodes.values();
  }

  long stripesOf(Node node) {
    return Stripes.in(Stripes.ALL)
        .filter(stripe -> node.equals(ownerOf(slotOf(stripe))))
        .mapToLong(Stripes::only)
        .sum();
  }

  boolean isHealthy() {
    return allOwners(Breaker::forReads);
  }

  private boolean allOwners(Function<Breaker<Session>, @Nullable Session> usable) {
    return Arrays.stream(SLOTS)
        .mapToObj(this::ownerOf)
        .allMatch(node -> node != null && usable.apply(node.breaker) != null);
  }

  /** Completes on the I/O thread with the node that a redirect names. Any thread may call it. */
  CompletableFuture<Node> follow(Throwable redirect, Node from) {
    Host host =
        SlotOwners.redirectedTo(String.valueOf(Futures.causeOf(redirect).getMessage()), from.host);
    return CompletableFuture.supplyAsync(
        () -> {
          redirected = true;
          guests.put(host, System.nanoTime());
          return node(host);
        },
        connector::execute);
  }

  private Node node(Host host) {
    return nodes.computeIfAbsent(
        host,
        unused -> {
          Node node = new Node(host, connector, options, scheduler, this, started.isDone());
          node.suspect();
          return node;
        });
  }

  private void tick() {
    if (closed) {
      return;
    }
    boolean ownerIsDown = !allOwners(Breaker::forWrites);
    if (ownerIsDown) {
      discovery.distrust();
    }
    // A deposed primary keeps answering until a sentinel demotes it, so sentinels are always asked.
    boolean due = System.nanoTime() - refreshedAt > CLUSTER_REFRESH_NANOS;
    if (ownerIsDown || redirected || due || !isCluster()) {
      refresh();
    } else {
      var unused = connector.after(TICK_NANOS, this::tick);
    }
  }

  private void refresh() {
    redirected = false;
    refreshedAt = System.nanoTime();
    var asked = discovery.discover().thenAccept(this::apply).exceptionally(this::notDiscovered);
    Futures.detach(asked.thenRun(this::refreshed));
  }

  private void refreshed() {
    if (!started.isDone()) {
      var tried = Futures.all(all().stream().map(Node::firstCheck).toList());
      Futures.onValue(tried, all -> started.complete(true));
    }
    if (options.endpoint().topology() != Topology.STANDALONE) {
      var unused = connector.after(TICK_NANOS, this::tick);
    }
  }

  private @Nullable Void notDiscovered(Throwable cause) {
    if (!undiscovered && !closed) {
      log.warn(
          "Molt cannot learn the primaries of {}: {}. It keeps asking.",
          options.endpoint(),
          Failure.explain(cause));
    }
    undiscovered = true;
    return null;
  }

  private void apply(SlotOwners discovered) {
    if (closed) {
      return;
    }
    if (undiscovered) {
      log.info("Molt has learned the primaries of {}.", options.endpoint());
      undiscovered = false;
    }
    List<Host> primaries = discovered.primaries();
    if (!discovered.ranges().equals(known.ranges())) {
      List<Host> before = known.primaries();
      if (!before.isEmpty() && !Set.copyOf(before).equals(Set.copyOf(primaries))) {
        log.info("The primaries are now {}, and were {}.", primaries, before);
      }
      known = discovered;
      route();
    }
    guests.values().removeIf(namedAt -> System.nanoTime() - namedAt > GUEST_NANOS);
    for (Node node : new ArrayList<>(all())) {
      if (primaries.contains(node.host)) {
        guests.remove(node.host);
      } else if (!guests.containsKey(node.host)) {
        nodes.remove(node.host);
        node.close(true);
      }
    }
  }

  private void route() {
    @Nullable Node[] next = new Node[SlotHash.SLOT_COUNT];
    for (SlotOwners.Range range : known.ranges()) {
      Arrays.fill(next, range.first(), range.last() + 1, node(range.primary()));
    }
    owners = next;
    for (Node node : all()) {
      Session session = node.breaker.forReads();
      if (session != null) {
        // Changes made while a slot was elsewhere were not reported on this connection.
        session.tracking.forget();
        renewed.accept(node);
      }
    }
  }

  @Override
  public List<String> probeKeys(Node node) {
    Name probe = options.namespace().probe();
    // Keys of two slots expose a cluster node that was given as a single server.
    return isCluster()
        ? List.of(probe.in(Long.numberOfTrailingZeros(stripesOf(node)) % Stripes.COUNT))
        : List.of(probe.in(0), probe.in(1));
  }

  @Override
  public void renewed(Node node) {
    renewed.accept(node);
  }

  /** Completes when all connections are closing. */
  CompletableFuture<Void> close() {
    return CompletableFuture.runAsync(
        () -> {
          closed = true;
          discovery.distrust();
          all().forEach(node -> node.close(false));
        },
        connector::run);
  }
}
