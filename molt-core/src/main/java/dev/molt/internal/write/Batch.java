package dev.molt.internal.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.adapter.Receipt;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.guard.Journal;
import dev.molt.internal.guard.Ticket;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Changes that were submitted together, and the one place that decides in which order they go.
 *
 * <p>A cached value may be built from another cache's. If the outer one were invalidated first, a
 * reader could rebuild it from the old inner one. So Redis acknowledges one cache's changes before
 * the next cache's are sent. This instance reads none of the keys from the moment of submission,
 * however long their turn takes (P2). What fails goes to the {@link Journal}, which keeps the
 * order.
 *
 * <p>Near caches are waited for once, at the end. Meanwhile no outer value is built from an old
 * near copy, because a load that follows an invalidation so closely shuts its instance's windows.
 * That does not reach another Molt, so the batch also waits when it goes on to one.
 */
final class Batch implements Receipt {
  /** Changes in flight at once, so that a huge batch cannot time itself out. */
  private static final int WINDOW = 500;

  /** How often a batch may go from one cache to another before it is grouped by cache. */
  private static final int MOST_TURNS = 32;

  /** Stands for changes that a transaction keeps. */
  static final Receipt KEPT = new Batch(null);

  private record Planned(PendingChange change, boolean repeat, List<Ticket> tickets) {}

  private final @Nullable SharedParts shared;
  private final CompletableFuture<Result> answered = new CompletableFuture<>();
  private final List<Ticket> tickets = new ArrayList<>(1);

  private volatile boolean finished;

  private Batch(@Nullable SharedParts shared) {
    this.shared = shared;
  }

  /** Covers all the keys, and starts to send the changes. */
  static Receipt send(List<PendingChange> changes) {
    Batch batch = new Batch(changes.isEmpty() ? null : changes.get(0).shared());
    List<List<Planned>> rounds = plan(changes);
    for (List<Planned> round : rounds) {
      for (Planned next : round) {
        Journal journal = next.change.shared().journal;
        next.change.invalidations().forEach(one -> next.tickets.add(journal.cover(one)));
        batch.tickets.addAll(next.tickets);
      }
    }
    CompletableFuture<Result> soFar = completedFuture(Result.DONE);
    for (int i = 0; i < rounds.size(); i++) {
      List<Planned> round = rounds.get(i);
      SharedParts molt = moltOf(round);
      soFar = soFar.thenCompose(earlier -> batch.send(round, earlier));
      if (i + 1 == rounds.size() || !molt.equals(moltOf(rounds.get(i + 1)))) {
        soFar = soFar.thenCompose(result -> result.waitedOut(molt.scheduler));
      }
    }
    Futures.onValue(soFar, batch::finish);

    changes.forEach(change -> change.report(batch.answered));
    return batch;
  }

  private static SharedParts moltOf(List<Planned> round) {
    return round.get(0).change.shared();
  }

  private void finish(Result result) {
    finished = true;
    answered.complete(result);
  }

  /** Returns the invalidations in the order in which {@link #send} would send them. */
  static List<Invalidation> inOrder(List<PendingChange> changes) {
    return plan(changes).stream()
        .flatMap(List::stream)
        .flatMap(planned -> planned.change.invalidations().stream())
        .toList();
  }

  /**
   * A loop that evicts from two caches would take a round trip for each evict. Such a batch is sent
   * cache by cache, and then again, so that each change still follows those before it.
   */
  private static List<List<Planned>> plan(List<PendingChange> changes) {
    List<List<Planned>> rounds = new ArrayList<>(1);
    if (changes.size() <= 1) {
      changes.forEach(only -> rounds.add(List.of(new Planned(only, false, new ArrayList<>(1)))));
      return rounds;
    }
    List<List<PendingChange>> turns = new ArrayList<>();
    Map<Object, List<PendingChange>> byCache = new LinkedHashMap<>();
    Object previous = null;
    for (PendingChange change : changes) {
      if (!change.group().equals(previous)) {
        turns.add(new ArrayList<>());
      }
      previous = change.group();
      turns.get(turns.size() - 1).add(change);
      byCache.computeIfAbsent(previous, cache -> new ArrayList<>()).add(change);
    }
    boolean grouped = turns.size() > Math.max(MOST_TURNS, 2 * byCache.size());
    List<List<PendingChange>> sent = grouped ? List.copyOf(byCache.values()) : turns;
    sent.forEach(turn -> addRounds(turn, false, rounds));
    if (grouped) {
      sent.subList(0, sent.size() - 1).forEach(turn -> addRounds(turn, true, rounds));
    }
    return rounds;
  }

  /**
   * Keeps the last change of each key. An earlier one would end the lease of a put that follows.
   */
  private static void addRounds(
      List<PendingChange> turn, boolean repeat, List<List<Planned>> rounds) {
    Map<Object, Planned> last = new LinkedHashMap<>();
    for (PendingChange change : turn) {
      Object target = requireNonNullElse(change.clearing(), change.invalidations());
      last.remove(target);
      last.put(target, new Planned(change, repeat, new ArrayList<>(1)));
    }
    List<Planned> kept = List.copyOf(last.values());
    for (int from = 0; from < kept.size(); from += WINDOW) {
      rounds.add(kept.subList(from, Math.min(from + WINDOW, kept.size())));
    }
  }

  private CompletableFuture<Result> send(List<Planned> round, Result earlier) {
    CompletableFuture<Result> sent = Result.ofAll(round.stream().map(this::send).toList());
    boolean tookTime = !sent.isDone();
    return sent.thenApply(
        result -> {
          if (result.failed() != 0 && tookTime) {
            // The caller has had its one timeout (P5). The other rounds follow without it.
            Futures.onValue(
                earlier.and(result).waitedOut(moltOf(round).scheduler), answered::complete);
          }
          return earlier.and(result);
        });
  }

  private CompletableFuture<Result> send(Planned planned) {
    PendingChange change = planned.change;
    SharedParts parts = change.shared();
    LeasedPut.Value put = change.value();
    List<CompletableFuture<Result>> results = new ArrayList<>(1);
    for (Ticket ticket : planned.tickets) {
      results.add(
          parts.journal.send(
              ticket, put != null && results.isEmpty() ? put::send : parts.store::invalidate));
    }
    return planned.repeat ? Result.ofAll(results) : change.afterwards(Result.ofAll(results));
  }

  @Override
  public CompletableFuture<Boolean> answered() {
    return shared == null
        ? completedFuture(false)
        : shared.handOff(answered.thenApply(Result::wasPresent));
  }

  @Override
  public boolean isAcknowledged() {
    return finished && tickets.stream().allMatch(Ticket::hasLanded);
  }
}
