package dev.molt.internal.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.PlainKey;
import dev.molt.internal.store.Unavailable;
import dev.molt.internal.store.Window;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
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
  private final Timeouts timeouts;

  Router(Primaries primaries, RedisOptions options, Timeouts timeouts) {
    this.primaries = primaries;
    this.options = options;
    this.timeouts = timeouts;
  }

  boolean isCluster() {
    return primaries.isCluster();
  }

  /** Says whether a script must stay in one slot, as on Cluster and behind a sharding proxy. */
  boolean isApart() {
    Session only = session(0, Purpose.WRITE);
    return only == null || !only.abilities.together();
  }

  String tagOf(Node node) {
    return primaries.tagOf(node);
  }

  /**
   * Renews a session's window after a read, unless its server is yet to be checked after a pause.
   */
  boolean answered(Node node, Session session, long sentNanos) {
    Window window = session.tracking.window();
    if (window == null || !Watch.hasPassed(primaries.touch(node, session, sentNanos))) {
      return false;
    }
    window.answered(sentNanos);
    return true;
  }

  byte[] guardOf(PlainKey plain) {
    return Guards.of(plain, isCluster());
  }

  Name probeKey() {
    return options.namespace().probe();
  }

  long timeout(Purpose purpose) {
    return purpose == Purpose.READ ? timeouts.read() : timeouts.write();
  }

  @Nullable Session session(int slot, Purpose purpose) {
    return session(primaries.ownerOf(slot), purpose);
  }

  @Nullable Session session(@Nullable Node node, Purpose purpose) {
    if (node == null || purpose == Purpose.WRITE) {
      return node == null ? null : node.breaker.forWrites();
    }
    Session session = node.breaker.forReads();
    return session != null && session.readsByScript() && primaries.epochs().current() == null
        ? null
        : session;
  }

  /** Returns a fetch of keys that lie in one slot, or on a server that keeps all keys together. */
  static Fetch.Values fetch(
      Session session, List<?> keys, int slot, boolean tracked, Script.@Nullable Source reader) {
    return new Fetch.Values(keys, Fetch.Kind.of(session, slot, tracked, reader));
  }

  /**
   * Returns a fetch that fails if the server may have undone a delete that the session knows
   * nothing of.
   */
  Fetch.Values checkedFetch(Session session, List<?> keys, int slot, boolean tracked) {
    if (!session.readsByScript()) {
      return fetch(session, keys, slot, tracked, null);
    }
    Epochs.Epoch epoch = primaries.epochs().last();
    Fetch.Values fetch = fetch(session, keys, slot, tracked, epoch.reader());
    var unused =
        fetch.whenComplete(
            (values, failure) -> {
              if (failure != null && Failure.of(failure) == Failure.NOSCRIPT) {
                primaries.epochs().lostAt(keys.get(0), epoch.trust());
              }
            });
    return fetch;
  }

  /** Runs the step, with any failure as the outcome that {@code otherwise} makes of it. */
  <T> CompletableFuture<T> attempt(
      int slot, Purpose purpose, Step<T> step, Function<Unavailable, T> otherwise) {
    if (session(slot, purpose) == null) {
      return CompletableFuture.completedFuture(otherwise.apply(Unavailable.OUTAGE));
    }
    return run(slot, purpose, step).exceptionally(failure -> otherwise.apply(outcome(failure)));
  }

  /** Has trouble logged, and shown in health, that is no one server's. */
  void complain(Throwable trouble) {
    primaries.all().stream().findFirst().ifPresent(node -> node.refused(trouble));
  }

  /** Every failure of a command or of reading its reply ends here. */
  Unavailable outcome(Throwable failure) {
    Failure kind = Failure.of(failure);
    if (kind == Failure.UNREADABLE) {
      complain(failure);
    }
    return kind == Failure.OUT_OF_MEMORY || kind.isMigration()
        ? Unavailable.DECLINED
        : Unavailable.OUTAGE;
  }

  /** Runs the step, following {@code MOVED} a few times: a node may itself be behind. */
  <T> CompletableFuture<T> run(int slot, Purpose purpose, Step<T> step) {
    Node node = primaries.ownerOf(slot);
    Session session = session(node, purpose);
    if (node == null || session == null) {
      return failedFuture(new BreakerOpen());
    }
    Trust trust = session.trust();
    CompletableFuture<Boolean> checked = primaries.touch(node, session, System.nanoTime());
    CompletableFuture<T> result = run(node, purpose, step, MOST_REDIRECTS);
    if (Watch.hasPassed(checked)) {
      return result;
    }
    // The command has left beside the check, so that commands keep their order.
    return result.thenCompose(
        value ->
            checked.thenCompose(
                passed ->
                    passed
                            && session.equals(session(slot, purpose))
                            && session.trust().continues(trust)
                        ? CompletableFuture.completedFuture(value)
                        : failedFuture(new BreakerOpen())));
  }

  /** Runs a step that is itself part of a check. */
  <T> CompletableFuture<T> unwatched(int slot, Step<T> step) {
    return run(primaries.ownerOf(slot), Purpose.WRITE, step, MOST_REDIRECTS);
  }

  private <T> CompletableFuture<T> run(
      @Nullable Node node, Purpose purpose, Step<T> step, int redirects) {
    Session session = session(node, purpose);
    if (node == null || session == null) {
      return failedFuture(new BreakerOpen());
    }
    return step.run(node, session)
        .exceptionallyCompose(failure -> recover(failure, node, purpose, step, redirects));
  }

  /** Returns the slot's owner if a read may use it with nothing to wait for or to check. */
  @Nullable Node steadyOwner(int slot, long nowNanos) {
    Node node = primaries.ownerOf(slot);
    Session session = session(node, Purpose.READ);
    return node != null
            && session != null
            && !session.readsByScript()
            && Watch.hasPassed(primaries.touch(node, session, nowNanos))
        ? node
        : null;
  }

  /** Goes on with a read that was sent to such an owner, and has failed. */
  <T> CompletableFuture<T> recover(Throwable failure, Node node, Step<T> step) {
    return recover(failure, node, Purpose.READ, step, MOST_REDIRECTS);
  }

  private <T> CompletableFuture<T> recover(
      Throwable failure, Node node, Purpose purpose, Step<T> step, int redirects) {
    Failure kind = Failure.of(failure);
    if (kind == Failure.MOVED && redirects > 0 && primaries.isCluster()) {
      return follow(failure, node, purpose, step, redirects - 1);
    }
    if (kind == Failure.NO_ANSWER) {
      node.suspect();
    } else if (kind == Failure.REFUSED || (kind == Failure.MOVED && !isCluster())) {
      node.refused(failure);
    }
    return failedFuture(failure);
  }

  /** Reads keys of one slot. */
  CompletableFuture<byte[][]> get(int slot, List<?> keys) {
    return run(
        slot,
        Purpose.READ,
        (node, session) -> session.link.send(fetch(session, keys, slot, false, null)));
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
   * Runs a script. A retry after {@code NOSCRIPT} would change the order of commands, so evicts and
   * clears always send the source.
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
    Trust trust = session.trust();
    Function<Boolean, CompletableFuture<List<Object>>> send =
        byHash ->
            session.send(
                script.call(session.abilities.clock(), byHash, keys, trust, arguments),
                timeout(purpose),
                witness);
    return send.apply(
            (purpose == Purpose.READ || script.mayComeLate()) && !session.firstUse(script))
        .exceptionallyCompose(
            failure ->
                Failure.of(failure) == Failure.NOSCRIPT
                    ? send.apply(false)
                    : failedFuture(failure));
  }
}
