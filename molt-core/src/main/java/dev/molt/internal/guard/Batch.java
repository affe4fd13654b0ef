package dev.molt.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Changes that were submitted together, and the one place that decides in which order they go.
 *
 * <p>A cached value may be built from another cache's. If the outer one were invalidated first, a
 * reader could rebuild it from the old inner one. So Redis acknowledges one cache's changes before
 * the next cache's are sent. This instance reads none of the keys from the moment of submission,
 * however long their turn takes (P2). What fails goes to the {@link Journal}, which keeps the
 * order.
 */
public final class Batch {
  /** Changes in flight at once, so that a huge batch cannot time itself out. */
  private static final int WINDOW = 500;

  /** How often a batch may go from one cache to another before it is grouped by cache. */
  private static final int MOST_TURNS = 32;

  /** One evict, put, clear or tag. */
  public interface Step {
    Journal journal();

    /** Returns something that is equal for the steps that need no order among them. */
    Object cache();

    /** Returns something that is equal for the steps of which only the last need be sent. */
    Object target();

    List<Invalidation> invalidations();

    /** Starts a put in place of the first invalidation, or returns null if this is no put. */
    @Nullable CompletableFuture<Result> put();

    /** Says whether this is a put that has stored its value, which a repeat would evict. */
    boolean hasStored();

    /** Takes the first attempt, and returns what must end before the next cache's turn. */
    CompletableFuture<Result> follow(CompletableFuture<Result> sent);
  }

  private record Planned(Step step, boolean repeat, List<Coverage.Attempt> attempts) {
    Planned(Step step, boolean repeat) {
      this(step, repeat, new ArrayList<>(step.invalidations().size()));
    }
  }

  private final CompletableFuture<Result> answered = new CompletableFuture<>();
  private final Queue<Backlog.Item> owed = new ConcurrentLinkedQueue<>();
  private volatile boolean attempted;

  private Batch() {}

  /** Covers all the steps' keys, and starts to send them. */
  public static Batch send(List<? extends Step> steps) {
    List<List<Planned>> rounds =
        steps.size() == 1 ? List.of(List.of(new Planned(steps.get(0), false))) : plan(steps);
    for (List<Planned> round : rounds) {
      for (Planned next : round) {
        next.step.invalidations().forEach(one -> next.attempts.add(next.step.journal().cover(one)));
      }
    }
    Batch batch = new Batch();
    CompletableFuture<Result> soFar = completedFuture(Result.DONE);
    for (List<Planned> round : rounds) {
      soFar = soFar.thenCompose(earlier -> batch.send(round, earlier));
    }
    Futures.onValue(
        soFar,
        result -> {
          batch.attempted = true;
          batch.answered.complete(result);
        });
    return batch;
  }

  /** Returns the invalidations in the order in which {@link #send} would send them. */
  public static List<Invalidation> inOrder(List<? extends Step> steps) {
    return plan(steps).stream()
        .flatMap(List::stream)
        .flatMap(planned -> planned.step.invalidations().stream())
        .toList();
  }

  /**
   * A loop that evicts from two caches would take a round trip for each evict. Such a batch is sent
   * cache by cache, and then again, so that each change still follows those before it.
   */
  private static List<List<Planned>> plan(List<? extends Step> steps) {
    List<List<Step>> turns = new ArrayList<>();
    Map<Object, List<Step>> byCache = new LinkedHashMap<>();
    Object previous = null;
    for (Step step : steps) {
      if (!step.cache().equals(previous)) {
        turns.add(new ArrayList<>());
      }
      previous = step.cache();
      turns.get(turns.size() - 1).add(step);
      byCache.computeIfAbsent(previous, cache -> new ArrayList<>()).add(step);
    }
    List<List<Planned>> rounds = new ArrayList<>();
    if (turns.size() <= Math.max(MOST_TURNS, 2 * byCache.size())) {
      turns.forEach(turn -> addRounds(turn, false, rounds));
    } else {
      byCache.values().forEach(turn -> addRounds(turn, false, rounds));
      byCache.values().stream()
          .limit(byCache.size() - 1L)
          .forEach(turn -> addRounds(turn, true, rounds));
    }
    return rounds;
  }

  /**
   * Keeps the last change of each key. An earlier one would end the lease of a put that follows.
   */
  private static void addRounds(List<Step> turn, boolean repeat, List<List<Planned>> rounds) {
    Map<Object, Planned> last = new LinkedHashMap<>();
    for (Step step : turn) {
      last.remove(step.target());
      last.put(step.target(), new Planned(step, repeat));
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
            answered.complete(earlier.and(result));
          }
          return earlier.and(result);
        });
  }

  private CompletableFuture<Result> send(Planned planned) {
    Step step = planned.step;
    List<CompletableFuture<Result>> results = new ArrayList<>(planned.attempts.size());
    for (Coverage.Attempt attempt : planned.attempts) {
      Supplier<@Nullable CompletableFuture<Result>> instead =
          planned.repeat
              ? () -> step.hasStored() ? completedFuture(Result.DONE) : null
              : results.isEmpty() ? step::put : () -> null;
      results.add(step.journal().send(attempt, instead, owed::add));
    }
    return planned.repeat ? Result.ofAll(results) : step.follow(Result.ofAll(results));
  }

  /** Completes on any thread when all was attempted, or after the first timeout. It never fails. */
  public CompletableFuture<Result> answered() {
    return answered;
  }

  /** Says whether the store has acknowledged everything, with the journal's retries. */
  public boolean isAcknowledged() {
    return attempted && owed.stream().allMatch(Backlog.Item::hasLanded);
  }
}
