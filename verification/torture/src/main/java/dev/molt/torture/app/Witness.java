package dev.molt.torture.app;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;

import dev.molt.Molt;
import dev.molt.spi.CacheEvent;
import dev.molt.torture.ledger.Count;
import dev.molt.torture.ledger.Ledger;
import dev.molt.torture.ledger.Ledger.Signal;
import dev.molt.torture.ledger.Ledger.Stage;
import dev.molt.torture.ledger.MixedClaim;
import dev.molt.torture.ledger.MixedClaim.Reader;
import dev.molt.torture.ledger.Row;
import dev.molt.torture.ledger.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Enters one process's writes in the ledger, and has its reads judged. */
sealed class Witness permits PlainWitness {
  /** A read that has begun. */
  record Reading(int id, MixedClaim claim, boolean deposed) {}

  private record Written(Row row, boolean deposed, long depositions) {}

  private final Ledger ledger;
  private final @Nullable Molt molt;
  private final AtomicLongArray own = new AtomicLongArray(Table.ROWS);
  private final Queue<Written> unacknowledged = new ConcurrentLinkedQueue<>();

  private long nearHits;
  private long nearPages;

  /** Without Molt, an invalidation that returns has been acknowledged. */
  Witness(Ledger ledger, @Nullable Molt molt) {
    this.ledger = ledger;
    this.molt = molt;
  }

  Reading begin(int id) {
    MixedClaim claim = MixedClaim.of(ledger, id, own.get(id));
    return new Reading(id, claim, talksToDeposedPrimary());
  }

  void end(Reading reading, Reader reader, @Nullable Row row) {
    Count verdict =
        row == null
            ? Count.OTHER
            : reading.claim.verdict(
                ledger, row, reader, reading.deposed || talksToDeposedPrimary());
    record(verdict, () -> reader + " got " + row + " with " + reading.claim);
  }

  /** A transaction holds the lock of a row that it has written, so it must read just that. */
  void endOwnRead(Row written, Row read) {
    Count verdict = written.equals(read) ? Count.CURRENT : Count.P2;
    record(verdict, () -> "a transaction wrote " + written + " and then got " + read);
  }

  private void record(Count verdict, Supplier<String> description) {
    if (verdict != Count.PLAIN_CURRENT && verdict != Count.PLAIN_OLD) {
      ledger.add(Count.READS, 1);
    }
    if (verdict.isViolation()) {
      String where = isActualTransactionActive() ? ", in a transaction, " : " ";
      ledger.violation(
          verdict, "process " + ProcessHandle.current().pid() + where + description.get());
    } else {
      ledger.add(verdict, 1);
    }
  }

  /** Runs a write that commits and then invalidates. */
  void write(Supplier<Row> write) {
    long depositions = ledger.signal(Signal.DEPOSITIONS);
    boolean deposed = talksToDeposedPrimary();
    Row row = write.get();
    committed(row);
    unacknowledged.add(new Written(row, deposed, depositions));
    settle();
    ledger.enter(row, Stage.RETURNED, ledger.millis());
    own.accumulateAndGet(row.id(), row.version(), Math::max);
  }

  void committed(Row row) {
    ledger.add(Count.WRITES, 1);
    ledger.enter(row, Stage.COMMITTED, ledger.millis());
  }

  /** An empty journal means that every invalidation that has returned was acknowledged. */
  synchronized void settle() {
    if (unacknowledged.isEmpty() || !hasEmptyJournal()) {
      return;
    }
    List<Written> returned = new ArrayList<>(unacknowledged);
    if (!hasEmptyJournal()) {
      return;
    }
    boolean deposed = talksToDeposedPrimary();
    for (Written written : returned) {
      boolean doubtful =
          deposed || written.deposed || written.depositions != ledger.signal(Signal.DEPOSITIONS);
      ledger.enter(written.row, doubtful ? Stage.DOUBTFUL : Stage.ACKNOWLEDGED, ledger.millis());
      unacknowledged.remove();
    }
  }

  /** Only one thread calls this. */
  void countNearHits() {
    long all = nearHitsOf(name -> true);
    ledger.add(Count.NEAR_HITS, all - nearHits);
    nearHits = all;
    long pages = nearHitsOf("pages"::equals);
    ledger.add(Count.NEAR_PAGES, pages - nearPages);
    nearPages = pages;
  }

  private long nearHitsOf(Predicate<String> names) {
    return molt == null
        ? 0
        : molt.caches().stream()
            .filter(cache -> names.test(cache.name()))
            .mapToLong(cache -> cache.stats().count(CacheEvent.NEAR_HIT))
            .sum();
  }

  private boolean hasEmptyJournal() {
    return molt == null || molt.stats().journalDepth() == 0;
  }

  private boolean talksToDeposedPrimary() {
    long port = ledger.signal(Signal.DEPOSED_PORT);
    return port != 0
        && molt != null
        && molt.stats().nodes().stream().anyMatch(node -> node.address().endsWith(":" + port));
  }
}
