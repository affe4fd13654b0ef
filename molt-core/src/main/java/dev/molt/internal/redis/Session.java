package dev.molt.internal.redis;

import dev.molt.internal.format.Tokens;
import dev.molt.internal.store.Futures;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A connection to a primary, with what was learned over it: the clock, the history, tracking. */
final class Session {
  private static final String TIME = "local t = redis.call('TIME') return t[1] * 1000000 + t[2]";
  private static final long FULL_INFO_NANOS = TimeUnit.SECONDS.toNanos(10);

  final Link link;
  final RedisClock clock = new RedisClock();
  final Tracking tracking;

  private final RedisOptions options;
  private final Set<Script> loaded = ConcurrentHashMap.newKeySet();
  private volatile Trust trust = Trust.ANY;
  private volatile Map<String, String> info = Map.of();
  private long connectedAt;
  private long fullInfoAt = System.nanoTime() - FULL_INFO_NANOS;
  private boolean infoDenied;

  Session(Link link, Tracking tracking, RedisOptions options) {
    this.link = link;
    this.tracking = tracking;
    this.options = options;
  }

  Trust trust() {
    return trust;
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
   * Checks that the server answers in time and takes writes: a replica, and a primary that is short
   * of replicas, answer reads but refuse the delete. Completes with whether the trust changed.
   */
  CompletableFuture<Boolean> probe(List<String> keys, long timeoutNanos) {
    long sentAt = System.nanoTime();
    CompletableFuture<Long> time =
        link.send(Request.of(CommandType.EVAL, TIME, 0), timeoutNanos)
            .thenApply(
                reply -> {
                  long now = Request.number(reply.get(0));
                  clock.observe(now, sentAt);
                  return now;
                });
    CompletableFuture<?> write =
        link.send(Request.of(CommandType.DEL, keys.toArray()), timeoutNanos)
            .exceptionally(Session::redirect);
    return history(sentAt, timeoutNanos)
        .thenCombine(write, (history, written) -> history)
        .thenCombine(time, this::learn);
  }

  /** The probe's own slot may be on the move, which says nothing about the node's health. */
  private static List<Object> redirect(Throwable failure) {
    Failure kind = Failure.of(failure);
    if (kind == Failure.MOVED || kind.isMigration()) {
      return List.of();
    }
    throw new CompletionException(failure);
  }

  private CompletableFuture<Long> history(long now, long timeoutNanos) {
    if (infoDenied) {
      return CompletableFuture.completedFuture(0L);
    }
    boolean full = now - fullInfoAt >= FULL_INFO_NANOS;
    Request request =
        full ? Request.of(CommandType.INFO) : Request.of(CommandType.INFO, "replication");
    return link.send(request, timeoutNanos)
        .thenApply(reply -> readInfo(reply, full, now))
        .exceptionally(this::withoutInfo);
  }

  private long readInfo(List<Object> reply, boolean full, long now) {
    Map<String, String> fields =
        Request.text(reply.get(0))
            .lines()
            .map(line -> line.split(":", 2))
            .filter(field -> field.length == 2)
            .collect(Collectors.toMap(field -> field[0], field -> field[1], (first, last) -> last));
    if (full) {
      info = fields;
      fullInfoAt = now;
    }
    return Tokens.historyOf(fields.getOrDefault("master_replid", ""));
  }

  /** Only a first refusal means "denied". A later one is a busy or loading server. */
  private long withoutInfo(Throwable failure) {
    infoDenied = connectedAt == 0 && Failure.of(failure) == Failure.REFUSED;
    if (!infoDenied) {
      throw new CompletionException(Futures.causeOf(failure));
    }
    return 0;
  }

  private boolean learn(long history, long now) {
    if (connectedAt == 0) {
      connectedAt = now;
    }
    Trust old = trust;
    // With no history to go by, every new connection may have reached a restarted server.
    trust =
        options.trustFailover() ? Trust.ANY : new Trust(history, history == 0 ? connectedAt : 0);
    return !trust.equals(old);
  }
}
