package dev.molt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.molt.testkit.JavaProcess;
import dev.molt.testkit.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The example shop's jar in a JVM of its own, read over HTTP. Key 0 is product 1. */
final class ShopClient implements Client {
  /** Where the jar is, from this module's classes. */
  private static final String JAR = "../../../../examples/shop/target/shop-exec.jar";

  private static final int TIMEOUT_MILLIS = 30_000;

  private final ObjectMapper json = new ObjectMapper();
  private final int port = Ports.free();
  private final boolean molt;
  private final JavaProcess shop;

  ShopClient(CacheSetup setup, String... arguments) {
    // The JDK keeps five connections by default, and the other threads would connect each time.
    System.setProperty("http.maxConnections", "1000");
    molt = setup.contender() == Contender.SHOP;
    List<String> command =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    // The shop would take the benchmark's own properties for mistyped settings.
    command.removeIf(argument -> argument.startsWith("-Dmolt."));
    command.addAll(
        List.of(
            "-jar",
            jar().toString(),
            "--server.port=" + port,
            "--spring.data.redis.url=" + setup.url()));
    command.addAll(List.of(arguments));
    if (!molt) {
      command.add("--molt.enabled=false");
    }
    shop = JavaProcess.start(command);
    shop.awaitLine("Started ShopApplication", Duration.ofMinutes(5));
    // A cache has meters once it has been used.
    read(0);
    if (metric("molt.events").isPresent() != molt) {
      throw new IllegalStateException(setup.contender() + (molt ? " lacks Molt." : " has Molt."));
    }
  }

  private static Path jar() {
    URL classes = ShopClient.class.getProtectionDomain().getCodeSource().getLocation();
    Path jar = Path.of(URI.create(classes.toString())).resolve(JAR).normalize();
    if (!Files.exists(jar)) {
      throw new IllegalStateException(jar + " is missing. Run scripts/bench, which builds it.");
    }
    return jar;
  }

  @Override
  public String get(Long key) {
    return fetch("/products/" + (key + 1))
        .orElseThrow(() -> new IllegalStateException("The shop has no product " + (key + 1)));
  }

  @Override
  public void read(long key) {
    String body = get(key);
    if (!body.startsWith("{\"id\":" + (key + 1) + ",")) {
      throw new IllegalStateException("A read of product " + (key + 1) + " gave " + body);
    }
  }

  @Override
  public long compilingMillis() {
    return requiredMetric("jvm.compilation.time");
  }

  @Override
  public Counts counts() {
    return new Counts(
        requiredMetric("spring.data.repository.invocations"),
        molt ? requiredMetric("molt.events?tag=event:error") : 0,
        molt ? requiredMetric("molt.events?tag=event:near_hit") : 0);
  }

  /** Changes a price, by the method with the evict or by the one without. */
  void write(long key, boolean evicts, long cents) {
    var unused =
        fetch("PUT", "/products/" + (key + 1) + (evicts ? "/price" : "/offer") + "?cents=" + cents)
            .orElseThrow();
  }

  long requiredMetric(String name) {
    return metric(name)
        .orElseThrow(() -> new IllegalStateException("The shop has no meter " + name));
  }

  /** Returns a meter's count, which Actuator lists first. */
  private Optional<Long> metric(String name) {
    Optional<String> body = fetch("/actuator/metrics/" + name);
    try {
      return body.isEmpty()
          ? Optional.empty()
          : Optional.of(json.readTree(body.get()).requiredAt("/measurements/0/value").asLong());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns nothing for a 404, and throws for any other failure. */
  private Optional<String> fetch(String path) {
    return fetch("GET", path);
  }

  private Optional<String> fetch(String method, String path) {
    try {
      URL url = URI.create("http://127.0.0.1:" + port + path).toURL();
      HttpURLConnection http = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
      http.setRequestMethod(method);
      http.setRequestProperty("Accept", "application/json");
      http.setConnectTimeout(TIMEOUT_MILLIS);
      http.setReadTimeout(TIMEOUT_MILLIS);
      if (http.getResponseCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return Optional.empty();
      }
      try (InputStream body = http.getInputStream()) {
        return Optional.of(new String(body.readAllBytes(), UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("The shop failed on " + path, e);
    }
  }

  @Override
  public void close() {
    shop.close();
  }
}
