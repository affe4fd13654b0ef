package dev.molt.torture;

import dev.molt.testkit.Postgres;
import dev.molt.torture.app.Assignment;
import dev.molt.torture.app.Mode;
import dev.molt.torture.app.Subject;
import dev.molt.torture.faults.Deployment;
import dev.molt.torture.faults.Fault;
import dev.molt.torture.faults.Scene;
import dev.molt.torture.faults.ServerFaults;
import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Ledger.Signal;
import dev.molt.torture.ledger.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The application on one deployment, from fresh rows, an empty Redis and an empty ledger. */
final class Round implements AutoCloseable {
  private static final long LONGEST_RECOVERY_MILLIS = 15_000;
  private static final long LEAST_READS = 50;

  private final Fleet fleet;
  private final Deployment redis;
  private final Assignment assignment;
  private final Scene scene;
  private final long start;
  private final List<Fault> struck = new ArrayList<>();
  private int recoveries;

  Round(
      Fleet fleet,
      Postgres database,
      Deployment redis,
      Subject subject,
      Mode mode,
      boolean autoEvict,
      long seed,
      int shown)
      throws IOException, SQLException {
    this.fleet = fleet;
    this.redis = redis;
    String jdbcUrl = database.jdbcUrl();
    createRows(jdbcUrl);
    redis.primaries().forEach(server -> server.call("FLUSHALL"));
    Path file = Files.createTempFile("molt-torture-", ".ledger");
    file.toFile().deleteOnExit();
    scene = new Scene(new SplittableRandom(seed), new Ledger(file));
    ledger().set(Signal.VIOLATIONS_TO_SHOW, shown);
    assignment = new Assignment(subject, mode, autoEvict, 0, seed, redis.url(), jdbcUrl, file);
    fleet.start(assignment, scene);
    start = ledger().millis();
  }

  private static void createRows(String jdbcUrl) throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          drop table if exists item;
          create table item (id int primary key, version bigint, doomed boolean, stamp bigint default 0);
          drop table if exists molt_outbox;
          create table molt_outbox (id varchar(36) primary key, namespace varchar(1000), invalidations text);
          insert into item select id, 0, false from generate_series(0, %d) id
          """
              .formatted(Table.ROWS - 1));
    }
  }

  Ledger ledger() {
    return scene.ledger();
  }

  /** Returns the time since all processes were running. */
  long millis() {
    return ledger().millis() - start;
  }

  /** A round in which Molt did not hit after most faults, or nothing was written, shows nothing. */
  boolean isConclusive() {
    Ledger ledger = ledger();
    boolean ownBytes =
        assignment.mode() != Mode.COMPACT && assignment.subject() != Subject.REDIS_CACHE_MANAGER;
    return ledger.count(Count.WRITES) > 0
        && 2 * recoveries > struck.size()
        && (!assignment.readsPages() || ledger.count(Count.PAGE_HITS) > 0)
        && (!ownBytes || ledger.count(Count.DECODED) > 0)
        && (!assignment.usesAllStacks()
            || (ledger.count(Count.JPA) > 0
                && ledger.count(assignment.autoEvict() ? Count.MYBATIS : Count.R2DBC) > 0
                && ledger.count(Count.RELAYED) > 0))
        && (assignment.mode() != Mode.MIXED || ledger.count(Count.PLAIN_WRITES) > 0);
  }

  /** With no evicts the near cache answers too seldom for a short run to count on it. */
  boolean needsNearHits() {
    return redis.reportsChanges()
        && assignment.subject() != Subject.REDIS_CACHE_MANAGER
        && !assignment.autoEvict();
  }

  List<Fault> struck() {
    return struck;
  }

  /** Returns every fault once, in a seeded order that starts with one of the topology's own. */
  List<Fault> shuffledFaults() {
    List<Fault> rest = new ArrayList<>(redis.ownFaults());
    List<Fault> order = new ArrayList<>(List.of(draw(rest)));
    rest.addAll(ServerFaults.ON_EVERY_TOPOLOGY);
    rest.addAll(
        List.of(
            Fault.KILL_APPLICATION,
            Fault.PAUSE_APPLICATION,
            Fault.DELAY_CONNECTIONS,
            Fault.SILENCE_CONNECTIONS));
    while (!rest.isEmpty()) {
      order.add(draw(rest));
    }
    return order;
  }

  private Fault draw(List<Fault> from) {
    return from.remove(scene.random().nextInt(from.size()));
  }

  void strike(Fault fault) {
    if (fault == Fault.KILL_APPLICATION) {
      fleet.killOne(assignment, scene);
    } else if (fault == Fault.PAUSE_APPLICATION) {
      fleet.pauseOne(scene);
    } else if (fault == Fault.DELAY_CONNECTIONS) {
      fleet.delayAll(scene);
    } else if (fault == Fault.SILENCE_CONNECTIONS) {
      fleet.silenceOne(scene);
    } else if (redis.ownFaults().contains(fault)) {
      redis.strike(fault, scene);
    } else {
      ServerFaults.strike(fault, scene.oneOf(redis.primaries()), scene);
    }
    struck.add(fault);
    redis.awaitHealthy();
  }

  /** Lets the caches answer again, because a fault's harm shows only in hits. */
  void awaitHits() {
    long until = millis() + LONGEST_RECOVERY_MILLIS;
    boolean hitting = false;
    while (!hitting && millis() < until) {
      long reads = ledger().count(Count.READS);
      long loads = ledger().count(Count.LOADS);
      Scene.sleep(200);
      long read = ledger().count(Count.READS) - reads;
      hitting = read >= LEAST_READS && 2 * (ledger().count(Count.LOADS) - loads) < read;
    }
    if (hitting && !struck.isEmpty()) {
      recoveries++;
    }
  }

  void checkExpiry() {
    if (!redis.primaries().stream().allMatch(Expiry::everyKeyExpires)) {
      ledger().violation(Count.P7, "Redis holds a key that never expires");
    }
  }

  @Override
  public void close() {
    fleet.stop();
  }
}
