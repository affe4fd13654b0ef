package dev.molt.internal.guard;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Invalidation.Result;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Unavailable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the invalidations of each batch, and keeps them until the store acknowledges them.
 * Meanwhile this instance reads nothing that they cover (P2).
 */
public final class Journal {
  public static final int CAPACITY = 10_000;

  private static final Logger log = LoggerFactory.getLogger(Journal.class);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int ROUND = 2_000;

  private final Store store;
  private final Scheduler scheduler;
  private volatile Consumer<Invalidation> attempted = invalidation -> {};
  private final Coverage coverage = new Coverage();
  private final Backlog backlog = new Backlog(CAPACITY);

  private volatile int depth;
  private volatile long acknowledgedAt;
  private CompletableFuture<Boolean> drained = completedFuture(true);
  private boolean overflowed;
  private boolean closed;

  public Journal(Store store, Scheduler scheduler) {
    this.store = store;
    this.scheduler = scheduler;

    acknowledgedAt = scheduler.nanos();
  }

  /** Sets what runs after each attempt, while the invalidation still covers its keys. */
  public void afterEachAttempt(Consumer<Invalidation> action) {
    attempted = action;
  }

  /** Keeps this instance from reading what the invalidation covers, until it has landed. */
  public Ticket cover(Invalidation invalidation) {
    Ticket ticket = new Ticket(invalidation, 0);
    coverage.begin(ticket);
    return ticket;
  }

  /** Makes the first attempt, which may be a put that has the invalidation as its retry. */
  public CompletableFuture<Result> send(
      Ticket ticket, Function<Invalidation, CompletableFuture<Result>> attempt) {
    // The failed one may land while this reply is on its way, so that is decided now.
    boolean behind = depth > 0 && isBehindAnother(ticket.invalidation);
    return attempt
        .apply(ticket.invalidation)
        .whenComplete((result, never) -> end(ticket, result.failed(), behind));
  }

  private void end(Ticket ticket, long failed, boolean wasBehind) {
    attempted.accept(ticket.invalidation);
    ticket.owed = failed;
    if (failed == 0) {
      acknowledgedAt = scheduler.nanos();
    }
    if (failed != 0 || wasBehind || depth > 0) {
      note(ticket, wasBehind);
    } else {
      ticket.landed = true;
    }
    coverage.end(ticket);
  }

  /** Says whether an invalidation of the address is under way or has failed. */
  public boolean covers(Address address) {
    return !coverage.isEmpty() && covers(address.asDependencies());
  }

  public boolean covers(List<Dependency> all) {
    return !coverage.isEmpty()
        && (!coverage.attemptsOn(all).isEmpty() || coverage.hasFailedOn(all));
  }

  /** Reads an entry after this instance's own invalidations of it, all within a limit. */
  public CompletableFuture<Fetched> readBehind(Address address, long limitNanos) {
    if (!covers(address)) {
      return store.read(address);
    }
    return store.declines(address)
        ? completedFuture(Unavailable.DECLINED)
        : behind(address.asDependencies(), limitNanos, () -> store.read(address), why -> why);
  }

  /** Does the same for an entry's dependencies. */
  public CompletableFuture<Answer> checkBehind(Dependencies.Part listed, long limitNanos) {
    return covers(listed.all())
        ? behind(listed.all(), limitNanos, () -> store.areCurrent(listed), why -> why)
        : store.areCurrent(listed);
  }

  private <T> CompletableFuture<T> behind(
      List<Dependency> all,
      long limitNanos,
      Supplier<CompletableFuture<T>> ask,
      Function<Unavailable, T> otherwise) {
    CompletableFuture<?> attempts = Futures.all(coverage.attemptsOn(all));
    CompletableFuture<T> outage = completedFuture(otherwise.apply(Unavailable.OUTAGE));
    if (coverage.hasFailedOn(all)) {
      return outage;
    }
    long before = acknowledgedAt;
    CompletableFuture<T> read =
        attempts.thenCompose(ended -> coverage.hasFailedOn(all) ? outage : ask.get());
    // The wait and the read share one timeout (P5). If that runs out while the store answers
    // others, as in a large batch, it is no outage.
    return scheduler
        .within(limitNanos, read.thenApply(Optional::of), Optional.<T>empty())
        .thenApply(
            answer ->
                answer.orElse(
                    otherwise.apply(
                        acknowledgedAt == before || coverage.hasFailedOn(all)
                            ? Unavailable.OUTAGE
                            : Unavailable.DECLINED)));
  }

  public int depth() {
    return depth;
  }

  private synchronized boolean isBehindAnother(Invalidation invalidation) {
    return backlog.isBehindAnother(invalidation);
  }

  private void note(Ticket ticket, boolean wasBehind) {
    boolean start;
    synchronized (this) {
      if (ticket.owed != 0) {
        coverage.addFailed(ticket.stillOwed());
      }
      if (backlog.add(ticket, wasBehind)) {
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
    List<Ticket> due;
    synchronized (this) {
      if (closed) {
        return;
      }
      due = backlog.due(store::canReach, ROUND);
    }
    List<CompletableFuture<Result>> results =
        due.stream().map(item -> store.invalidate(item.stillOwed())).toList();
    Futures.onValue(
        Result.ofAll(results).thenCompose(all -> all.waitedOut(scheduler)),
        ended -> settle(due, results));
  }

  private void settle(List<Ticket> sent, List<CompletableFuture<Result>> results) {
    boolean progress = false;
    CompletableFuture<Boolean> emptied = null;
    synchronized (this) {
      for (int i = 0; i < sent.size(); i++) {
        Ticket item = sent.get(i);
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

  /** Blocks until nothing is waiting, or for the given time. */
  public void drain(long limitNanos) {
    CompletableFuture<Boolean> done =
        Futures.all(coverage.attempts()).thenCompose(ended -> whenDrained());
    scheduler.within(limitNanos, done, false).join();
  }

  /** Keeps sending for a bounded time, then logs what is left. Blocks the caller meanwhile. */
  public void close(long drainNanos) {
    drain(drainNanos);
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
