package dev.molt.internal.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.spi.RedisEndpoint.Host;
import dev.molt.spi.StoreStats;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One primary, and the probes that move its {@link Breaker}.
 *
 * <p>A failed command only starts a probe. If that fails, a fresh connection is probed, and only if
 * that fails too does the breaker open, so a pause of the JVM or one large value does not open it.
 * While it is open, fresh connections are tried in the background.
 */
final class Node {
  private static final Logger log = LoggerFactory.getLogger(Node.class);
  private static final long HEALTHY_INTERVAL = MILLISECONDS.toNanos(400);
  private static final long OPEN_INTERVAL = MILLISECONDS.toNanos(200);
  private static final long LEAST_INTERVAL = MILLISECONDS.toNanos(20);
  private static final long BETWEEN_REFUSALS = MILLISECONDS.toNanos(60_000);
  private static final int FRESH_PROBES = 3;

  /** What a node needs from the topology around it. */
  interface Owner {
    List<String> probeKeys(Node node);

    /** The node can be read again, or has another history. */
    void renewed(Node node);
  }

  final Host host;
  final Breaker<Session> breaker;
  private final Scheduler scheduler;
  private final Connector connector;
  private final RedisOptions options;
  private final Owner owner;
  private final Traffic traffic = new Traffic();
  private final CompletableFuture<Boolean> firstCheck = new CompletableFuture<>();
  private final AtomicBoolean checkDue = new AtomicBoolean();
  private volatile @Nullable Throwable refusal;
  private Future<?> nextCheck = CompletableFuture.completedFuture(false);
  private long refusalLoggedAt;
  private long checkedAt;

  /** The history under which this node was last read, or 0. */
  private long history;

  Node(
      Host host,
      Connector connector,
      RedisOptions options,
      Scheduler scheduler,
      Owner owner,
      boolean late) {
    this.host = host;
    this.connector = connector;
    this.options = options;
    this.scheduler = scheduler;
    this.owner = owner;
    breaker = new Breaker<>(scheduler::nanos, late);
    refusalLoggedAt = scheduler.nanos() - 2 * BETWEEN_REFUSALS;
  }

  /** Completes when the first connection has come about or failed. */
  CompletableFuture<Boolean> firstCheck() {
    return firstCheck;
  }

  /** Asks for a check soon. At most one is due or under way. */
  void suspect() {
    if (!checkDue.get() && checkDue.compareAndSet(false, true)) {
      connector.run(this::check);
    }
  }

  private void check() {
    nextCheck.cancel(false);
    if (breaker.state() instanceof Breaker.Retired) {
      return;
    }
    checkedAt = scheduler.nanos();
    Session current = breaker.forWrites();
    if (breaker.forReads() != null && current != null) {
      history = current.trust().history();
    }
    CompletableFuture<?> checked =
        current == null
            ? tryFresh(false)
            : probe(current, 1)
                .thenAccept(changed -> passed(current, changed))
                .exceptionallyCompose(
                    failure -> tryFresh(Failure.of(failure) == Failure.NO_ANSWER));
    Futures.onValue(checked, done -> checked());
  }

  private void checked() {
    firstCheck.complete(true);
    var unused = connector.after(LEAST_INTERVAL, () -> checkDue.set(false));
    nextCheck =
        connector.after(
            breaker.forWrites() == null ? OPEN_INTERVAL : HEALTHY_INTERVAL, this::suspect);
  }

  private CompletableFuture<Boolean> probe(Session target, int attempts) {
    Duration timeout = firstCheck.isDone() ? options.readTimeout() : options.writeTimeout();
    return target
        .probe(owner.probeKeys(this), Math.max(timeout.toNanos(), options.readTimeout().toNanos()))
        .exceptionallyCompose(
            failure ->
                attempts > 1 && Failure.of(failure) == Failure.NO_ANSWER
                    ? probe(target, attempts - 1)
                    : CompletableFuture.failedFuture(failure));
  }

  /** Notes an error reply. If the probe passes all the same, the log must say what is wrong. */
  void refused(Throwable error) {
    refusal = error;
    suspect();
  }

