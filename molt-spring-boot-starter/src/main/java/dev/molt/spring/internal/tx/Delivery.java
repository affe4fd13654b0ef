package dev.molt.spring.internal.tx;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.molt.internal.store.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * Sends changes in their order. One cached value may be built from another cache's, so a cache's
 * changes are acknowledged before the next cache's are sent.
 */
final class Delivery {
  /** Changes in flight at once, so that a huge transaction cannot time itself out. */
  private static final int WINDOW = 500;

  private Delivery() {}

  /** Completes when Redis has answered or the journal has taken over, and never fails. */
  static CompletableFuture<?> of(List<Change> changes) {
    if (changes.size() == 1) {
      return changes.get(0).send();
    }
    CompletableFuture<Boolean> answering = completedFuture(true);
    for (List<Change> run : runs(changes)) {
      answering = answering.thenCompose(stillAnswering -> send(run, stillAnswering));
    }
    return answering;
  }

  private static CompletableFuture<Boolean> send(List<Change> run, boolean answering) {
    CompletableFuture<Void> sent = Futures.all(run.stream().map(Change::send).toList());
    // After one timeout the rest is left to the journal (P5).
    return answering
        ? sent.thenApply(done -> !run.get(0).mayBeUnacknowledged())
        : completedFuture(false);
  }

  private static List<List<Change>> runs(List<Change> changes) {
    List<List<Change>> runs = new ArrayList<>();
    List<Change> run = new ArrayList<>();
    for (int i = 0; i < changes.size(); i++) {
      Change change = changes.get(i);
      if (i + 1 < changes.size() && changes.get(i + 1).supersedes(change)) {
        // Sending it would end the lease of the put that follows.
        continue;
      }
      if (run.isEmpty()
          || run.size() == WINDOW
          || !Objects.equals(run.get(0).cache(), change.cache())) {
        run = new ArrayList<>();
        runs.add(run);
      }
      run.add(change);
    }
    return runs;
  }
}
