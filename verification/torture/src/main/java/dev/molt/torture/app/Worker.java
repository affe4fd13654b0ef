package dev.molt.torture.app;

import static dev.molt.torture.ledger.Table.BRIEF;
import static dev.molt.torture.ledger.Table.CLEARED;
import static dev.molt.torture.ledger.Table.NEAR;
import static dev.molt.torture.ledger.Table.NESTED;
import static dev.molt.torture.ledger.Table.PLAIN;
import static dev.molt.torture.ledger.Table.SCOPED;
import static dev.molt.torture.ledger.Table.TAGGED;
import static dev.molt.torture.ledger.Table.VARIED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.molt.torture.ledger.Table;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * One process of the application. It runs an {@link Assignment} until the next line of input, and
 * can then take another, which spares each round the start of a JVM.
 */
public final class Worker {
  public static final String RUNNING = "worker is running";
  public static final String STOPPED = "worker has stopped";

  private static final int CLIENTS = 8;

  private final List<Thread> threads = new ArrayList<>();
  private volatile boolean stopping;

  private Worker() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var output = System.out;
    // Spring logs to standard output, and only standard error reaches the user.
    System.setOut(System.err);
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      Assignment assignment = Assignment.parse(line);
      try (ConfigurableApplicationContext context = Application.start(assignment)) {
        Worker worker = new Worker();
        worker.start(context, assignment);
        output.println(RUNNING);
        input.readLine();
        worker.stop();
      }
      output.println(STOPPED);
    }
  }

  private void start(ConfigurableApplicationContext context, Assignment assignment) {
    SplittableRandom random = new SplittableRandom(assignment.seed());
    Adoption.check(context, assignment);
    List<Table> tables = tables(assignment);
    boolean watchesAllStacks = assignment.usesAllStacks() && assignment.autoEvict();
    List<Table> ofStacks =
        List.of(Table.ENTITY, assignment.autoEvict() ? Table.MAPPED : Table.REACTIVE);
    for (int i = 0; i < CLIENTS; i++) {
      repeat(
          new Client(context, watchesAllStacks && i % 2 == 0 ? ofStacks : tables, random.split())
              ::operate,
          0);
    }
    if (assignment.usesAllStacks()) {
      repeat(new Client(context, ofStacks, random.split())::operate, 0);
      repeat(new OutboxAudit(context)::check, 200_000);
    }
    if (assignment.hasMolt()) {
      // Its slow loads get a thread of their own, or all the others would queue behind them.
      repeat(new Client(context, List.of(BRIEF), random.split())::operate, 2000);
      repeat(new Client(context, tables, random.split())::watch, 100);
    }
    repeat(context.getBean(Witness.class)::settle, 10_000);
    repeat(context.getBean(Witness.class)::countNearHits, 100_000);
  }

  private static List<Table> tables(Assignment assignment) {
    if (assignment.subject() == Subject.REDIS_CACHE_MANAGER) {
      return List.of(PLAIN, CLEARED);
    }
    if (assignment.isPlainProcess()) {
      // It knows no tags, scopes or variants.
      return List.of(PLAIN, PLAIN, PLAIN, CLEARED, NESTED, NEAR);
    }
    // Compact caches have no prefixes, so a clear of one reaches no other.
    return assignment.mode() == Mode.COMPACT
        ? List.of(PLAIN, PLAIN, PLAIN, CLEARED, TAGGED, SCOPED, VARIED, NEAR)
        : List.of(PLAIN, PLAIN, PLAIN, CLEARED, NESTED, TAGGED, SCOPED, VARIED, NEAR);
  }

  private void repeat(Runnable step, long pauseMicros) {
    Thread thread =
        new Thread(
            () -> {
              while (!stopping) {
                step.run();
                LockSupport.parkNanos(MICROSECONDS.toNanos(pauseMicros));
              }
            });
    thread.setUncaughtExceptionHandler(
        (dead, error) -> {
          error.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    threads.add(thread);
    thread.start();
  }

  private void stop() throws InterruptedException {
    stopping = true;
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
