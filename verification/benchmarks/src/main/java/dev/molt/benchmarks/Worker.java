package dev.molt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A JVM that holds one library, so that no other shapes its compiled code or its heap. */
final class Worker {
  static final String REPLY = "reply ";
  static final String EXIT = "exit";

  private final Map<CacheSetup, Client> clients = new HashMap<>();
  private final Driver driver = new Driver();

  private Worker() {}

  public static void main(String[] args) {
    int status = 0;
    try {
      new Worker().serve();
    } catch (IOException | RuntimeException | LinkageError e) {
      e.printStackTrace(System.err);
      status = 1;
    }
    // Some peers leave threads that would keep the JVM alive.
    System.exit(status);
  }

  private void serve() throws IOException {
    ObjectMapper json = new ObjectMapper();
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine();
        line != null && !line.equals(EXIT);
        line = input.readLine()) {
      System.out.println(
          REPLY + json.writeValueAsString(answer(json.readValue(line, Request.class))));
    }
  }

  private Object answer(Request request) {
    Trial trial = request.trial();
    return switch (request.task()) {
      case FILL -> done(() -> driver.fill(client(trial), trial.keys()));
      case WARM_UP -> done(() -> driver.warmUp(client(trial), trial, request.seconds()));
      case RUN -> driver.run(client(trial), trial, request.seconds());
      case CLEAR -> clearMillis(client(trial));
      case FILL_TENANTS -> done(() -> Tenants.fill(trial, driver));
      case STALENESS -> Staleness.measure(trial.setup(), request.seconds());
      case CLOSE ->
          done(() -> Optional.ofNullable(clients.remove(trial.setup())).ifPresent(Client::close));
    };
  }

  private Client client(Trial trial) {
    return clients.computeIfAbsent(trial.setup(), Client::open);
  }

  /** Times a clear, between a read that must hit and one that must miss. */
  private static double clearMillis(Client client) {
    Counts before = client.counts();
    client.get(0L);
    long start = System.nanoTime();
    client.clear();
    long nanos = System.nanoTime() - start;
    client.get(0L);
    Counts counts = client.counts().since(before);
    if (counts.loads() != 1 || counts.errors() != 0) {
      throw new IllegalStateException("Expected a hit, a clear and a miss, but counted " + counts);
    }
    return nanos / 1e6;
  }

  private static boolean done(Runnable task) {
    task.run();
    return true;
  }
}
