package dev.molt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Another client of Redis, on a plain socket, that does nothing but {@code PING}. */
final class Pinger implements AutoCloseable {
  private static final byte[] PING = "PING\r\n".getBytes(UTF_8);
  private static final byte[] PONG = "+PONG\r\n".getBytes(UTF_8);
  private static final long PAUSE_NANOS = 50_000;

  private final Socket socket;

  Pinger(int port) {
    try {
      socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setTcpNoDelay(true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static double roundTripMicros(int port) {
    try (Pinger pinger = new Pinger(port)) {
      return Spread.of(IntStream.range(0, 500).mapToDouble(i -> pinger.pingNanos() / 1e3).toArray())
          .median();
    }
  }

  /** Returns the longest wait for an answer while the action runs. */
  double longestMillisDuring(Runnable action) {
    AtomicBoolean ended = new AtomicBoolean();
    Phaser started = new Phaser(2);
    CompletableFuture<Long> longest =
        CompletableFuture.supplyAsync(
            () -> {
              started.arriveAndAwaitAdvance();
              long nanos = 0;
              do {
                nanos = Math.max(nanos, pingNanos());
                LockSupport.parkNanos(PAUSE_NANOS);
              } while (!ended.get());
              return nanos;
            });
    started.arriveAndAwaitAdvance();
    try {
      action.run();
    } finally {
      ended.set(true);
    }
    return longest.join() / 1e6;
  }

  private long pingNanos() {
    try {
      long start = System.nanoTime();
      socket.getOutputStream().write(PING);
      if (!Arrays.equals(socket.getInputStream().readNBytes(PONG.length), PONG)) {
        throw new IOException("Redis did not answer PING with PONG.");
      }
      return System.nanoTime() - start;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
