package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.READ;
import static dev.molt.internal.redis.Router.Purpose.WRITE;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.molt.internal.format.BoardLine;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Acquired;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Content;
import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Held;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.LeaseRequest;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Settled;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Unavailable;
import dev.molt.internal.store.Window;
import dev.molt.internal.store.Written;
import dev.molt.spi.StoreStats;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store on Redis, for standalone, Sentinel and Cluster alike. */
public final class RedisStore implements Store {
  private static final long KEEP_ALIVE_NANOS = MILLISECONDS.toNanos(GENERATION_LIFE_MILLIS / 6);
  private static final int RENEWED_AT_ONCE = 16;

  private final RedisOptions options;
  private final Scheduler scheduler;
  private final Connector connector;
  private final Primaries primaries;
  private final Router router;
  private final EntryReader reader;
  private final EntryWriter writer;
  private final Holding holding;
  private final DependencyCommands dependencies;
  private final Releases releases;
  private final Sweeper sweeper;
  private final Sharing sharing;
  private final Invalidator invalidator;
  final Heartbeat heartbeat;
  private final Watch keepAlive = new Watch(KEEP_ALIVE_NANOS, this::keepAlive);
  private final Set<Name> kept = ConcurrentHashMap.newKeySet();
  private final Set<Namespace> namespaces = ConcurrentHashMap.newKeySet();
  private volatile boolean open = true;

  private RedisStore(RedisOptions options, Scheduler scheduler) {
    this.options = options;
    this.scheduler = scheduler;
    connector = new Connector(options, scheduler.background());
    primaries = new Primaries(connector, options, scheduler, this::renewTokens);
    router = primaries.router;
    heartbeat = new Heartbeat(primaries, connector, options.namespace());
    reader = new EntryReader(router, connector::execute);
    holding = new Holding(router);
    dependencies = new DependencyCommands(router);
    writer = new EntryWriter(router, scheduler);
    releases = new Releases(router, connector);
    sweeper = new Sweeper(primaries, router, connector, scheduler);
    sharing = new Sharing(router, sweeper, scheduler, options.migrating());
    invalidator = new Invalidator(router, sharing, scheduler);
  }

  /** Waits a bounded time for the first connections, and returns whether or not Redis is up. */
  public static RedisStore open(RedisOptions options, Scheduler scheduler) {
    RedisStore store = new RedisStore(options, scheduler);
    store.resume();
    store.connector.started();
    store.heartbeat.start();
    return store;
  }

  @Override
  public void suspend() {
    primaries.stop().completeOnTimeout(false, 2, SECONDS).join();
  }

  @Override
  public void resume() {
    if (open) {
      scheduler
          .within(Connector.FIRST_CONNECT.multipliedBy(2).toNanos(), primaries.start(), false)
          .join();
    }
  }

  @Override
  public long readTimeoutNanos() {
    return connector.timeouts.read();
  }

  @Override
  public boolean declines(Address address) {
    Node node = primaries.ownerOf(slotOf(address));
    return node != null && node.isUnfit();
  }

  @Override
  public CompletableFuture<Fetched> read(Address address) {
    var unused = keepAlive.touch(System.nanoTime());
    return declines(address) ? completedFuture(Unavailable.DECLINED) : reader.read(address);
  }

  @Override
  public <T> CompletableFuture<T> together(Supplier<CompletableFuture<T>> calls) {
    return connector.onIoThread(calls);
  }

  @Override
  public Reach reach(Address address) {
    Reach entry = reach(slotOf(address));
    Reach plain = address.plain() == null ? entry : reach(Primaries.slotOf(address.plain()));
    return entry.compareTo(plain) > 0 ? entry : plain;
  }

  private Reach reach(int slot) {
    Node node = primaries.ownerOf(slot);
    return node == null ? Reach.DOWN : node.reach();
  }

  @Override
  public Optional<Name> historyOf(PlainKey plain) {
    Session session = router.isCluster() ? router.session(Primaries.slotOf(plain), WRITE) : null;
    return session == null ? Optional.empty() : session.historyToken();
  }

  @Override
  public CompletableFuture<Acquired> acquire(Address address, LeaseRequest request) {
    // A put's lease is part of an invalidation, so it keeps its order and gets the longer timeout.
    Router.Purpose purpose = request.fresh() ? WRITE : READ;
    Session known = router.session(slotOf(address), purpose);
    // Under an epoch that does not hold, the script would replace every token that it meets.
    if (known == null || (known.readsByScript() && primaries.epochs().current() == null)) {
      return completedFuture(declines(address) ? Unavailable.DECLINED : Unavailable.OUTAGE);
    }
    Script script = request.fresh() ? Script.FRESH : Script.ACQUIRE;
    List<Object> keys = EntryWriter.keys(address);
    if (request.exactMark()) {
      keys.add(address.generation().marks().in(address.stripe()));
    }
    Object[] arguments = {
      bytesOf(request.id()),
      request.holdMicros(),
      request.lifeMillis(),
      GENERATION_LIFE_MILLIS,
      requireNonNullElse(request.rejected(), ""),
      request.exactMark() ? "EXACT" : ""
    };
    return router.attempt(
        slotOf(address),
        purpose,
        (node, session) ->
            router
                .witnessed(session, purpose, script, keys, reply -> {}, arguments)
                .thenCompose(
                    reply ->
                        checked(
                            address,
                            LeaseReplies.acquired(
                                reply, session.offsetAt(reply, router.isCluster())),
                            session)),
        why -> {
          if (why == Unavailable.OUTAGE && request.holdMicros() > 0) {
            // A command that timed out still runs, and nobody must wait for its lease.
            release(address, request.id(), Lease.Ending.PASSED);
          }
          return why;
        });
  }

