package dev.molt.spring.internal.outbox;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.Adapters;
import dev.molt.adapter.Change;
import dev.molt.adapter.Mailbox;
import dev.molt.adapter.Printable;
import dev.molt.adapter.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers the rows that their writers have left behind. A row counts as left when two polls in a
 * row find it, which needs no clock and spares the rows that are about to be deleted. Instances
 * take no locks, because delivering a row twice is safe.
 */
final class Relay implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Relay.class);
  private static final int BATCH = 200;

  /** After this a method's row is delivered, even if the method is still running. */
  private static final Duration LONGEST_METHOD = Duration.ofSeconds(30);

  /** A row that clears a cache, for a method that is yet to give the key. */
  private static final class Provisional {
    final BooleanSupplier lasts;
    final long since = System.nanoTime();
    String id;
    volatile @Nullable Receipt receipt;

    Provisional(String id, BooleanSupplier lasts) {
      this.id = id;
      this.lasts = lasts;
    }
  }

  private final Set<Provisional> running = ConcurrentHashMap.newKeySet();

  private final Mailbox mailbox;

  private final Table table;
  private final ScheduledExecutorService thread;

  /** The rows that this instance has sent. One that drops out is delivered again. */
  private final Map<String, Receipt> sent =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(100_000)
          .expireAfterWrite(Duration.ofMinutes(1))
          .<String, Receipt>build()
          .asMap();

  /** The rows that were read, and whose part of Redis is down. */
  private final Map<String, List<Change>> waiting = new HashMap<>();

  private final Set<String> unreadable = new HashSet<>();
  private Set<String> seen = Set.of();
  private boolean failing;

  Relay(Mailbox mailbox, Table table, Duration interval) {
    this.mailbox = mailbox;

    this.table = table;
    thread =
        Executors.newSingleThreadScheduledExecutor(
            task -> {
              Thread created = new Thread(task, "molt-outbox");
              created.setDaemon(true);
              return created;
            });
    // Two polls find a row, which leaves a third of the interval for delivering it.
    long poll = interval.toNanos() / 3;
    var unused =
        thread.scheduleWithFixedDelay(() -> attempt(this::poll), 0, poll, TimeUnit.NANOSECONDS);
    unused =
        thread.scheduleWithFixedDelay(
            () -> attempt(this::deleteDone), poll / 3, poll / 3, TimeUnit.NANOSECONDS);
  }

  /** Returns what has a row deleted once Redis has acknowledged its invalidations. */
  Consumer<Receipt> written(String id, BooleanSupplier provisional) {
    if (!provisional.getAsBoolean()) {
      return receipt -> sent.put(id, receipt);
    }
    Provisional row = new Provisional(id, provisional);
    running.add(row);
    return receipt -> row.receipt = receipt;
  }

  /** A new id makes a row new to every relay, so none delivers it while its writer shows life. */
  private void renameProvisional() {
    for (Provisional row : List.copyOf(running)) {
      boolean goesOn = row.lasts.getAsBoolean();
      Receipt receipt = row.receipt;
      if (receipt != null) {
        sent.put(row.id, receipt);
      }
      if (receipt != null || !goesOn || System.nanoTime() - row.since > LONGEST_METHOD.toNanos()) {
        running.remove(row);
      } else {
        row.id = table.rename(row.id);
      }
    }
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      if (!failing) {
        log.warn("The outbox cannot use its table, and keeps trying.", e);
      }
      failing = true;
    }
  }

  private void deleteDone() {
    renameProvisional();
    List<String> done =
        sent.entrySet().stream()
            .filter(row -> row.getValue().isAcknowledged())
            .map(Map.Entry::getKey)
            .toList();
    inBatches(done, table::delete);
    done.forEach(sent::remove);
  }

  private void poll() {
    List<String> ids = table.idsIn(mailbox.namespaces());
    List<String> left =
        ids.stream()
            .filter(id -> seen.contains(id) && !unreadable.contains(id))
            .filter(id -> !sent.containsKey(id) && !waiting.containsKey(id))
            .toList();
    seen = new HashSet<>(ids);
    unreadable.retainAll(seen);
    waiting.keySet().retainAll(seen);
    failing = false;
    inBatches(left, batch -> table.read(batch).forEach(this::parse));
    inBatches(List.copyOf(waiting.keySet()), this::deliver);
  }

  private static void inBatches(List<String> ids, Consumer<List<String>> step) {
    for (int from = 0; from < ids.size(); from += BATCH) {
      step.accept(ids.subList(from, Math.min(from + BATCH, ids.size())));
    }
  }

  private void parse(String id, String text) {
    try {
      waiting.put(id, mailbox.changesOf(text));
    } catch (IllegalArgumentException e) {
      unreadable.add(id);
      log.error(
          "Row '{}' of molt_outbox cannot be read, and is left there. Unless a newer release wrote it, clear the caches and delete it.",
          Printable.of(id));
    }
  }

  /** A row that cannot reach Redis at all stays out of the journal, which it would only fill. */
  private void deliver(List<String> ids) {
    List<Receipt> receipts = new ArrayList<>();
    for (String id : ids) {
      List<Change> changes = Objects.requireNonNull(waiting.get(id));
      if (mailbox.canDeliver(changes)) {
        Receipt receipt = Adapters.currentTransaction().submit(changes);
        receipts.add(receipt);
        sent.put(id, receipt);
        waiting.remove(id);
      }
    }
    receipts.forEach(receipt -> receipt.answered().join());
  }

  @Override
  public void close() {
    thread.execute(() -> attempt(this::deleteDone));
    thread.shutdown();
    try {
      if (!thread.awaitTermination(5, TimeUnit.SECONDS)) {
        thread.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
