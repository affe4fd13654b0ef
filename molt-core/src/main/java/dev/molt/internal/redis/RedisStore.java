package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.READ;
import static dev.molt.internal.redis.Router.Purpose.WRITE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Read;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Unavailable;
import dev.molt.spi.StoreStats;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The store on Redis, for standalone, Sentinel and Cluster alike. */
public final class RedisStore implements Store {
  private static final long KEEP_ALIVE_NANOS = MILLISECONDS.toNanos(GENERATION_LIFE_MILLIS / 6);

  private final RedisOptions options;
  private final Connector connector;
  private final Primaries primaries;
  private final Router router;
  private final Reader reader;
  private final Invalidator invalidator;
  private final Set<Name> kept = ConcurrentHashMap.newKeySet();
  private volatile boolean open = true;

  private RedisStore(RedisOptions options, Scheduler scheduler) {
    this.options = options;
    connector = new Connector(options);
    primaries = new Primaries(connector, options, scheduler, this::renewTokens);
    router = new Router(primaries, options);
    reader = new Reader(router);
    invalidator = new Invalidator(router, primaries.isCluster(), scheduler);
  }

  /** Waits a bounded time for the first connections, and returns whether or not Redis is up. */
  public static RedisStore open(RedisOptions options, Scheduler scheduler) {
    RedisStore store = new RedisStore(options, scheduler);
    long limit = Connector.FIRST_CONNECT.multipliedBy(2).toNanos();
    scheduler.within(limit, store.primaries.start(), false).join();
    store.connector.started();
    store.keepAliveLater();
    return store;
  }

  @Override
  public CompletableFuture<Read> read(Address address) {
    return reader.read(address);
  }

  @Override
  public CompletableFuture<Acquired> acquire(Address address, LeaseRequest request) {
    // A put's lease is part of an invalidation, so it keeps its order and gets the longer timeout.
    Router.Purpose purpose = request.fresh() ? WRITE : READ;
    byte[] rejected = request.rejected();
    return router.attempt(
        slotOf(address),
        purpose,
        (node, session) ->
            router
                .script(
                    session,
                    purpose,
                    Script.ACQUIRE,
                    keys(address),
                    bytesOf(request.id()),
                    request.holdMicros(),
                    request.lifeMillis(),
                    GENERATION_LIFE_MILLIS,
                    rejected == null ? "" : rejected,
                    request.fresh() ? 1 : 0)
                .thenApply(reply -> LeaseReplies.acquired(reply, node, session)),
        why -> {
          if (why == Unavailable.OUTAGE && request.holdMicros() > 0) {
            // A command that timed out still runs, and nobody must wait for its lease.
            release(address, request.id(), Lease.Ending.PASSED);
          }
          return why;
        });
  }

  @Override
  public CompletableFuture<Answer> isHeld(Address address, Lease lease) {
    int slot = slotOf(address);
    return router.attempt(
        slot,
        READ,
        (node, session) -> {
          Fetch fetch = router.fetch(List.of(address.leaseKey()), slot, false);
          session.link.send(fetch);
          return fetch
              .values()
              .thenApply(
                  values ->
                      Answer.Given.of(
                          LeaseReplies.isHeld(values[0], lease.holder(), session.clock.now())));
        },
        why -> why);
  }

  @Override
  public CompletableFuture<Answer> fill(Address address, Lease lease, byte[] entry, long until) {
    return store(READ, address, lease, entry, until);
  }

  @Override
  public CompletableFuture<Answer> put(Address address, Lease lease, byte[] entry, long until) {
    return store(WRITE, address, lease, entry, until);
  }

  private CompletableFuture<Answer> store(
      Router.Purpose purpose, Address address, Lease lease, byte[] entry, long until) {
    Object[] arguments = {bytesOf(lease.id()), entry, until, purpose == WRITE ? 1 : 0};
    Consumer<List<Object>> witness =
        reply -> {
          if (address.witness() != null && wasStored(reply)) {
            address.witness().saw(address, new Read.Found(entry, Request.number(reply.get(0))), 0);
          }
        };
    return router.attempt(
        slotOf(address),
        purpose,
        (node, session) ->
            router
                .witnessed(session, purpose, Script.FILL, keys(address), witness, arguments)
                .thenApply(reply -> Answer.Given.of(wasStored(reply))),
        why -> why);
  }

  private static boolean wasStored(List<Object> reply) {
    return Request.number(reply.get(1)) == 1;
  }

  @Override
  public void release(Address address, long holder, Lease.Ending ending) {
    Futures.detach(
        router.attempt(
            slotOf(address),
            READ,
            (node, session) ->
                router.script(
                    session,
                    READ,
                    Script.RELEASE,
                    List.of(address.leaseKey()),
                    bytesOf(holder),
                    ending == Lease.Ending.FAILED ? 1 : 0,
                    ending == Lease.Ending.VETOED ? 1 : 0),
            why -> List.of()));
  }

  @Override
  public CompletableFuture<Invalidation.Result> invalidate(Invalidation invalidation) {
    return invalidator.send(invalidation);
  }

  @Override
  public boolean canReach(Invalidation invalidation) {
    return invalidator.canReach(invalidation);
  }

  @Override
  public CompletableFuture<?> keep(Name generation) {
    kept.add(generation);
    return invalidator.keepAlive(generation, Stripes.ALL);
  }

  private void renewTokens(Node node) {
    long stripes = primaries.stripesOf(node);
    kept.forEach(generation -> Futures.detach(invalidator.keepAlive(generation, stripes)));
  }

  private void keepAliveLater() {
    var unused =
        connector.after(
            KEEP_ALIVE_NANOS,
            () -> {
              primaries.all().forEach(this::renewTokens);
              keepAliveLater();
            });
  }

  @Override
  public void track(Tracker tracker) {
    reader.track(tracker);
  }

  @Override
  public long trackingEpoch(int stripe, long nowNanos) {
    Session session = router.session(Primaries.slotOf(stripe), READ);
    return session == null ? 0 : session.tracking.epoch(nowNanos);
  }

  @Override
  public String describe() {
    return options.endpoint().toString();
  }

  @Override
  public boolean isHealthy() {
    return primaries.isHealthy();
  }

  @Override
  public List<StoreStats.Node> nodes() {
    return primaries.all().stream()
        .map(Node::stats)
        .sorted(Comparator.comparing(StoreStats.Node::address))
        .toList();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
    primaries.close().completeOnTimeout(null, 2, SECONDS).join();
    connector.close();
  }

  private static int slotOf(Address address) {
    return Primaries.slotOf(address.stripe());
  }

  private static List<String> keys(Address address) {
    List<String> keys = new ArrayList<>(address.tokens().size() + 2);
    keys.add(address.entryKey());
    keys.add(address.leaseKey());
    for (int i = 0; i < address.tokens().size(); i++) {
      keys.add(address.tokenKey(i));
    }
    return keys;
  }

  static byte[] bytesOf(long id) {
    return ByteBuffer.allocate(Long.BYTES).putLong(id).array();
  }
}