  private void passed(Session current, boolean historyChanged) {
    Throwable error = refusal;
    refusal = null;
    if (error != null && scheduler.nanos() - refusalLoggedAt > BETWEEN_REFUSALS) {
      refusalLoggedAt = scheduler.nanos();
      log.warn(
          "Redis at {} is up, but refuses some of Molt's commands: {}.",
          host,
          Failure.explain(error));
    }
    if (historyChanged) {
      current.tracking.forget();
      owner.renewed(this);
    }
  }

  private CompletableFuture<Void> tryFresh(boolean oldMayBeBusy) {
    return connector
        .toRedis(host, traffic)
        .thenCompose(link -> tryOn(link, oldMayBeBusy))
        .exceptionally(this::open);
  }

  private CompletableFuture<Void> tryOn(Link link, boolean oldMayBeBusy) {
    Session fresh = new Session(link, new Tracking(link, scheduler::newId), options);
    return probe(fresh, FRESH_PROBES)
        .thenAccept(changed -> consider(fresh, oldMayBeBusy))
        .whenComplete((adopted, failure) -> disconnect(failure == null ? null : fresh));
  }

  /** The server is well. The old connection stays if it is only busy, as with a large value. */
  private void consider(Session fresh, boolean oldMayBeBusy) {
    Session old = breaker.forWrites();
    boolean oldIsAlive =
        oldMayBeBusy
            && old != null
            && !old.link.lost().isDone()
            && System.nanoTime() - old.link.lastHeard() < options.writeTimeout().toNanos()
            && old.trust().history() == fresh.trust().history();
    if (oldIsAlive || breaker.state() instanceof Breaker.Retired) {
      fresh.link.close();
      return;
    }
    long found = fresh.trust().history();
    breaker.connected(fresh, history != 0 && found != 0 && found != history);
    refusal = null;
    Futures.onValue(fresh.link.lost(), lost -> suspect());
    disconnect(old);
    if (breaker.forReads() != null) {
      owner.renewed(this);
    } else {
      rejoin();
      var unused = connector.after(Breaker.REJOIN_NANOS, this::rejoin);
    }
  }

  private void rejoin() {
    OptionalLong since = breaker.outageSince();
    if (breaker.rejoin()) {
      owner.renewed(this);
      if (since.isPresent()) {
        long millis = (scheduler.nanos() - since.getAsLong()) / 1_000_000;
        log.info("Redis at {} is back after {} ms. Molt uses it again.", host, millis);
      }
    }
  }

  private @Nullable Void open(Throwable cause) {
    Session old = breaker.forWrites();
    if (breaker.failed(checkedAt)) {
      log.warn(
          "Redis at {} is unavailable: {}. Until it is back, reads go to the source under the load"
              + " limit and invalidations wait in the journal.",
          host,
          Failure.explain(cause));
    }
    disconnect(old);
    return null;
  }

  private static void disconnect(@Nullable Session old) {
    if (old != null) {
      old.link.close();
    }
  }

  Store.Reach reach() {
    Session current = breaker.forReads();
    if (current != null && current.link.isAnswering()) {
      return Store.Reach.UP;
    }
    if (breaker.isDown()) {
      return Store.Reach.DOWN;
    }
    return breaker.forWrites() == null ? Store.Reach.LOST : Store.Reach.STALLED;
  }

  StoreStats.Node stats() {
    Session current = breaker.forWrites();
    return new StoreStats.Node(
        host.toString(),
        breaker.forReads() == null,
        traffic.commands(),
        traffic.time(),
        current == null ? -1 : current.figure("used_memory"),
        current == null ? -1 : current.figure("maxmemory"),
        current == null ? -1 : current.figure("evicted_keys"));
  }

  /** Runs on the I/O thread. */
  void close(boolean replaced) {
    if (replaced && breaker.outageSince().isPresent()) {
      log.info("Redis at {} is no longer a primary. Molt uses its successor.", host);
    }
    Session old = breaker.forWrites();
    breaker.retire();
    nextCheck.cancel(false);
    disconnect(old);
    firstCheck.complete(false);
  }
}
