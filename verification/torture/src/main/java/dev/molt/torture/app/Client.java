package dev.molt.torture.app;

import dev.molt.jdbc.AutoEvict;
import dev.molt.spi.SourceOverloadedException;
import dev.molt.spring.internal.sql.SqlWatch;
import dev.molt.torture.app.Witness.Reading;
import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.MixedClaim.Reader;
import dev.molt.torture.ledger.Row;
import dev.molt.torture.ledger.Table;
import jakarta.persistence.PersistenceException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/** One thread's random operations. */
final class Client {
  private static final int BRIEF_ROWS = 4;
  private static final int BULK = 8;
  private static final int TURN_MILLIS = 150;
  private static final int WRITERS = 3;
  private static final int BURST = 5;
  private static final long QUIET_PAUSE_NANOS = 20_000_000;
  private static final List<Table> WATCHED =
      List.of(
          Table.PLAIN,
          Table.PLAIN,
          Table.PLAIN,
          Table.NEAR,
          Table.NEAR,
          Table.TAGGED,
          Table.SCOPED,
          Table.VARIED,
          Table.CLEARED);

  private final Catalog catalog;
  private final Database database;
  private final Witness witness;
  private final Ledger ledger;
  private final Calls calls;
  private final TransactionTemplate transaction;
  private final TransactionTemplate snapshot;
  private final TransactionTemplate apart;
  private final List<Table> tables;
  private final SplittableRandom random;
  private final boolean plainProcess;
  private final int process;
  private final @Nullable Propagations propagations;
  private final @Nullable Requests requests;
  private final @Nullable ReactiveCalls reactive;
  private final @Nullable PageCalls pages;
  private final @Nullable MappedCalls mapped;
  private final @Nullable AutoEvict requestThreads;

  private long writtenInTurn;

