package dev.molt.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.molt.drills.stock.StockApplication;
import dev.molt.testkit.JavaProcess;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The stock application in a JVM of its own, with its own Redis, and clients for it. */
final class Stock implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 40_000;

  final Contender contender;
  final RedisServer redis = RedisServer.start();
  private final ExecutorService clients = Executors.newCachedThreadPool();
  private final JavaProcess process;
  private final int port;

  Stock(Contender contender, Database database, Remote remote) {
    this.contender = contender;
    List<String> command = new ArrayList<>(Shop.JVM);
    command.addAll(List.of("-cp", ClassPath.of(contender), StockApplication.class.getName()));
    command.addAll(database.shopArguments());
    // The shop's properties are on the class path too.
    command.addAll(
        List.of(
            "--spring.config.name=none",
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--logging.level.root=ERROR",
            "--spring.data.redis.url=" + redis.url(),
            "--stock.remote=" + remote.url()));
    process = JavaProcess.start(command);
    String started = process.awaitLine(StockApplication.STARTED, Duration.ofMinutes(5));
    port = Integer.parseInt(started.substring(started.lastIndexOf(' ') + 1));
    if (ask("/caching").contains("dev.molt") != contender.isMolt()) {
      throw new IllegalStateException(contender.label() + " runs on " + ask("/caching"));
    }
  }

  String ask(String path) {
    try {
      HttpURLConnection http =
          (HttpURLConnection)
              URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
      http.setReadTimeout(PATIENCE_MILLIS);
      try (InputStream in = http.getInputStream()) {
        return new String(in.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Has each client send its next request when the last is answered, for as long as the action
   * takes.
   */
  Recording serve(int count, Function<Random, String> paths, Traffic.Action meanwhile)
      throws InterruptedException {
    ask("/queries");
    long start = System.currentTimeMillis();
    AtomicBoolean stop = new AtomicBoolean();
    List<CompletableFuture<List<Call>>> running =
        IntStream.range(0, count)
            .mapToObj(
                seed ->
                    CompletableFuture.supplyAsync(
                        () -> repeat(new Random(seed * 7919L), paths, stop), clients))
            .toList();
    try {
      meanwhile.run();
    } finally {
      stop.set(true);
    }
    long end = System.currentTimeMillis();
    List<Call> calls = running.stream().flatMap(client -> client.join().stream()).toList();
    List<Query> queries =
        Stream.of(ask("/queries").split(" "))
            .filter(text -> !text.isEmpty())
            .map(Query::parse)
            .toList();
    return new Recording(start, end, calls, queries, List.of());
  }

  private List<Call> repeat(Random random, Function<Random, String> paths, AtomicBoolean stop) {
    List<Call> calls = new ArrayList<>();
    while (!stop.get()) {
      long sentAt = System.currentTimeMillis();
      long start = System.nanoTime();
      int status = 200;
      boolean loaded = false;
      try {
        loaded = Boolean.parseBoolean(ask(paths.apply(random)));
      } catch (UncheckedIOException failed) {
        status = 0;
      }
      calls.add(
          new Call(true, 0, sentAt, (System.nanoTime() - start) / 1e6, status, loaded, 0, false));
    }
    return calls;
  }

  @Override
  public void close() {
    clients.shutdownNow();
    process.close();
    redis.close();
  }
}
