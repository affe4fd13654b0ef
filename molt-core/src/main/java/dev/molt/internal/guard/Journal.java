package dev.molt.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Unavailable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the invalidations of each {@link Batch}, and keeps them until the store acknowledges them.
 * Meanwhile this instance reads nothing that they cover (P2).
 */
public final class Journal {
  public static final int CAPACITY = 10_000;

  private static final Logger log = LoggerFactory.getLogger(Journal.class);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int ROUND = 2_000;

  private final Store store;
  private final Scheduler scheduler;
  private final Consumer<Invalidation> attempted;
  private final Coverage coverage = new Coverage();
  private final Backlog backlog = new Backlog(CAPACITY);

  private volatile int depth;
  private volatile long acknowledgedAt;
  private CompletableFuture<Boolean> drained = completedFuture(true);
  private boolean overflowed;
  private boolean closed;

  /** {@code attempted} runs after each attempt, while the invalidation still covers its keys. */
  public Journal(Store store, Scheduler scheduler, Consumer<Invalidation> attempted) {
    this.store = store;
    this.scheduler = scheduler;
    this.attempted = attempted;
    acknowledgedAt = scheduler.nanos();
  }

  Coverage.Attempt cover(Invalidation invalidation) {
    return coverage.begin(invalidation);
  }

  /**
   * Makes a first attempt. The future never fails.
   *
   * @param instead may start something else, such as a put, of which the invalidation is the retry
   * @param kept is given the invalidation's place in the backlog, if it gets one
   */
  CompletableFuture<Result> send(
      Coverage.Attempt attempt,
      Supplier<@Nullable CompletableFuture<Result>> instead,
      Consumer<Backlog.Item> kept) {
    Invalidation invalidation = attempt.invalidation();
    // The failed one may land while this reply is on its way, so that is decided now.
    boolean behind = depth > 0 && isBehindAnother(invalidation);
    return Objects.requireNonNullElseGet(instead.get(), () -> store.invalidate(invalidation))
        .thenApply(
            result -> {
              attempted.accept(invalidation);
              if (result.failed() == 0) {
                acknowledgedAt = scheduler.nanos();
              }
              if (result.failed() != 0 || behind || depth > 0) {
                note(invalidation, result.failed(), behind, kept);
              }
              coverage.end(attempt);
              return result;
            });
  }

  /** Says whether an invalidation of the address is under way or has failed. */
  public boolean covers(Address address) {
    return !coverage.isEmpty()
        && (!coverage.attemptsOn(address).isEmpty() || coverage.hasFailedOn(address));
  }

  /**
   * Completes with YES once the invalidations of the address so far are acknowledged. A wait that
   * ends while the store answers others, as in a large batch, is no outage.
   */
  public CompletableFuture<Answer> acknowledged(Address address, long limitNanos) {
    List<CompletableFuture<?>> attempts = coverage.attemptsOn(address);
    if (coverage.hasFailedOn(address)) {
      return completedFuture(Unavailable.OUTAGE);
    }
    long before = acknowledgedAt;
    return scheduler
        .within(limitNanos, Futures.all(attempts).thenApply(all -> true), false)
        .thenApply(
            ended -> {
              if (coverage.hasFailedOn(address) || (!ended && acknowledgedAt == before)) {
                return Unavailable.OUTAGE;
              }
              return ended ? Answer.Given.YES : Unavailable.DECLINED;
            });
  }

  public int depth() {
    return depth;
  }

  private synchronized boolean isBehindAnother(Invalidation invalidation) {
    return backlog.isBehindAnother(invalidation);
  }

  private void note(
      Invalidation invalidation, long failed, boolean wasBehind, Consumer<Backlog.Item> kept) {
    boolean start;
    synchronized (this) {
      if (failed != 0) {
        coverage.addFailed(invalidation.in(failed));
      }
      if (backlog.add(invalidation, failed, wasBehind, kept)) {
        coverage.setFailed(backlog.owed());
        if (!overflowed) {
          log.warn(
              "More than {} invalidations are waiting for Redis. Their caches will be cleared"
                  + " instead.",
              CAPACITY);
        }
        overflowed = true;
      }
      depth = backlog.size();
      start = depth > 0 && drained.isDone() && !closed;
      if (start) {
        drained = new CompletableFuture<>();
      }
    }
    if (start) {
      scheduler.after(0, this::retry);
    }
  }

  private void retry() {
    List<Backlog.Item> due;
    synchronized (this) {
      if (closed) {
        return;
      }
      due = backlog.due(store::canReach, ROUND);
    }
    List<CompletableFuture<Result>> results =
        due.stream().map(item -> store.invalidate(item.stillOwed())).toList();
    Futures.onValue(Futures.all(results), ended -> settle(due, results));
  }

  private void settle(List<Backlog.Item> sent, List<CompletableFuture<Result>> results) {
    boolean progress = false;
    CompletableFuture<Boolean> emptied = null;
    synchronized (this) {
      for (int i = 0; i < sent.size(); i++) {
        Backlog.Item item = sent.get(i);
        long failed = results.get(i).join().failed();
        attempted.accept(item.invalidation.in(item.owed & ~failed));
        progress |= failed != item.owed;
        item.owed = failed;
      }
      if (progress || backlog.size() == 0) {
        backlog.settle(sent);
        coverage.setFailed(backlog.owed());
        depth = backlog.size();
      }
      if (depth == 0) {
        overflowed = false;
        emptied = drained;
        drained = completedFuture(true);
      }
    }
    if (emptied != null) {
      emptied.complete(true);
    } else {
      scheduler.after(progress ? 0 : RETRY_NANOS, this::retry);
    }
  }

  /** Keeps sending for a bounded time, then logs what is left. Blocks the caller meanwhile. */
  public void close(long drainNanos) {
    CompletableFuture<Boolean> done =
        Futures.all(coverage.attempts()).thenCompose(ended -> whenDrained());
    scheduler.within(drainNanos, done, false).join();
    synchronized (this) {
      closed = true;
      Map<String, Long> lost =
          backlog.owed().collect(groupingBy(Journal::describe, TreeMap::new, counting()));
      if (!lost.isEmpty()) {
        log.error(
            "Molt is closing with invalidations that Redis never acknowledged: {}. Old values may"
                + " be served until their TTL ends. Clear these caches when Redis is back.",
            lost);
      }
    }
  }

  private synchronized CompletableFuture<Boolean> whenDrained() {
    return drained;
  }

  /** Names the cache alone: keys can be personal data. */
  private static String describe(Invalidation invalidation) {
    String cache = invalidation.parent().tail().split(":", -1)[1];
    return cache.isEmpty() ? "tags and scopes" : "cache '" + cache + "'";
  }
}
