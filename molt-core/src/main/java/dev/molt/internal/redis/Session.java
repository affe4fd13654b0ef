package dev.molt.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Scheduler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A connection to a primary, with what was learned over it: the clock, the history, tracking. */
final class Session {
  private static final long FULL_INFO_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final long NOTE_NANOS = TimeUnit.MINUTES.toNanos(5);

  final Link link;
  final Abilities abilities;
  final RedisClock clock = new RedisClock();
  final Tracking tracking;

  private final Epochs epochs;
  private final Namespace namespace;
  private final Set<Script> loaded = ConcurrentHashMap.newKeySet();
  private volatile Trust own = Trust.ANY;
  private volatile Map<String, String> info = Map.of();
  private volatile long fullInfoAt = System.nanoTime() - FULL_INFO_NANOS;
  private volatile long notedAt;

  Session(Link link, Abilities abilities, Epochs epochs, Namespace namespace) {
    this.link = link;
    this.abilities = abilities;
    this.epochs = epochs;
    this.namespace = namespace;
    tracking = new Tracking(link);
  }

  boolean readsByScript() {
    return abilities.history() == Abilities.History.MARKER;
  }

  /**
   * Says whether one process answers, and no proxy for several. A cluster node with no id may be a
   * proxy.
   */
  boolean isOneServer(boolean cluster) {
    return abilities.together() || (cluster && abilities.identified());
  }

  /**
   * Returns a lower bound of the clock that a script has read, less this JVM's. Each shard behind a
   * proxy has its own clock, so there only the reply itself tells.
   */
  long offsetAt(List<Object> reply, boolean cluster) {
    return isOneServer(cluster)
        ? clock.offset()
        : Request.number(reply.get(0))
            - abilities.clock().lead
            - Scheduler.micros(System.nanoTime())
            - 1;
  }

  Trust trust() {
    return readsByScript() ? epochs.trust() : own;
  }

  /** Returns the token that stands for this server's history in the entries on other servers. */
  Optional<Name> historyToken() {
    return own.token();
  }

  /** Returns true the first time, when the script must be sent whole. */
  boolean firstUse(Script script) {
    return !loaded.contains(script) && loaded.add(script);
  }

  /** Returns a number from the latest full {@code INFO}, or -1. */
  long figure(String name) {
    String text = info.getOrDefault(name, "");
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
  }

  /**
   * Sends a script, whose first result is always the time. The witness sees the reply before any
   * later one.
   */
  CompletableFuture<List<Object>> send(
      Request script, long timeoutNanos, Consumer<List<Object>> witness) {
    long sentAt = System.nanoTime();
    UnaryOperator<List<Object>> see =
        reply -> {
          clock.observe(Request.number(reply.get(0)), abilities.clock().lead, sentAt);
          witness.accept(reply);
          return reply;
        };
    CompletableFuture<List<Object>> seen = script.reply().thenApply(see);
    var unused = link.send(script, timeoutNanos);
    return seen;
  }

  private CompletableFuture<?> run(
      Script script, String key, long timeoutNanos, Object... arguments) {
    return send(
        script.call(abilities.clock(), false, List.of(key), Trust.ANY, arguments),
        timeoutNanos,
        reply -> {});
  }

  /**
   * Checks that the server answers in time and takes writes: a replica, and a primary that is short
   * of replicas, answer reads but refuse the delete. Completes with whether the history changed.
   *
   * @param tag a hash tag of a slot that the server owns
   */
  CompletableFuture<Boolean> probe(String tag, long timeoutNanos) {
    long sentAt = System.nanoTime();
    CompletableFuture<Boolean> written =
        run(Script.PROBE, namespace.probe().tagged(tag), timeoutNanos)
            .thenApply(reply -> true)
            .exceptionallyCompose(failure -> afterRedirect(failure, sentAt, timeoutNanos));
    return history(tag, sentAt, timeoutNanos).thenCombine(written, (changed, done) -> changed);
  }

  /** The probe's own slot may be on the move, which says nothing about the node's health. */
  private CompletableFuture<Boolean> afterRedirect(
      Throwable failure, long sentAt, long timeoutNanos) {
    if (!Failure.of(failure).isRedirect()) {
      return CompletableFuture.failedFuture(failure);
    }
    return link.send(Request.of(CommandType.TIME), timeoutNanos)
        .thenApply(
            time -> {
              clock.observe(
                  Request.number(time.get(0)) * 1_000_000 + Request.number(time.get(1)), 0, sentAt);
              return true;
            });
  }

  private CompletableFuture<Boolean> history(String tag, long now, long timeoutNanos) {
    boolean byId = abilities.history() == Abilities.History.REPLICATION;
    if (byId && (own.history() == 0 || now - notedAt >= NOTE_NANOS)) {
      return traceLineage(tag, timeoutNanos);
    }
    boolean full = abilities.info() && now - fullInfoAt >= FULL_INFO_NANOS;
    if (!byId && !full) {
      return completedFuture(false);
    }
    return (full
            ? fullInfo(timeoutNanos)
            : link.send(Request.of(CommandType.INFO, "replication"), timeoutNanos)
                .thenApply(Session::fields))
        .thenCompose(
            fields ->
                byId && Lineage.historyIn(fields) != own.history()
                    ? traceLineage(tag, timeoutNanos)
                    : completedFuture(false));
  }

  private CompletableFuture<Map<String, String>> fullInfo(long timeoutNanos) {
    fullInfoAt = System.nanoTime();
    return link.send(Request.of(CommandType.INFO), timeoutNanos)
        .thenApply(
            reply -> {
              info = fields(reply);
              return info;
            });
  }

  /** Without the note, only the present id is trusted. */
  private CompletableFuture<Boolean> traceLineage(String tag, long timeoutNanos) {
    String key = abilities.notes().lineage().tagged(tag);
    CompletableFuture<byte @Nullable []> note =
        link.send(Request.of(CommandType.MGET, key), timeoutNanos)
            .handle((reply, failure) -> failure == null ? (byte[]) reply.get(0) : null);
    return fullInfo(timeoutNanos)
        .thenCombine(note, Lineage::of)
        .thenApply(
            lineage -> {
              if (lineage.histories().get(0) == 0) {
                throw new RedisCommandExecutionException("it no longer shows a replication id");
              }
              var unused =
                  run(
                      Script.NOTE,
                      key,
                      timeoutNanos,
                      lineage.note(),
                      lineage.noteLife().toMillis());
              notedAt = System.nanoTime();
              Trust old = own;
              own = new Trust(lineage.histories());
              return own.history() != old.history();
            });
  }

  /** Reads the reply to {@code INFO}. */
  static Map<String, String> fields(List<Object> reply) {
    return Request.text(reply.get(0))
        .lines()
        .map(line -> line.split(":", 2))
        .filter(field -> field.length == 2)
        .collect(Collectors.toMap(field -> field[0], field -> field[1], (first, last) -> last));
  }
}