  /** Only the epoch's own script shows that a compact entry has not come back with a restart. */
  private CompletableFuture<Acquired> checked(Address address, Acquired acquired, Session session) {
    return acquired instanceof Fetched.Found && session.readsByScript() && address.plain() == null
        ? reader
            .read(address)
            .thenApply(read -> read instanceof Acquired same ? same : Unavailable.DECLINED)
        : completedFuture(acquired);
  }

  @Override
  public CompletableFuture<Answer> isHeld(Address address, Lease lease) {
    int slot = slotOf(address);
    Router.Step<Answer> step =
        (node, session) ->
            session
                .link
                .send(Router.fetch(session, List.of(address.leaseKey()), slot, false, null))
                .thenApply(found -> LeaseReplies.isHeld(found[0], lease, session));
    return router.attempt(slot, READ, step, why -> why);
  }

  @Override
  public CompletableFuture<Answer> fill(Address address, Lease lease, Content content) {
    sharing.filling(address, content);
    return writer.write(address, lease, content, null).thenApply(Written::answer);
  }

  @Override
  public CompletableFuture<Written> put(
      Address address, Lease lease, Content content, Contest contest) {
    sharing.filling(address, content);
    return writer.write(address, lease, content, contest);
  }

  @Override
  public CompletableFuture<Settled> settle(List<Claim> claims, long lifeMillis) {
    return dependencies.settle(claims, lifeMillis, scheduler.newId());
  }

  @Override
  public CompletableFuture<Settled> propose(Claim claim, long lifeMillis, long id) {
    return dependencies.settle(List.of(claim), lifeMillis, id);
  }

  @Override
  public CompletableFuture<Answer> areCurrent(Dependencies.Part listed) {
    return dependencies.areCurrent(listed);
  }

  @Override
  public CompletableFuture<Answer> sawForeign(
      Address address, Fetched.Loose bytes, boolean wanted) {
    return sharing.sawForeign(address, bytes, wanted);
  }

  @Override
  public void expectFills(Name generation) {
    sharing.expectFills(generation);
  }

  @Override
  public CompletableFuture<?> swept() {
    return sweeper.idle();
  }

  @Override
  public void release(Address address, long holder, Lease.Ending ending) {
    releases.send(address.leaseKey(), holder, ending);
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
    Namespace namespace = new Namespace(generation.head());
    if (namespaces.add(namespace)) {
      Futures.detach(invalidator.createRecords(namespace, Stripes.ALL));
    }
    Prefix.ofToken(generation).ifPresent(sharing::resume);
    return invalidator.keepAlive(generation, Stripes.ALL);
  }

  private void renewTokens(Node node) {
    long stripes = primaries.stripesOf(node);
    namespaces.forEach(one -> Futures.detach(invalidator.createRecords(one, stripes)));
    renewNext(List.copyOf(kept), 0, stripes);
  }

  /** A few at a time, so that thousands of caches do not hold the reads up. */
  private void renewNext(List<Name> generations, int from, long stripes) {
    int to = Math.min(from + RENEWED_AT_ONCE, generations.size());
    if (from < to && open) {
      var some =
          generations.subList(from, to).stream().map(one -> invalidator.keepAlive(one, stripes));
      Futures.onValue(
          Futures.all(some.toList()),
          done -> connector.run(() -> renewNext(generations, to, stripes)));
    }
  }

  private CompletableFuture<Boolean> keepAlive() {
    connector.run(() -> primaries.all().forEach(this::renewTokens));
    return Watch.PASSED;
  }

  @Override
  public void track(Tracker tracker) {
    reader.track(tracker);
  }

  @Override
  public void renewWindow(Address address, boolean ofPlainKey) {
    var unused = keepAlive.touch(System.nanoTime());
    holding.renew(address, ofPlainKey);
  }

  @Override
  public void reread(String tokenKey) {
    reader.reread(tokenKey);
  }

  @Override
  public void shutWindows(@Nullable Address except) {
    Node answered = except == null ? null : primaries.ownerOf(slotOf(except));
    for (Node node : primaries.all()) {
      Session session = node.breaker.forWrites();
      if (session != null && !node.equals(answered)) {
        session.tracking.shut();
      }
    }
  }

  @Override
  public CompletableFuture<Held> hold(Address address, Window window, Collection<Integer> names) {
    return holding.hold(address, window, names);
  }

  @Override
  public boolean isAlone(Name generation) {
    return sharing.isAlone(generation);
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public CompletableFuture<Optional<List<BoardLine>>> readBoard(Name board) {
    return router
        .get(Primaries.slotOf(0), List.of(board.in(0)))
        .handle(
            (found, failure) ->
                failure == null ? Optional.of(BoardLine.parseAll(found[0])) : Optional.empty());
  }

  @Override
  public CompletableFuture<Answer> post(Name board, BoardLine line) {
    return router
        .script(
            WRITE,
            Script.POST,
            List.of(board.in(0)),
            System.currentTimeMillis(),
            line.untilMillis(),
            line.id(),
            line.text())
        .<Answer>thenApply(reply -> Answer.Given.of(Request.number(reply.get(1)) == 1))
        .exceptionally(router::outcome);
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
    sweeper.close();
    suspend();
    connector.close();
  }

  private static int slotOf(Address address) {
    return Primaries.slotOf(address.stripe());
  }

  /** Says whether {@code SCAN} may be sent, without which no sweep runs. */
  public boolean canSweep() {
    return primaries.abilitiesOfAny().map(Abilities::scans).orElse(true);
  }

  static byte[] bytesOf(long id) {
    return ByteBuffer.allocate(Long.BYTES).putLong(id).array();
  }
}
