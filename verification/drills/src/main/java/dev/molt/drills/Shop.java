package dev.molt.drills;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.molt.drills.probe.ProbedShop;
import dev.molt.testkit.JavaProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** One instance of the shop in a JVM of its own, and a client for it. */
final class Shop implements AutoCloseable {
  /** Without the optimizing compiler, whose threads would disturb a short run on a few cores. */
  static final List<String> JVM =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          // Otherwise loading a class can cause a full collection in the middle of a fault.
          "-XX:MetaspaceSize=256m",
          "-Xms256m",
          "-Xmx512m",
          "-Xmn48m");

  private static final ObjectMapper JSON = new ObjectMapper();

  private final JavaProcess process;
  private final Duration patience;
  private final Prices prices;
  private volatile int port;

  /** Launches the process. {@link #awaitStart} must follow. */
  Shop(String classPath, List<String> arguments, Duration patience, Prices prices) {
    List<String> command = new ArrayList<>(JVM);
    command.addAll(List.of("-cp", classPath, ProbedShop.class.getName()));
    command.addAll(arguments);
    this.process = JavaProcess.start(command);
    this.patience = patience;
    this.prices = prices;
  }

  void awaitStart() {
    port = Integer.parseInt(reply());
  }

  Call read(long product) {
    long confirmed = prices.confirmed(product);
    return send(
        "GET",
        "/" + product,
        product,
        body ->
            body.path("id").asLong() != product || body.path("priceCents").asLong() < confirmed);
  }

  /** Raises a product's price. Callers take turns, so that prices reach the database in order. */
  Call update(long product) {
    return update(product, "price");
  }

  /** Does the same by a method that has no evict. It needs the profile {@code auto-evict}. */
  Call offer(long product) {
    return update(product, "offer");
  }

  private Call update(long product, String way) {
    long cents = prices.next();
    Call call = send("PUT", "/" + product + "/" + way + "?cents=" + cents, product, body -> false);
    if (!call.failed()) {
      prices.confirm(product, cents);
    }
    return call;
  }

  Call reloadAll() {
    return send("POST", "/reload", 0, body -> false);
  }

  /** Returns the reads of the database since the last call. */
  List<Query> drainQueries() {
    return Arrays.stream(ask("queries").split(" "))
        .filter(text -> !text.isEmpty())
        .map(Query::parse)
        .toList();
  }

  /** Sends a command to the {@link ProbedShop} and returns its answer. */
  String ask(String command) {
    process.send(command);
    return reply();
  }

  @Override
  public void close() {
    process.close();
  }

  private String reply() {
    String line = process.awaitLine(ProbedShop.REPLY, Duration.ofMinutes(5));
    return line.substring(line.indexOf(ProbedShop.REPLY) + ProbedShop.REPLY.length());
  }

  private Call send(String method, String path, long product, Predicate<JsonNode> isWrong) {
    boolean read = method.equals("GET");
    long sentAt = System.currentTimeMillis();
    long start = System.nanoTime();
    try {
      URI uri = URI.create("http://127.0.0.1:" + port + "/products" + path);
      HttpURLConnection http = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
      http.setRequestMethod(method);
      http.setRequestProperty("Accept", "application/json");
      http.setConnectTimeout((int) patience.toMillis());
      http.setReadTimeout((int) patience.toMillis());
      int status = http.getResponseCode();
      byte[] body;
      try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
        body = in == null ? new byte[0] : in.readAllBytes();
      }
      long nanos = System.nanoTime() - start;
      return new Call(
          read,
          product,
          sentAt,
          nanos / 1e6,
          status,
          Boolean.parseBoolean(http.getHeaderField(ProbedShop.QUERIED)),
          http.getHeaderFieldLong(ProbedShop.CACHE_NANOS, nanos) / 1e6,
          status == 200 && isWrong.test(JSON.readTree(body)));
    } catch (IOException noAnswer) {
      double millis = (System.nanoTime() - start) / 1e6;
      return new Call(read, product, sentAt, millis, 0, false, millis, false);
    }
  }
}
