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

  private final Map<CacheSetup, Instances> open = new HashMap<>();
  private final Driver driver = new Driver();
  private final HeldEvicts heldEvicts = new HeldEvicts();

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
      case FILL -> done(() -> fill(trial));
      case WARM_UP -> done(() -> driver.warmUp(instances(trial), trial, request.seconds()));
      case RUN -> driver.run(instances(trial), trial, request.seconds());
      case CLEAR -> clearMillis(trial);
      case FILL_TENANTS -> done(() -> Tenants.fill(trial, driver));
      case STALE_READS -> instances(trial).staleReads.count();
      case EVICT_HELD -> heldEvicts.run(instances(trial), trial, request.seconds());
      case EVICT_UNHELD -> UnheldEvicts.measure(instances(trial), driver);
      case DECODE -> Allocated.byDecoding(trial.setup().value());
      case CLOSE ->
          done(() -> Optional.ofNullable(open.remove(trial.setup())).ifPresent(Instances::close));
    };
  }

  private Instances instances(Trial trial) {
    return open.computeIfAbsent(trial.setup(), Instances::new);
  }

  private void fill(Trial trial) {
    Client client = instances(trial).reader;
    driver.fill(client, trial.keys());
    Contender contender = trial.setup().contender();
    if (!contender.hasNearCache()) {
      client.counts().requireNoNearHit(contender);
    }
  }

  /** Times a clear, between a read that must hit and one that must miss. */
  private double clearMillis(Trial trial) {
    Client client = instances(trial).reader;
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
    counts.requireNoNearHit(trial.setup().contender());
    return nanos / 1e6;
  }

  private static boolean done(Runnable task) {
    task.run();
    return true;
  }
}