  Client(BeanFactory beans, List<Table> tables, SplittableRandom random) {
    this.tables = tables;
    this.random = random;
    catalog = beans.getBean(Catalog.class);
    database = beans.getBean(Database.class);
    witness = beans.getBean(Witness.class);
    ledger = beans.getBean(Ledger.class);
    Assignment assignment = beans.getBean(Assignment.class);
    plainProcess = assignment.isPlainProcess();
    process = assignment.process();
    calls = new Calls(beans, random);
    pages = assignment.readsPages() ? new PageCalls(beans, calls, random) : null;
    propagations =
        assignment.usesAllStacks() && !assignment.autoEvict()
            ? new Propagations(beans, random)
            : null;
    requests = assignment.usesAllStacks() ? new Requests(beans, random) : null;
    mapped =
        assignment.usesAllStacks() && assignment.autoEvict()
            ? new MappedCalls(beans, random)
            : null;
    // Two processes serve requests, as in a servlet container. The third does not say what its
    // threads do.
    requestThreads = process == 2 ? null : SqlWatch.in(beans).orElse(null);
    reactive = propagations == null ? null : new ReactiveCalls(beans, random);
    PlatformTransactionManager manager = beans.getBean(PlatformTransactionManager.class);
    transaction = new TransactionTemplate(manager);
    snapshot = new TransactionTemplate(manager);
    snapshot.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);
    apart = new TransactionTemplate(manager);
    apart.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
  }

  void operate() {
    // While the clients take all the CPU, round trips outlast a window and no near cache answers.
    if (ledger.millis() / 1000 % 3 == 0) {
      LockSupport.parkNanos(QUIET_PAUSE_NANOS);
    }
    attempt(() -> choose(tables.get(random.nextInt(tables.size()))));
  }

  /**
   * Reads the row that all processes are reading just now, so that near caches come to hold it.
   * Each turn has another row, which one process writes halfway through. The table's last row is
   * read too: without its hits, a cache that is written so often would stop keeping copies.
   */
  void watch() {
    long millis = ledger.millis();
    long turn = millis / TURN_MILLIS;
    SplittableRandom common = new SplittableRandom(turn);
    Table table = WATCHED.get(common.nextInt(WATCHED.size()));
    int id = table.id(Table.ROWS_EACH / 2 + common.nextInt(Table.ROWS_EACH / 2 - 1));
    if (!tables.contains(table)) {
      return;
    }

    if (turn % WRITERS == process
        && turn != writtenInTurn
        && millis % TURN_MILLIS > TURN_MILLIS / 2) {
      writtenInTurn = turn;
      attempt(() -> write(id));
    }
    for (int i = 0; i < BURST; i++) {
      attempt(() -> read(id));
      attempt(() -> read(table.id(Table.ROWS_EACH - 1)));
    }
    ledger.add(Count.WATCHING, 2 * BURST);
  }

  private void attempt(Runnable operation) {
    try (var unused = requestThreads == null ? null : requestThreads.ownWork()) {
      operation.run();
    } catch (SourceOverloadedException e) {
      ledger.add(Count.REFUSED, 1);
    } catch (DataAccessException | TransactionException | PersistenceException e) {
      // A paused process can hold a row's lock for longer than the others wait.
      ledger.add(plainProcess ? Count.PLAIN_FAILED : Count.FAILED, 1);
    } catch (RuntimeException e) {
      if (plainProcess) {
        // Spring does not translate all that Lettuce throws in a fault.
        ledger.add(Count.PLAIN_FAILED, 1);
      } else {
        ledger.violation(Count.OTHER, e + " at " + Stream.of(e.getStackTrace()).limit(5).toList());
      }
    }
    ledger.add(Count.OPERATIONS, 1);
  }

  private void choose(Table table) {
    int id = id(table);
    int dice = random.nextInt(1000);
    if (table == Table.ENTITY) {
      Objects.requireNonNull(requests).operate(id, this::elsewhere);
      ledger.add(Count.JPA, 1);
    } else if (table == Table.MAPPED) {
      Objects.requireNonNull(mapped).operate(id, this::elsewhere);
      ledger.add(Count.MYBATIS, 1);
    } else if (table == Table.REACTIVE) {
      Objects.requireNonNull(reactive).operate(id);
      ledger.add(Count.R2DBC, 1);
    } else if (table == Table.PLAIN && dice >= 990 && propagations != null) {
      propagations.operate(id, () -> elsewhere(() -> read(id)));
      ledger.add(Count.DEMARCATED, 1);
    } else if (table == Table.BRIEF) {
      if (dice < 50) {
        witness.committed(database.update(id, false));
      } else {
        read(id);
      }
    } else if (dice < (table.isOnlyCleared() ? 1 : 25)) {
      write(id);
    } else if (dice < 27 && !table.isOnlyCleared()) {
      loseRace(id);
    } else if (dice < 960 || plainProcess) {
      read(id);
    } else if (dice < 965) {
      readInSnapshot(id);
    } else if (dice < 967) {
      transaction.executeWithoutResult(status -> Stream.of(id, id(table), id).forEach(this::read));
    } else if (table == Table.PLAIN) {
      readInBulk();
    } else {
      read(id);
    }
  }

  private void elsewhere(Runnable operation) {
    CompletableFuture.runAsync(() -> attempt(operation), task -> new Thread(task).start()).join();
  }

  /** Hot rows make races. On cold ones, an old value stays until a fault has passed. */
  private int id(Table table) {
    return table.id(
        table == Table.BRIEF
            ? random.nextInt(BRIEF_ROWS)
            : (int) (Math.pow(random.nextDouble(), 4) * Table.ROWS_EACH));
  }

  /** Returns the way to read a row's page in place of the row, a third of the time. */
  private @Nullable PageCalls drawPage(int id) {
    return Table.of(id) != Table.BRIEF && random.nextInt(3) == 0 ? pages : null;
  }

  private void read(int id) {
    PageCalls page = drawPage(id);
    if (page != null) {
      page.read(id, Supplier::get);
      return;
    }
    Reading reading = witness.begin(id);
    Reader reader = drawReader(id);
    witness.end(reading, reader, find(id, reader));
  }

  private Reader drawReader(int id) {
    return calls.drawsBareRead(id) ? Reader.BARE : Reader.ANNOTATED;
  }

  private Row find(int id, Reader reader) {
    return reader == Reader.BARE ? calls.getThenPut(id) : calls.find(id);
  }

  private void readInBulk() {
    List<Integer> ids = Stream.generate(() -> id(Table.PLAIN)).limit(BULK).distinct().toList();
    List<Reading> readings = ids.stream().map(witness::begin).toList();
    Map<Integer, Row> rows = catalog.findAll(ids);
    readings.forEach(reading -> witness.end(reading, Reader.ANNOTATED, rows.get(reading.id())));
  }

  /** The reader may get what its snapshot holds, but must not leave that in the cache. */
  private void readInSnapshot(int id) {
    PageCalls page = drawPage(id);
    if (page != null) {
      page.read(id, read -> inSnapshot(id, read));
      return;
    }
    Reading reading = witness.begin(id);
    Reader reader = drawReader(id);
    witness.end(reading, reader, inSnapshot(id, () -> find(id, reader)));
  }

  private <T> T inSnapshot(int id, Supplier<T> read) {
    snapshot.setReadOnly(random.nextBoolean());
    return Objects.requireNonNull(
        snapshot.execute(
            status -> {
              database.takeSnapshot();
              if (!Table.of(id).isOnlyCleared() && random.nextInt(4) == 0) {
                witness.write(
                    () -> Objects.requireNonNull(apart.execute(own -> calls.update(id, false))));
              }
              return read.get();
            }));
  }

  /** Has a whole write overtake a load or another write, which chance alone seldom arranges. */
  private void loseRace(int id) {
    Runnable write = () -> witness.write(() -> calls.update(id, false));
    Runnable rival = () -> elsewhere(write);
    switch (random.nextInt(plainProcess ? 4 : 5)) {
      case 0, 1 -> {
        write.run();
        database.overtaken(() -> read(id), rival);
      }
      case 2, 3 -> database.overtaken(write, rival);
      default -> {
        write.run();
        transaction.executeWithoutResult(status -> readTwice(id, rival));
      }
    }
    read(id);
  }

  /** A transaction must not keep what it has loaded, even of a key that it has evicted itself. */
  private void readTwice(int id, Runnable rival) {
    if (Table.of(id) == Table.PLAIN && random.nextBoolean()) {
      calls.evictPlain(id);
    }
    database.overtaken(() -> read(id), rival);
    read(id);
  }

  private void write(int id) {
    int dice = random.nextInt(10);
    // RedisCacheManager would evict before the commit, and put what is then rolled back.
    if (dice < 6 || plainProcess) {
      witness.write(() -> calls.update(id, false));
    } else if (dice < 9) {
      witness.write(() -> updateInTransaction(id, false));
    } else {
      updateInTransaction(id, true);
      ledger.add(Count.ROLLBACKS, 1);
    }
  }

  private Row updateInTransaction(int id, boolean doomed) {
    return Objects.requireNonNull(
        transaction.execute(
            status -> {
              if (random.nextBoolean()) {
                read(id);
              }
              Row row = calls.update(id, doomed);
              if (random.nextBoolean()) {
                PageCalls page = drawPage(id);
                witness.endOwnRead(row, page == null ? find(id, drawReader(id)) : page.find(id));
              }
              Database.dawdle();
              if (doomed) {
                status.setRollbackOnly();
              }
              return row;
            }));
  }
}
