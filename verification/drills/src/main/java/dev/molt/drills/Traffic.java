package dev.molt.drills;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.molt.drills.Recording.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Seeded, steady traffic. Reads are sent on schedule whether or not earlier ones were answered, as
 * real visitors' are, so a shop that stalls cannot hide it by slowing its clients down.
 */
final class Traffic implements AutoCloseable {
  /** What a drill does while a period lasts. */
  interface Action {
    void run() throws InterruptedException;
  }

  private final Shops shops;
  private final Popularity popularity;
  private final ScheduledExecutorService clock = Executors.newScheduledThreadPool(2);
  private final Queue<CompletableFuture<Call>> calls = new ConcurrentLinkedQueue<>();
  private final List<Period> periods = new ArrayList<>();
  private final AtomicLong reads = new AtomicLong();
  private final long start;

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until the clock is shut down.
  Traffic(Shops shops, Popularity popularity, Pace pace) {
    this.shops = shops;
    this.popularity = popularity;
    shops.drainQueries();
    this.start = System.currentTimeMillis();
    Random random = new Random(1);
    Semaphore backlog = new Semaphore(pace.backlog());
    Runnable read =
        () -> {
          backlog.acquireUninterruptibly();
          Shop shop = shops.get(reads.getAndIncrement());
          long product = popularity.pick(random);
          calls.add(
              shops
                  .inBackground(() -> shop.read(product))
                  .whenComplete((call, failure) -> backlog.release()));
        };
    clock.scheduleAtFixedRate(read, 0, 1_000_000_000 / pace.rate(), NANOSECONDS);
  }

  /** Adds one client that changes a price, pauses for 200 ms, and goes on to the next instance. */
  @SuppressWarnings("FutureReturnValueIgnored") // It runs until the clock is shut down.
  Traffic withUpdates() {
    Random random = new Random(2);
    AtomicLong sent = new AtomicLong();
    Runnable update =
        () -> add(List.of(shops.get(sent.getAndIncrement()).update(popularity.pick(random))));
    clock.scheduleWithFixedDelay(update, 0, 200, MILLISECONDS);
    return this;
  }

  /** Records calls that the drill made itself. */
  void add(List<Call> made) {
    made.forEach(call -> calls.add(CompletableFuture.completedFuture(call)));
  }

  /** Runs an action, and marks the time that it took on the charts. */
  Period during(String label, Action action) throws InterruptedException {
    long from = System.currentTimeMillis();
    action.run();
    Period period = new Period(label, from, System.currentTimeMillis());
    periods.add(period);
    return period;
  }

  /** Returns the calls that have ended so far. */
  List<Call> answered() {
    return calls.stream().filter(CompletableFuture::isDone).map(CompletableFuture::join).toList();
  }

  /** Lets the traffic run until it has sent this many reads. */
  void awaitReads(int count) throws InterruptedException {
    while (reads.get() < count) {
      Thread.sleep(20);
    }
  }

  /** Stops sending, and waits for the outstanding calls. */
  Recording finish() throws InterruptedException {
    long end = System.currentTimeMillis();
    clock.shutdown();
    if (!clock.awaitTermination(120_000, MILLISECONDS)) {
      throw new IllegalStateException("An update never ended");
    }
    List<Call> all = calls.stream().map(CompletableFuture::join).toList();
    return new Recording(start, end, all, shops.drainQueries(), List.copyOf(periods));
  }

  @Override
  public void close() {
    clock.shutdownNow();
  }
}
