package dev.molt.spring.internal.outbox;

import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.redis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spring.Rows;
import dev.molt.testkit.Postgres;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** Prints the figures in the outbox's page of the manual. Its name keeps it out of the test run. */
class OutboxMeasurement {
  private static final int WRITES = 4_000;
  private static final int CRASHES = 20;

  @Test
  void measure() {
    try (Postgres postgres = Postgres.start()) {
      String url = postgres.jdbcUrl();
      new ResourceDatabasePopulator(new ClassPathResource("dev/molt/spring/outbox/postgresql.sql"))
          .execute(new DriverManagerDataSource(url));
      Function<Boolean, ConfigurableApplicationContext> start =
          on ->
              Writer.start(
                  "--url=" + url,
                  "--molt.service=measured",
                  "--molt.redis.url=" + redis().url(),
                  "--molt.outbox.enabled=" + on);
      try (ConfigurableApplicationContext without = start.apply(false);
          ConfigurableApplicationContext with = start.apply(true)) {
        cost(without.getBean(Rows.class), with.getBean(Rows.class));
        staleness(with, without.getBean(Rows.class));
      }
    }
  }

  /** The two take turns, and the first half of the writes is a warm-up. */
  private static void cost(Rows without, Rows with) {
    long[][] micros = new long[2][2 * WRITES];
    for (int i = 0; i < 2 * WRITES; i++) {
      for (int side = 0; side < 2; side++) {
        long start = System.nanoTime();
        (side == 0 ? without : with).update("row" + i % 100, "name");
        micros[side][i] = (System.nanoTime() - start) / 1000;
      }
    }
    for (int side = 0; side < 2; side++) {
      long[] sorted = Arrays.stream(micros[side]).skip(WRITES).sorted().toArray();
      System.out.printf(
          "outbox %s: median %d us, p99 %d us%n",
          side == 0 ? "off" : "on", sorted[WRITES / 2], sorted[WRITES * 99 / 100]);
    }
  }

  private static void staleness(ConfigurableApplicationContext writer, Rows reader) {
    Random phase = new Random(1);
    long[] millis = new long[CRASHES];
    for (int i = 0; i < CRASHES; i++) {
      String id = fresh();
      reader.write(id, "old");
      assertThat(reader.find(id)).isEqualTo("old");
      LockSupport.parkNanos(phase.nextInt(500_000_000));
      CompletableFuture<Void> resume = new CompletableFuture<>();
      writer
          .getBean(Writer.Manager.class)
          .stopAfterCommit(() -> writer.getBean(Rows.class).update(id, "new"), resume);
      long committed = System.nanoTime();
      eventually(() -> reader.find(id).equals("new"));
      millis[i] = (System.nanoTime() - committed) / 1_000_000;
      resume.complete(null);
    }
    Arrays.sort(millis);
    System.out.printf(
        "outbox stale for: least %d ms, median %d ms, most %d ms%n",
        millis[0], millis[CRASHES / 2], millis[CRASHES - 1]);
  }
}
