package dev.molt.internal.redis;

import static dev.molt.internal.redis.Router.Purpose.WRITE;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.molt.internal.format.PlainKey;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import io.lettuce.core.RedisException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Stands for the history of a server that has no usable replication id (P3).
 *
 * <p>A restart or a failover keeps keys but loses scripts. So entries are read through a script
 * whose text holds a random id, the epoch, and which only the epoch's creator ever sends. A server
 * that answers {@code NOSCRIPT} may have undone a delete, and a new epoch begins. A note names the
 * present one, so an instance that starts empties nothing.
 *
 * <p>Some servers keep their scripts. So an epoch also ends after an outage, and when the note has
 * counted fewer looks than this instance has seen.
 */
final class Epochs {

  private static final long INTERVAL_NANOS = MILLISECONDS.toNanos(400);
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(200);
  private static final long NOTE_MILLIS = DAYS.toMillis(30);

  /** More epochs than this, each soon after the last, are no restarts. */
  private static final int MOST_IN_A_ROW = 5;

  private static final long CALM_NANOS = MILLISECONDS.toNanos(10_000);

  private static final int MOST_PLAIN_KEYS = 256;

  /** One epoch, with the script that reads under it. */
  record Epoch(Trust trust, Script.Source reader) {
    static Epoch of(long id) {
      return new Epoch(
          Trust.of(id),
          Script.Source.of("return redis.call('MGET', unpack(KEYS)) -- " + Long.toHexString(id)));
    }
  }

  private final Router router;
  private final Connector connector;
  private final Scheduler scheduler;
  private final Runnable onBegin;
  final Watch watch = new Watch(INTERVAL_NANOS, this::lookSoon);
  private volatile Epoch last;
  private volatile boolean valid;

  /** The latest plain keys whose shard lacked the script. It may be one on which no stripe lies. */
  private final Deque<PlainKey> unreached = new ArrayDeque<>();

  private boolean ended;
  private long looks;
  private long begunAt;
  private int begunInARow;
  private CompletableFuture<Boolean> looking = Watch.PASSED;

  Epochs(Router router, Connector connector, Scheduler scheduler, Runnable onBegin) {
    this.router = router;
    this.connector = connector;
    this.scheduler = scheduler;
    this.onBegin = onBegin;
    last = Epoch.of(scheduler.newId());
  }

  /** Returns null while none is known to hold. */
  @Nullable Epoch current() {
    return valid ? last : null;
  }

  Epoch last() {
    return last;
  }

  /** Invalidations need no valid epoch, so they go on under the last one. */
  Trust trust() {
    return last.trust;
  }

  /** Ends an epoch whose script was missing on this key's shard, which then gets the next one's. */
  void lostAt(Object key, Trust trust) {
    if (key instanceof PlainKey plain) {
      connector.execute(
          () -> {
            unreached.remove(plain);
            unreached.addFirst(plain);
            if (unreached.size() > MOST_PLAIN_KEYS) {
              unreached.removeLast();
            }
          });
    }
    end(trust);
  }

  /** Ends an epoch, unless it has ended already. */
  void end(Trust trust) {
    connector.execute(
        () -> {
          if (trust.equals(last.trust)) {
            valid = false;
            ended = true;
            var unused = look();
          }
        });
  }

  private CompletableFuture<Boolean> lookSoon() {
    return connector.onIoThread(this::look);
  }

  /** Completes with whether an epoch holds. It runs on the I/O thread. */
  CompletableFuture<Boolean> look() {
    Session session = router.session(Primaries.slotOf(0), WRITE);
    if (looking.isDone() && session != null) {
      String note = session.abilities.notes().epoch().in(0);

      looking =
          ask(note, "")
              .thenCompose(reply -> reply.size() > 1 ? completedFuture(reply) : begin(note))
              .thenAccept(reply -> adopt((byte[]) reply.get(1)))
              .handle((adopted, failure) -> looked(failure));
    }
    return looking;
  }

  private CompletableFuture<List<Object>> ask(String note, Object proposal) {
    Object[] arguments = {
      ended ? RedisStore.bytesOf(last.trust.history()) : "", looks, proposal, NOTE_MILLIS
    };
    return router.unwatched(
        Primaries.slotOf(0),
        (node, session) ->
            router.witnessed(session, WRITE, Script.EPOCH, List.of(note), reply -> {}, arguments));
  }

  /**
   * Every shard gets the script before the note names it. One that is down ends the epoch when it
   * returns.
   */
  private CompletableFuture<List<Object>> begin(String note) {
    valid = false;
    long now = scheduler.nanos();
    begunInARow = now - begunAt < CALM_NANOS ? begunInARow + 1 : 1;
    begunAt = now;
    if (begunInARow > MOST_IN_A_ROW) {
      router.complain(
          new RedisException(
              "it keeps losing scripts or keys as if it had restarted, which empties the caches"));
    }
    Epoch next = Epoch.of(scheduler.newId());
    List<Object> keys = new ArrayList<>(unreached);
    for (int stripe = 0; stripe < (router.isApart() ? Stripes.COUNT : 1); stripe++) {
      keys.add(router.probeKey().in(stripe));
    }
    List<CompletableFuture<?>> sent = new ArrayList<>();
    for (Object key : keys) {
      Request call = next.reader.call(false, List.of(key));
      sent.add(
          router.unwatched(
              Primaries.slotOf(key),
              (node, session) -> session.link.send(call, router.timeout(WRITE))));
    }
    return Futures.all(sent)
        .handle((all, failure) -> RedisStore.bytesOf(next.trust.history()))
        .thenComposeAsync(id -> ask(note, id), connector::execute);
  }

  private void adopt(byte[] note) {
    ByteBuffer fields = ByteBuffer.wrap(note);
    long id = fields.getLong();
    boolean same = id == last.trust.history();
    if (same && ended) {
      return; // It was ended while the answer was on its way.
    }
    ended = false;
    looks = fields.getLong();
    last = same ? last : Epoch.of(id);
    boolean begins = !same || !valid;
    valid = true;
    watch.passed();
    if (begins) {
      onBegin.run();
    }
  }

  private boolean looked(@Nullable Throwable failure) {

    if (failure != null) {
      var unused = router.outcome(failure);
    }
    if (!valid) {
      var unused = connector.after(RETRY_NANOS, this::lookAgain);
    }
    return valid && failure == null;
  }

  private void lookAgain() {
    if (!valid) {
      var unused = look();
    }
  }
}
