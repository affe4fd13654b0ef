package dev.molt.internal.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.molt.internal.store.Futures;
import dev.molt.spi.RedisEndpoint.Login;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.push.PushListener;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.ProtocolVersion;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection, which is never reconnected, so no command is ever sent twice.
 *
 * <p>Callers queue their commands, and the I/O thread writes those that are waiting with one flush.
 * The reads among them are merged and go last. No read waits for company or joins one that was
 * already sent (P2). A timeout starts when its command is written, and a burst is written only as
 * fast as Redis answers, so a long queue here is not taken for a slow server (P9).
 */
final class Link {
  /** Redis starts on a small flush while the next is written, instead of the two taking turns. */
  private static final int MOST_PER_FLUSH = 32;

  private static final int SCRIPT_WEIGHT = 7;

  /** The weight of the commands that may be unanswered at once. */
  private static final int MOST_IN_FLIGHT = 4096;

  private record Timed(Request request, long timeoutNanos, int weight) {}

  private final StatefulRedisConnection<byte[], byte[]> connection;
  private final ScheduledExecutorService loop;
  private final Timeouts timeouts;
  private final Traffic traffic;
  private final Queue<Object> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean flushDue = new AtomicBoolean();
  private final CompletableFuture<Boolean> lost = new CompletableFuture<>();
  private volatile long lastHeard = System.nanoTime();

  /** Whether a command has timed out, and none has been answered in time since. */
  private volatile boolean silent;

  private volatile long fastest = Long.MAX_VALUE;
  private int inFlight;
  private @Nullable CompletableFuture<?> closing;

  /** What it last logged in with. */
  volatile Login login;

  Link(
      StatefulRedisConnection<byte[], byte[]> connection,
      ScheduledExecutorService loop,
      Timeouts timeouts,
      Traffic traffic,
      Login login) {
    this.connection = connection;
    this.loop = loop;
    this.timeouts = timeouts;
    this.login = login;
    this.traffic = traffic;
    connection.addListener(
        new RedisConnectionStateListener() {
          @Override
          public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
            lost.complete(true);
          }
        });
    if (!connection.isOpen()) {
      lost.complete(true);
    }
  }

  /** Returns the reply, which fails with {@link TimeoutException} after the timeout. */
  CompletableFuture<List<Object>> send(Request request, long timeoutNanos) {
    enqueue(new Timed(request, timeoutNanos, SCRIPT_WEIGHT));
    return request.reply();
  }

  <T> CompletableFuture<T> send(Fetch<T> fetch) {
    enqueue(fetch);
    return fetch;
  }

  private void enqueue(Object item) {
    waiting.add(item);
    flushSoon();
  }

  private void flushSoon() {
    if (!flushDue.get() && flushDue.compareAndSet(false, true)) {
      try {
        loop.execute(this::flush);
      } catch (RejectedExecutionException closed) {
        lost.complete(true);
        flush();
      }
    }
  }

  private void flush() {
    flushDue.set(false);
    if (inFlight >= MOST_IN_FLIGHT && isAnswering()) {
      return;
    }
    List<Timed> batch = new ArrayList<>();
    List<Fetch<?>> fetches = new ArrayList<>();
    int taken = 0;
    for (Object item = waiting.poll(); item != null; item = waiting.poll()) {
      if (item instanceof Fetch<?> fetch) {
        fetches.add(fetch);
      } else {
        batch.add((Timed) item);
      }
      taken += item instanceof Fetch ? 1 : SCRIPT_WEIGHT;
      if (taken >= MOST_PER_FLUSH) {
        flushSoon();
        break;
      }
    }
    Map<Fetch.Kind, MergedRead> reads = new HashMap<>(2);
    // Where each slot has a command of its own, few fetches share one.
    Function<Fetch.Kind, MergedRead> start =
        kind -> new MergedRead(kind, kind.group() == 0 ? fetches.size() : 1);
    for (Fetch<?> fetch : fetches) {
      reads.computeIfAbsent(fetch.kind, start).add(fetch);
    }

    reads
        .values()
        .forEach(read -> batch.add(new Timed(read.request(), timeouts.read(), read.size())));
    write(batch);
  }

  private void write(List<Timed> batch) {
    if (lost.isDone()) {
      batch.forEach(item -> item.request.reply().completeExceptionally(closed()));
      return;
    }
    List<AsyncCommand<byte[], byte[], List<Object>>> commands = new ArrayList<>(batch.size());
    for (Timed item : batch) {
      Request preface = item.request.preface();
      if (preface != null) {
        AsyncCommand<byte[], byte[], List<Object>> first = preface.toCommand();
        Futures.relay(first, preface.reply());
        commands.add(first);
      }
      commands.add(watch(item));
    }
    try {
      if (!commands.isEmpty()) {
        connection.dispatch(commands);
      }
    } catch (RuntimeException rejected) {
      commands.forEach(command -> command.completeExceptionally(rejected));
    }
  }

  /** The timeout starts here, on the I/O thread, so it measures Redis and not a busy JVM. */
  private AsyncCommand<byte[], byte[], List<Object>> watch(Timed item) {
    CompletableFuture<List<Object>> reply = item.request.reply();
    AsyncCommand<byte[], byte[], List<Object>> command = item.request.toCommand();
    long sentAt = System.nanoTime();
    Future<?> timer = loop.schedule(() -> timeOut(reply), item.timeoutNanos, NANOSECONDS);
    inFlight += item.weight;
    Futures.relay(
        command.whenComplete((values, failure) -> heard(item, timer, sentAt, failure)), reply);
    return command;
  }

  /** What is still queued goes out now, or each part of it would wait for a timeout of its own. */
  private void timeOut(CompletableFuture<?> reply) {
    silent = true;
    reply.completeExceptionally(new TimeoutException("Redis did not answer in time"));
    flushSoon();
  }

  private void heard(Timed item, Future<?> timer, long sentAt, @Nullable Throwable failure) {
    boolean inTime = timer.cancel(false);
    if (inFlight >= MOST_IN_FLIGHT) {
      flushSoon();
    }
    inFlight -= item.weight;
    if (failure == null || failure instanceof RedisCommandExecutionException) {
      long now = System.nanoTime();
      lastHeard = now;
      if (inTime) {
        silent = false;
      }
      traffic.answered(now - sentAt);
      fastest = Math.min(fastest, now - sentAt);
    }
  }

  boolean isAnswering() {
    return !silent && !lost.isDone();
  }

  private static Exception closed() {
    return new ClosedChannelException();
  }

  /** Over RESP2, Redis accepts {@code CLIENT TRACKING} and then reports nothing. */
  boolean canReceivePushes() {
    return connection instanceof StatefulRedisConnectionImpl<?, ?> own
        && own.getConnectionState().getNegotiatedProtocolVersion() == ProtocolVersion.RESP3;
  }

  void onPush(PushListener listener) {
    connection.addListener(listener);
  }

  /** Completes when the connection has gone, for whatever reason. */
  CompletableFuture<Boolean> lost() {
    return lost;
  }

  /** Returns when Redis last answered anything, even too late. */
  long lastHeard() {
    return lastHeard;
  }

  /** Returns the shortest round trip so far. */
  long fastest() {
    return fastest;
  }

  void close() {
    var unused = closeAsync();
  }

  /** Completes when the socket is closed. */
  CompletableFuture<?> closeAsync() {
    lost.complete(true);
    flushSoon();
    synchronized (this) {
      if (closing == null) {
        closing =
            ((RedisChannelHandler<?, ?>) connection).isClosed() ? lost : connection.closeAsync();
      }
      return closing;
    }
  }
}
