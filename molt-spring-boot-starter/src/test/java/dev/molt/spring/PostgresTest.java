package dev.molt.spring;

import static dev.molt.spring.Instance.elsewhere;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.inBackground;
import static dev.molt.spring.Instance.runElsewhere;
import static dev.molt.spring.Rows.ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.molt.testkit.Postgres;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.support.TransactionTemplate;

/** Two instances on one PostgreSQL, at read committed and repeatable read. */
class PostgresTest {

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(names = {"READ_COMMITTED", "REPEATABLE_READ"})
  @interface AtBothLevels {}

  private static final Postgres postgres = Postgres.start();
  private static final String SERVICE = fresh();
  private static final Instance first = start();
  private static final Instance second = start();

  private final Rows here = first.bean(Rows.class);
  private final Rows there = second.bean(Rows.class);
  private final String id = fresh();

  private static Instance start() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(postgres.jdbcUrl());

    pool.setMaximumPoolSize(4);
    return Instance.of(SERVICE)
        .bean(DataSource.class, pool)
        .start(Rows.InTransactions.class, Rows.class);
  }

  @BeforeEach
  void insertRow() {
    here.write(id, "old");
  }

  @AfterAll
  static void stop() {
    first.close();
    second.close();
    postgres.close();
  }

  private static void at(Isolation level, boolean readOnly, Consumer<TransactionStatus> body) {
    TransactionTemplate template =
        new TransactionTemplate(first.bean(PlatformTransactionManager.class));
    template.setIsolationLevel(level.value());
    template.setReadOnly(readOnly);
    template.executeWithoutResult(body);
  }

  @AtBothLevels
  void aRollbackLeavesNothing(Isolation level) {
    String inserted = fresh();
    at(
        level,
        false,
        tx -> {
          here.save(id, "uncommitted");
          here.write(inserted, "uncommitted");
          assertThat(here.find(inserted)).isEqualTo("uncommitted");
          tx.setRollbackOnly();
        });
    assertThat(first.cache(ROWS).get(id)).isNull();
    assertThat(first.cache(ROWS).get(inserted)).isNull();
  }

  @AtBothLevels
  void aTransactionReadsItsOwnWritesAndAfterItsCommitEveryInstanceDoes(Isolation level) {
    here.find(id);
    at(
        level,
        false,
        tx -> {
          here.update(id, "new");
          assertThat(here.find(id)).isEqualTo("new");
          assertThat(elsewhere(() -> here.find(id) + there.find(id))).isEqualTo("oldold");
        });
    assertThat(there.find(id) + here.find(id)).isEqualTo("newnew");
  }

  @AtBothLevels
  void aTransactionThatBeganBeforeAnUpdateCannotStoreTheOldRow(Isolation level) {
    for (boolean readOnly : List.of(true, false)) {
      here.update(id, "old");
      at(
          level,
          readOnly,
          tx -> {
            here.select(id);
            runElsewhere(() -> there.update(id, "new"));
            assertThat(here.find(id)).isEqualTo(level == Isolation.REPEATABLE_READ ? "old" : "new");
          });
      assertThat(here.find(id) + there.find(id)).isEqualTo("newnew");
    }
  }

  /** Each key is read 40 times from cold, so the best possible ratio is 97.5%. */
  @AtBothLevels
  void transactionalReadsHitWhileOtherKeysAreUpdated100TimesASecond(Isolation level) {
    List<String> keys = Stream.generate(Instance::fresh).limit(100).toList();
    keys.forEach(key -> here.write(key, "name"));
    AtomicBoolean reading = new AtomicBoolean(true);
    AtomicInteger updates = new AtomicInteger();
    long start = System.nanoTime();
    CompletableFuture<?> writer =
        inBackground(
            () -> {
              while (reading.get()) {
                there.update(id + updates.incrementAndGet(), "name");
                LockSupport.parkNanos(start + updates.get() * 10_000_000L - System.nanoTime());
              }
              return null;
            });
    List<String> reads =
        new ArrayList<>(Collections.nCopies(40, keys).stream().flatMap(List::stream).toList());
    Collections.shuffle(reads, new Random(1));
    int loadsBefore = here.loads();
    for (int from = 0; from < reads.size(); from += 4) {
      List<String> batch = reads.subList(from, from + 4);
      at(
          level,
          from % 8 == 0,
          tx -> {
            here.select(id);
            batch.forEach(here::find);
          });
      LockSupport.parkNanos(start + from * 500_000L - System.nanoTime());
    }
    reading.set(false);
    writer.join();
    double ratio = 1 - (double) (here.loads() - loadsBefore) / reads.size();
    System.out.printf(
        "%s: hit ratio %.4f beside %.0f updates a second%n",
        level, ratio, updates.get() * 1e9 / (System.nanoTime() - start));
    assertThat(ratio).isGreaterThan(0.95);
  }
}
