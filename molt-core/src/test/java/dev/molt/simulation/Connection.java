package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;
import static dev.molt.simulation.Timeline.SECOND;

import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Tracker;
import dev.molt.internal.store.Window;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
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

  private final Tracker tracker;
  private final double stalls;
  private final Direction requests;
  private final Direction replies;
  private final Set<Runnable> failures = new LinkedHashSet<>();
  final Window window;
  private boolean closed;
  private boolean silent;

  /** {@code stalls} is the share of messages that are held up, often for longer than a timeout. */
  Connection(Timeline time, Threads client, Tracker tracker, double stalls) {
    this.time = time;
    this.client = client;

    this.tracker = tracker;
    this.stalls = stalls;
    requests = new Direction(new Threads(time));
    replies = new Direction(client);
    window = new Window(5 * MILLI, time.now());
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
    replies.send(
        () -> {
          if (!closed) {
            tracker.changed(key);
          }
        });
  }

  /** Holds back what the server sends next. */
  void stall(long nanos) {
    replies.lastArrival = Math.max(replies.lastArrival, time.now() + nanos);
  }

  boolean isClosed() {
    return closed;
  }

  /** Swallows every later message, as a dead host does. */
  void silence() {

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
