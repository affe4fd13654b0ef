package dev.molt.torture.soak;

import dev.molt.Molt;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.RedisServer;
import dev.molt.torture.Commands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code scripts/soak}. */
@Command(
    name = "scripts/soak",
    description = "Checks that heap, threads, connections and Redis's memory stay flat under load.",
    footer = "%nExits with 1 if something grows or a call goes wrong, and 2 if it could not run.",
    showDefaultValues = true,
    sortOptions = false)
public final class Soak implements Callable<Integer> {
  private static final int SAMPLES = 60;
  private static final int SAMPLES_PER_DROP = 3;

  @Option(names = "--time", defaultValue = "20m", description = "Such as 90s, 20m or 8h.")
  Duration time = Duration.ZERO;

  @Option(names = "--threads", description = "Callers, which all call at the same moments.")
  int threads = 640;

  @Option(names = "--keys", description = "Keys that come again, in each of three caches.")
  int keys = 100_000;

  @Option(names = "--rate", description = "Calls a second, from all threads together.")
  int rate = 3200;

  @Option(names = "--timeout", defaultValue = "100ms", description = "Molt's read timeout.")
  Duration timeout = Duration.ZERO;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this text.")
  boolean help;

  private volatile boolean stopping;

  public static void main(String[] args) {
    System.exit(Commands.run(new Soak(), args));
  }

  @Override
  public Integer call() throws InterruptedException {
    if (threads < 1 || threads > 10_000 || keys < 1 || rate < 1) {
      System.err.println("--keys and --rate must be positive, and --threads from 1 to 10000.");
      return 2;
    }
    System.out.printf(
        "Soaking for %d s: %d threads, %,d keys, %,d calls a second, a heap of %d MB%n",
        time.toSeconds(), threads, keys, rate, Runtime.getRuntime().maxMemory() >> 20);
    try (RedisServer redis = RedisServer.start();
        Molt molt =
            Molt.builder("soak")
                .redis(redis.url())
                .readTimeout(timeout)
                .writeTimeout(timeout.multipliedBy(10))
                .build()) {
      // Several lifetimes fit in the warm-up, so that Redis is as full as it will get.
      Traffic traffic = new Traffic(molt, keys, time.dividedBy(10));
      long start = System.nanoTime();
      List<Thread> callers = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        SplittableRandom random = new SplittableRandom(i);
        callers.add(new Thread(() -> callInBursts(traffic, random, start), "caller-" + i));
      }
      callers.forEach(Thread::start);
      Map<Gauge, List<Long>> samples = sample(redis, traffic, start);
      stopping = true;
      for (Thread caller : callers) {
        caller.join();
      }
      if (!report(samples, traffic, molt)) {
        return 1;
      }
      if (count(molt, CacheEvent.ERROR) > count(molt, CacheEvent.HIT)) {
        System.out.println("Too few reads were hits to show anything. Raise --time or --timeout.");
        return 2;
      }
      return 0;
    }
  }

  /** Pacing each thread by itself would leave hardly two calls under way at once. */
  private void callInBursts(Traffic traffic, SplittableRandom random, long start) {
    long period = Math.max(1, TimeUnit.SECONDS.toNanos(threads) / rate);
    while (!stopping) {
      long next = start + ((System.nanoTime() - start) / period + 1) * period;
      while (!stopping && System.nanoTime() - next < 0) {
        LockSupport.parkNanos(Math.min(next - System.nanoTime(), TimeUnit.SECONDS.toNanos(1)));
      }
      traffic.call(random);
    }
  }

  private Map<Gauge, List<Long>> sample(RedisServer redis, Traffic traffic, long start)
      throws InterruptedException {
    Map<Gauge, List<Long>> samples = new EnumMap<>(Gauge.class);
    System.out.printf("%8s %12s", "seconds", "calls");
    for (Gauge gauge : Gauge.values()) {
      System.out.printf(" %12s", gauge.label);
    }
    for (int i = 1; i <= SAMPLES; i++) {
      TimeUnit.NANOSECONDS.sleep(start + time.toNanos() / SAMPLES * i - System.nanoTime());
      System.out.printf("%n%8.0f %,12d", (System.nanoTime() - start) / 1e9, traffic.calls.sum());
      for (Gauge gauge : Gauge.values()) {
        long value = gauge.read(redis);
        samples.computeIfAbsent(gauge, unused -> new ArrayList<>()).add(value);
        System.out.printf(" %,12d", value);
      }
      if (i % SAMPLES_PER_DROP == 0 && i < SAMPLES) {
        // Whatever is kept for a connection can only leak when connections are replaced.
        redis.call("CLIENT", "KILL", "TYPE", "normal");
      }
    }
    return samples;
  }

  private static boolean report(Map<Gauge, List<Long>> samples, Traffic traffic, Molt molt) {
    System.out.printf(
        "%n%n%-12s %12s %12s %12s%n", "median of", "middle third", "last third", "peak");
    samples.forEach(
        (gauge, values) ->
            System.out.printf(
                "%-12s %,12d %,12d %,12d  %s%n",
                gauge.label,
                Gauge.medianOfThird(values, 1),
                Gauge.medianOfThird(values, 2),
                Collections.max(values),
                gauge.isFlat(values) ? "flat" : "GROWING"));
    System.out.printf(
        "%,d calls, %,d wrong, %,d refused. Reads: %,d hits, %,d misses, %,d without Redis.%n",
        traffic.calls.sum(),
        traffic.wrong.sum(),
        traffic.refused.sum(),
        count(molt, CacheEvent.HIT),
        count(molt, CacheEvent.MISS),
        count(molt, CacheEvent.ERROR));
    return traffic.wrong.sum() == 0
        && samples.entrySet().stream().allMatch(one -> one.getKey().isFlat(one.getValue()));
  }

  private static long count(Molt molt, CacheEvent event) {
    return molt.caches().stream().mapToLong(cache -> cache.stats().count(event)).sum();
  }
}
