package dev.molt.internal.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.molt.internal.store.Unavailable;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes a step to the primary that owns its slot, and deals with redirects and failures. */
final class Router {

  /** What a step is for, which decides its timeout and whether it waits out a rejoin. */
  enum Purpose {
    READ,
    WRITE
  }

  /** A step on one node's session. */
  interface Step<T> {
    CompletableFuture<T> run(Node node, Session session);
  }

  /** The breaker is open. This is frequent and says nothing new, so it has no stack trace. */
  private static final class BreakerOpen extends Exception {
    private static final long serialVersionUID = 1L;

    BreakerOpen() {
      super("The breaker is open", null, false, false);
    }
  }

  private static final int MOST_REDIRECTS = 3;

  private final Primaries primaries;
  private final RedisOptions options;

  Router(Primaries primaries, RedisOptions options) {
    this.primaries = primaries;
    this.options = options;
  }

  boolean isCluster() {
    return primaries.isCluster();
  }

  long timeout(Purpose purpose) {
    return (purpose == Purpose.READ ? options.readTimeout() : options.writeTimeout()).toNanos();
  }

  @Nullable Session session(int slot, Purpose purpose) {
    return session(primaries.ownerOf(slot), purpose);
  }

  private static @Nullable Session session(@Nullable Node node, Purpose purpose) {
    if (node == null) {
      return null;
    }
    return purpose == Purpose.READ ? node.breaker.forReads() : node.breaker.forWrites();
  }

  /** On a cluster, only keys of one slot may share a command. */
  Fetch fetch(List<?> keys, int slot, boolean tracked) {
    return new Fetch(keys, primaries.isCluster() ? slot : 0, tracked, new CompletableFuture<>());
  }

  /** Runs the step, with any failure as the outcome that {@code otherwise} makes of it. */
  <T> CompletableFuture<T> attempt(
      int slot, Purpose purpose, Step<T> step, Function<Unavailable, T> otherwise) {
    if (session(slot, purpose) == null) {
      return CompletableFuture.completedFuture(otherwise.apply(Unavailable.OUTAGE));
    }
    return run(slot, purpose, step).exceptionally(failure -> otherwise.apply(outcome(failure)));
  }

  static Unavailable outcome(Throwable failure) {
    Failure kind = Failure.of(failure);
    return kind == Failure.OUT_OF_MEMORY || kind.isMigration()
        ? Unavailable.DECLINED
        : Unavailable.OUTAGE;
  }

  /** Runs the step, following {@code MOVED} a few times: a node may itself be behind. */
  <T> CompletableFuture<T> run(int slot, Purpose purpose, Step<T> step) {
    return run(primaries.ownerOf(slot), purpose, step, MOST_REDIRECTS);
  }

  private <T> CompletableFuture<T> run(
      @Nullable Node node, Purpose purpose, Step<T> step, int redirects) {
    Session session = session(node, purpose);
    if (node == null || session == null) {
      return failedFuture(new BreakerOpen());
    }
    return step.run(node, session)
        .exceptionallyCompose(
            failure -> {
              Failure kind = Failure.of(failure);
              if (kind == Failure.MOVED && redirects > 0 && primaries.isCluster()) {
                return follow(failure, node, purpose, step, redirects - 1);
              }
              if (kind == Failure.NO_ANSWER) {
                node.suspect();
              } else if (kind == Failure.REFUSED) {
                node.refused(failure);
              }
              return failedFuture(failure);
            });
  }

  /** Reads keys of one slot. */
  CompletableFuture<byte[][]> get(int slot, List<?> keys) {
    return run(slot, Purpose.READ, (node, session) -> session.link.send(fetch(keys, slot, false)));
  }

  /** Sends one command, whose keys are in the slot. */
  CompletableFuture<List<Object>> send(
      int slot, Purpose purpose, CommandType type, Object... arguments) {
    return run(
        slot,
        purpose,
        (node, session) -> session.link.send(Request.of(type, arguments), timeout(purpose)));
  }

  /** Runs a script on the primary of its first key. */
  CompletableFuture<List<Object>> script(
      Purpose purpose, Script script, List<?> keys, Object... arguments) {
    return run(
        Primaries.slotOf(keys.get(0)),
        purpose,
        (node, session) -> witnessed(session, purpose, script, keys, reply -> {}, arguments));
  }

  /** Unlinks one key wherever it is, which works even while its slot migrates. */
  CompletableFuture<List<Object>> unlink(Object key) {
    return run(Primaries.slotOf(key), Purpose.WRITE, (node, session) -> unlink(key, node, session));
  }

  private CompletableFuture<List<Object>> unlink(Object key, Node owner, Session session) {
    long timeout = timeout(Purpose.WRITE);
    Request asking = Request.of(CommandType.UNLINK, key).after(Request.of(CommandType.ASKING));
    Step<List<Object>> elsewhere = (node, other) -> other.link.send(asking, timeout);
    return session
        .link
        .send(Request.of(CommandType.UNLINK, key), timeout)
        .exceptionallyCompose(
            failure ->
                Failure.of(failure) == Failure.ASK
                    ? follow(failure, owner, Purpose.WRITE, elsewhere, 0)
                    : failedFuture(failure));
  }

  private <T> CompletableFuture<T> follow(
      Throwable redirect, Node from, Purpose purpose, Step<T> step, int redirects) {
    return primaries.follow(redirect, from).thenCompose(to -> run(to, purpose, step, redirects));
  }

  /**
   * Runs a script, whose first result is always the time. A retry after {@code NOSCRIPT} would
   * change the order of commands, so invalidations always send the source.
   *
   * @param witness sees the reply on the I/O thread, before any later reply
   */
  CompletableFuture<List<Object>> witnessed(
      Session session,
      Purpose purpose,
      Script script,
      List<?> keys,
      Consumer<List<Object>> witness,
      Object... arguments) {
    byte[] trust = session.trust().toBytes();
    Function<Boolean, CompletableFuture<List<Object>>> send =
        byHash -> send(session, purpose, script.call(byHash, keys, trust, arguments), witness);
    return send.apply(purpose == Purpose.READ && !session.firstUse(script))
        .exceptionallyCompose(
            failure ->
                Failure.of(failure) == Failure.NOSCRIPT
                    ? send.apply(false)
                    : failedFuture(failure));
  }

  private CompletableFuture<List<Object>> send(
      Session session, Purpose purpose, Request script, Consumer<List<Object>> witness) {
    long sentAt = System.nanoTime();
    UnaryOperator<List<Object>> see =
        reply -> {
          session.clock.observe(Request.number(reply.get(0)), sentAt);
          witness.accept(reply);
          return reply;
        };
    CompletableFuture<List<Object>> seen = script.reply().thenApply(see);
    var unused = session.link.send(script, timeout(purpose));
    return seen;
  }
}
