package dev.molt.internal.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Store;
import dev.molt.spi.RedisEndpoint.Host;
import dev.molt.spi.StoreStats;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One primary and its breaker.
 *
 * <p>A failed command only starts a probe. If that fails, a fresh connection is probed, and only if
 * that fails too does the breaker open, so a pause of the JVM or one large value does not open it.
 * While it is open, fresh connections are tried in the background. When one works, invalidations
 * use it at once, but reads wait until the other instances' journals have had time to land.
 */
final class Node {
  static final long REJOIN_NANOS = MILLISECONDS.toNanos(2000);

  private static final Logger log = LoggerFactory.getLogger(Node.class);
  private static final long HEALTHY_INTERVAL = MILLISECONDS.toNanos(400);
  private static final long OPEN_INTERVAL = MILLISECONDS.toNanos(200);
  private static final long LEAST_INTERVAL = MILLISECONDS.toNanos(20);
  private static final long BETWEEN_REFUSALS = MILLISECONDS.toNanos(60_000);
  private static final int FRESH_PROBES = 3;

  /** What a node needs from the topology around it. */
  interface Owner {
    List<String> probeKeys(Node node);

    long newId();

    /** The node can be read again, or has another history. */
    void renewed(Node node);
  }

  final Host host;

  private final Connector connector;
  private final RedisOptions options;
  private final Owner owner;
  private final Traffic traffic = new Traffic();
  private final CompletableFuture<Boolean> firstCheck = new CompletableFuture<>();
  private final AtomicBoolean checkDue = new AtomicBoolean();

  private volatile @Nullable Session session;
  private volatile boolean readable;
  private volatile @Nullable Throwable refusal;
  private volatile long recoveringUntil = System.nanoTime();

  private Future<?> nextCheck = CompletableFuture.completedFuture(false);
  private long refusalLoggedAt = System.nanoTime() - 2 * BETWEEN_REFUSALS;
  private boolean mustRejoin;
  private boolean inOutage;
  private long outageStart;
  private boolean closed;

  /** A node that is found after start-up has taken over from another, so it rejoins too. */
  Node(Host host, Connector connector, RedisOptions options, Owner owner, boolean late) {
    this.host = host;
    this.connector = connector;
    this.options = options;
    this.owner = owner;
    this.mustRejoin = late;
  }

  /** Returns the session for reads and leases, or null while the breaker is open. */
  @Nullable Session forReads() {
    // In this order, a session that is still rejoining is never taken for a readable one.
    Session current = session;
    return readable ? current : null;
  }

  /** Returns the session for invalidations, or null if there is no connection. */
  @Nullable Session forWrites() {
    return session;
  }

  boolean isRecovering() {
    return System.nanoTime() - recoveringUntil < 0;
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
    if (closed) {
      return;
    }
    Session current = session;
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
    nextCheck = connector.after(session == null ? OPEN_INTERVAL : HEALTHY_INTERVAL, this::suspect);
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
    if (error != null && System.nanoTime() - refusalLoggedAt > BETWEEN_REFUSALS) {
      refusalLoggedAt = System.nanoTime();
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
        .thenCompose(
            link -> {
              Session fresh = new Session(link, new Tracking(link, owner::newId), options);
              return probe(fresh, FRESH_PROBES)
                  .thenAccept(changed -> consider(fresh, oldMayBeBusy))
                  .whenComplete(
                      (adopted, failure) -> {
                        if (failure != null) {
                          link.close();
                        }
                      });
            })
        .exceptionally(
            failure -> {
              open(failure);
              return null;
            });
  }

  /** The server is well. The old connection stays if it is only busy, as with a large value. */
  private void consider(Session fresh, boolean oldMayBeBusy) {
    Session old = session;
    boolean oldIsAlive =
        oldMayBeBusy
            && old != null
            && !old.link.lost().isDone()
            && System.nanoTime() - old.link.lastHeard() < options.writeTimeout().toNanos()
            && old.trust().history() == fresh.trust().history();
    if (closed || oldIsAlive) {
      fresh.link.close();
      return;
    }
    session = fresh;
    refusal = null;
    Futures.onValue(fresh.link.lost(), lost -> suspect());
    if (old != null) {
      old.link.close();
    }
    if (mustRejoin) {
      var unused = connector.after(REJOIN_NANOS, () -> resume(fresh));
    } else {
      resume(fresh);
    }
  }

  private void resume(Session fresh) {
    if (!fresh.equals(session)) {
      return;
    }
    if (mustRejoin) {
      recoveringUntil = System.nanoTime() + Store.RECOVERY_MICROS * 1000;
    }
    if (inOutage) {
      long millis = Duration.ofNanos(System.nanoTime() - outageStart).toMillis();
      log.info("Redis at {} is back after {} ms. Molt uses it again.", host, millis);
    }
    mustRejoin = false;
    inOutage = false;
    owner.renewed(this);
    readable = true;
  }

  private void open(Throwable cause) {
    disconnect();
    mustRejoin = true;
    if (!inOutage && !closed) {
      inOutage = true;
      outageStart = System.nanoTime();
      log.warn(
          "Redis at {} is unavailable: {}. Until it is back, reads go to the source under the load"
              + " limit and invalidations wait in the journal.",
          host,
          Failure.explain(cause));
    }
  }

  private void disconnect() {
    Session old = session;
    readable = false;
    session = null;
    if (old != null) {
      old.link.close();
    }
  }

  StoreStats.Node stats() {
    Session current = session;
    return new StoreStats.Node(
        host.toString(),
        !readable,
        traffic.commands(),
        traffic.time(),
        current == null ? -1 : current.figure("used_memory"),
        current == null ? -1 : current.figure("maxmemory"),
        current == null ? -1 : current.figure("evicted_keys"));
  }

  /** Runs on the I/O thread. */
  void close(boolean replaced) {
    if (replaced && inOutage) {
      log.info("Redis at {} is no longer a primary. Molt uses its successor.", host);
    }
    closed = true;
    nextCheck.cancel(false);
    disconnect();
    firstCheck.complete(false);
  }
}
