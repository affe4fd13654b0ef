package dev.molt.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.molt.spi.SourceOverloadedException;
import dev.molt.testkit.Zipf;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;

/** Puts a closed-loop load on a client: each thread calls again as soon as it has its answer. */
final class Driver {
  private static final int FILL_THREADS = 16;
  private static final int CHECKED_KEYS = 10_000;
  private static final int FILL_BATCH = 100;
  private static final int FILL_PASSES = 10;
  private static final double WARM_UP_SLICE = 0.25;

  private static final double ZIPF_EXPONENT = 0.99;

  /** Reading the clock is a large part of a near hit, so only some of those are timed. */
  private static final int NEAR_HITS_PER_TIMING = 16;

  private final ExecutorService pool = Executors.newCachedThreadPool();
  private final SplittableRandom seeds = new SplittableRandom(1);
  private final AtomicLong unusedKeys = new AtomicLong(10_000_000);
  private final OperatingSystemMXBean system =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  /** Reads all keys until they stay cached. Of a large cache, an even sample is checked. */
  void fill(Client client, int keys) {
    // Another instance may have filled it, and a pass over a million keys takes a while.
    if (keys > 10 * CHECKED_KEYS) {
      // Opening a client can evict this key.
      client.read(0);
      if (allHit(client, keys, keys / CHECKED_KEYS)) {
        return;
      }
    }
    for (int pass = 0; pass < FILL_PASSES; pass++) {
      if (allHit(client, keys, 1) || allHit(client, keys, Math.max(1, keys / CHECKED_KEYS))) {
        return;
      }
      // After a stalled Redis, Molt takes a moment to trust it again.
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100L * (pass + 1)));
    }
    throw new IllegalStateException(
        "The cache still misses after " + FILL_PASSES + " passes: " + client.counts());
  }

  private boolean allHit(Client client, int keys, int step) {
    Counts before = client.counts();
    int span = FILL_BATCH * step;
    forEach(
        (keys + span - 1) / span,
        FILL_THREADS,
        batch -> {
          long end = Math.min(keys, (batch + 1L) * span);
          client.getAll(
              LongStream.iterate((long) batch * span, key -> key < end, key -> key + step)
                  .boxed()
                  .toList());
        });
    Counts counts = client.counts().since(before);
    return counts.loads() == 0 && counts.errors() == 0;
  }

  /** Runs the task for 0 to {@code count - 1}. */
  void forEach(int count, int threads, IntConsumer task) {
    AtomicLong next = new AtomicLong();
    join(
        start(
            threads,
            thread -> {
              for (long i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                try {
                  task.accept((int) i);
                } catch (SourceOverloadedException refused) {
                  // Counted as an error, and the caller's next pass makes up for it.
                }
              }
              return thread;
            }));
  }

  /** Runs the load until the JIT compiler has gone quiet, or the time is up. */
  void warmUp(Instances instances, Trial trial, double atMostSeconds) {
    long end = System.nanoTime() + (long) (atMostSeconds * 1e9);
    for (int quiet = 0; quiet < 2 && System.nanoTime() - end < 0; ) {
      // Many threads starve the compiler, so they join only once it has little left to do.
      Trial slice = quiet == 0 ? trial.withThreads(Math.min(trial.threads(), 4)) : trial;
      Sample sample = run(instances, slice, WARM_UP_SLICE);
      quiet = sample.jitSeconds() < sample.seconds() / 10 ? quiet + 1 : 0;
    }
  }

  Sample run(Instances instances, Trial trial, double seconds) {
    Client client = instances.reader;
    Consumer<SplittableRandom> call = call(instances, trial);
    boolean changing = trial.access() == Access.CHANGING;
    Changes changes = changing ? new Changes(instances, zipf(trial), seeds.split()) : null;
    int callsPerTiming =
        changing && trial.setup().contender().hasNearCache() ? NEAR_HITS_PER_TIMING : 1;
    long seed = seeds.nextLong();
    Phaser gate = new Phaser(trial.threads() + 1);
    AtomicLong end = new AtomicLong();
    var threads =
        start(
            trial.threads(),
            thread -> {
              Histogram nanos = new Histogram(TimeUnit.MINUTES.toNanos(10), 2);
              SplittableRandom random = new SplittableRandom(seed + thread).split();
              gate.arriveAndAwaitAdvance();
              gate.arriveAndAwaitAdvance();
              client.around(() -> loop(call, random, callsPerTiming, end.get(), nanos));
              return nanos;
            });
    gate.arriveAndAwaitAdvance();
    Counts counts = client.counts();
    long compiling = client.compilingMillis();
    long staleReads = instances.staleReads.count();
    Allocated allocated = Allocated.now();
    long cpu = system.getProcessCpuTime();
    long start = System.nanoTime();
    end.set(start + (long) (seconds * 1e9));
    CompletableFuture<Long> evicts =
        changes == null
            ? CompletableFuture.completedFuture(0L)
            : CompletableFuture.supplyAsync(() -> changes.makeUntil(end.get(), pool), pool);
    gate.arrive();
    List<Histogram> each = join(threads);
    double elapsed = (System.nanoTime() - start) / 1e9;
    double cpuSeconds = (system.getProcessCpuTime() - cpu) / 1e9;
    long allocatedBytes = Allocated.now().since(allocated);
    Histogram all = each.get(0);
    each.stream().skip(1).forEach(all::add);
    return new Sample(
        all.getTotalCount() * callsPerTiming * trial.access().keysPerCall(),
        elapsed,
        all.getValueAtPercentile(50) / 1e3,
        all.getValueAtPercentile(99) / 1e3,
        cpuSeconds,
        (client.compilingMillis() - compiling) / 1e3,
        allocatedBytes,
        evicts.join(),
        instances.staleReads.count() - staleReads,
        client.counts().since(counts));
  }

  private static void loop(
      Consumer<SplittableRandom> call,
      SplittableRandom random,
      int callsPerTiming,
      long end,
      Histogram nanos) {
    for (long now = System.nanoTime(); now - end < 0; ) {
      for (int i = 1; i < callsPerTiming; i++) {
        attempt(call, random);
      }
      long start = callsPerTiming == 1 ? now : System.nanoTime();
      attempt(call, random);
      now = System.nanoTime();
      nanos.recordValue(now - start);
    }
  }

  private static void attempt(Consumer<SplittableRandom> call, SplittableRandom random) {
    try {
      call.accept(random);
    } catch (SourceOverloadedException refused) {
      // Molt has counted the read as an error, and the report shows it.
    }
  }

  private Consumer<SplittableRandom> call(Instances instances, Trial trial) {
    Client client = instances.reader;
    int keys = trial.keys();
    return switch (trial.access()) {
      case UNIFORM -> random -> client.read(random.nextInt(keys));
      case ZIPF -> {
        Zipf zipf = zipf(trial);
        yield random -> client.read(zipf.next(random));
      }
      case CHANGING -> {
        Zipf zipf = zipf(trial);
        yield random -> instances.staleReads.read(client, zipf.next(random));
      }
      case MIX ->
          random -> {
            long key = random.nextInt(keys);
            if (random.nextInt(100) < 5) {
              put(client, trial, key);
            } else {
              client.read(key);
            }
          };
      case MISS -> random -> client.read(unusedKeys.getAndIncrement());
      case PUT -> random -> put(client, trial, random.nextInt(keys));
      case BULK -> random -> client.getAll(batch(trial, random));
      case ASYNC ->
          random -> {
            List<Long> batch = batch(trial, random);
            var replies = batch.stream().map(client::getAsync).toList();
            for (int i = batch.size() - 1; i >= 0; i--) {
              Value.check(batch.get(i), replies.get(i).join());
            }
          };
    };
  }

  /** Returns the first of so many keys that no load has used. */
  long takeUnusedKeys(int count) {
    return unusedKeys.getAndAdd(count);
  }

  private static Zipf zipf(Trial trial) {
    return new Zipf(trial.keys(), ZIPF_EXPONENT);
  }

  private static void put(Client client, Trial trial, long key) {
    client.put(key, trial.setup().value().of(key));
  }

  private static List<Long> batch(Trial trial, SplittableRandom random) {
    long first = random.nextInt(trial.keys());
    return LongStream.range(first, first + trial.access().keysPerCall())
        .mapToObj(key -> key % trial.keys())
        .toList();
  }

  private <T> List<CompletableFuture<T>> start(int threads, IntFunction<T> body) {
    return IntStream.range(0, threads)
        .mapToObj(thread -> CompletableFuture.supplyAsync(() -> body.apply(thread), pool))
        .toList();
  }

  private static <T> List<T> join(List<CompletableFuture<T>> threads) {
    return threads.stream().map(CompletableFuture::join).toList();
  }
}
