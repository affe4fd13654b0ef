package dev.molt.spring.internal.outbox;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.engine.Engine;
import dev.molt.internal.format.Printable;
import dev.molt.internal.store.Invalidation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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

  private final Mailbox mailbox;
  private final Engine engine;
  private final Table table;
  private final ScheduledExecutorService thread;

  /** An id that finds no room is delivered again, and deleted then. */
  private final BlockingQueue<String> done = new LinkedBlockingQueue<>(100_000);

  private final Set<String> unreadable = new HashSet<>();
  private Set<String> seen = Set.of();
  private boolean failing;

  Relay(Mailbox mailbox, Table table, Duration interval) {
    this.mailbox = mailbox;
    engine = mailbox.engine();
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

  /** Has a row deleted soon, whose invalidations Redis has acknowledged. */
  void delete(String id) {
    var unused = done.offer(id);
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
    for (List<String> ids = new ArrayList<>(); done.drainTo(ids, BATCH) > 0; ids.clear()) {
      table.delete(ids);
    }
  }

  private void poll() {
    List<String> ids = table.idsIn(mailbox.namespaces());
    List<String> left =
        ids.stream().filter(id -> seen.contains(id) && !unreadable.contains(id)).toList();
    seen = new HashSet<>(ids);
    unreadable.retainAll(seen);
    failing = false;
    // While the journal holds anything Redis is not taking writes, and more would only overflow it.
    for (int from = 0; from < left.size() && engine.stats().journalDepth() == 0; from += BATCH) {
      Map<String, CompletableFuture<Boolean>> sent = new HashMap<>();
      table
          .read(left.subList(from, Math.min(from + BATCH, left.size())))
          .forEach((id, text) -> sent.put(id, deliver(id, text)));
      table.delete(
          sent.keySet().stream()
              .filter(id -> Objects.requireNonNull(sent.get(id)).join())
              .toList());
    }
  }

  /** Sends a row's invalidations one after another, and completes with whether all landed. */
  private CompletableFuture<Boolean> deliver(String id, String text) {
    List<Invalidation> invalidations;
    try {
      invalidations = RowText.parse(text);
    } catch (IllegalArgumentException e) {
      unreadable.add(id);
      log.error(
          "Row '{}' of molt_outbox cannot be read, and is left there. Unless a newer release wrote it, clear the caches and delete it.",
          Printable.of(id));
      return completedFuture(false);
    }
    CompletableFuture<Boolean> landed = completedFuture(true);
    for (Invalidation next : invalidations) {
      landed =
          landed.thenCompose(
              soFar -> soFar ? engine.deliver(List.of(next)) : completedFuture(false));
    }
    return landed;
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
