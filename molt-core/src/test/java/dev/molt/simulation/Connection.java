package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;
import static dev.molt.simulation.Timeline.SECOND;

import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Tracker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One socket. Requests keep their order, and so do replies and reports. A request that has timed
 * out still runs, even after those of a later connection.
 */
final class Connection {
  static final long READ_TIMEOUT = 100 * MILLI;
  static final long WRITE_TIMEOUT = SECOND;

  private final Timeline time;
  private final Threads client;
  private final Server server;
  private final Tracker tracker;
  private final double stalls;
  private final Direction requests;
  private final Direction replies;
  private final Set<Runnable> failures = new LinkedHashSet<>();
  private final long epoch;
  private boolean closed;
  private boolean silent;
  private long silentSince;
  private int reportsUnderWay;

  /** {@code stalls} is the share of messages that are held up, often for longer than a timeout. */
  Connection(Timeline time, Threads client, Server server, Tracker tracker, double stalls) {
    this.time = time;
    this.client = client;
    this.server = server;
    this.tracker = tracker;
    this.stalls = stalls;
    requests = new Direction(new Threads(time));
    replies = new Direction(client);
    epoch = time.newId();
  }

  /** Runs a step on the server. {@code witness} sees its reply unless that comes too late. */
  <T> CompletableFuture<T> call(long timeout, Supplier<T> step, Consumer<T> witness, T otherwise) {
    if (closed) {
      return CompletableFuture.completedFuture(otherwise);
    }
    CompletableFuture<T> reply = new CompletableFuture<>();
    Runnable fail = () -> reply.complete(otherwise);
    failures.add(fail);
    client.after(timeout, fail);
    requests.send(
        () -> {
          T result = step.get();
          replies.send(
              () -> {
                failures.remove(fail);
                if (!reply.isDone() && !closed) {
                  witness.accept(result);
                  reply.complete(result);
                }
              });
        });
    return reply;
  }

  void report(String key) {
    reportsUnderWay++;
    replies.send(
        () -> {
          if (!closed) {
            // Whether a token is in use depends on the garbage collector, so every one is read.
            tracker.changed(key);
            if (Server.isToken(key)) {
              reread(key);
            }
          }
          reportsUnderWay--;
        });
  }

  private void reread(String token) {
    reportsUnderWay++;
    Supplier<OptionalLong> read =
        () -> {
          server.track(token, this);
          return OptionalLong.of(server.tokenId(token));
        };
    var unused =
        call(READ_TIMEOUT, read, id -> {}, OptionalLong.empty())
            .thenAccept(
                id -> {
                  tracker.tokenIs(token, id);
                  reportsUnderWay--;
                });
  }

  /** Says whether a change has happened that the client may not have heard of yet. */
  boolean isBehind() {
    return reportsUnderWay > 0 && epoch() != 0;
  }

  long epoch() {
    return closed || (silent && time.now() - silentSince > SECOND) ? 0 : epoch;
  }

  boolean isClosed() {
    return closed;
  }

  /** Swallows every later message, as a dead host does. */
  void silence() {
    silentSince = silent ? silentSince : time.now();
    silent = true;
  }

  void close() {
    closed = true;
    new ArrayList<>(failures).forEach(client.workers()::execute);
    failures.clear();
  }

  private final class Direction {
    private final Scheduler receiver;
    private final Queue<Runnable> messages = new ArrayDeque<>();
    private long lastArrival = time.now();

    Direction(Scheduler receiver) {
      this.receiver = receiver;
    }

    void send(Runnable message) {
      if (silent) {
        return;
      }
      long delay =
          time.chance(stalls)
              ? time.between(10 * MILLI, 2 * SECOND)
              : time.between(20 * MICRO, 5 * MILLI);
      lastArrival = Math.max(lastArrival, time.now() + delay);
      messages.add(message);
      receiver.after(lastArrival - time.now(), () -> messages.remove().run());
    }
  }
}
