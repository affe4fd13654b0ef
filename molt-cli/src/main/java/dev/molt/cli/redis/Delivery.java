package dev.molt.cli.redis;

import dev.molt.adapter.Overrides;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Failure;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.cache.OverrideBoard;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.redis.RedisOptions;
import dev.molt.internal.redis.RedisStore;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.SystemScheduler;
import io.lettuce.core.ScanArgs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sends invalidations through the store that applications use, and insists on an answer. */
public final class Delivery {
  private Delivery() {}

  /** Returns only if Redis acknowledged them all. Nothing retries after the command has ended. */
  public static void send(Redis redis, Namespace namespace, List<Invalidation> invalidations) {
    withStore(
        redis, namespace, false, (store, scheduler) -> deliver(store, scheduler, invalidations));
  }

  /**
   * Sends the clear of a prefix, and waits for its sweep if one starts.
   *
   * @param forceSweep whether to sweep even if no other client has been seen
   */
  public static void clear(
      Redis redis, Prefix prefix, List<Invalidation> clear, boolean forceSweep, Duration wait) {
    withStore(
        redis,
        Namespace.IN_PLACE,
        forceSweep,
        (store, scheduler) -> {
          deliver(store, scheduler, clear);
          try {
            if (forceSweep && !store.canSweep()) {
              throw new Failure(Exit.REFUSED, "This server has no SCAN.");
            }
            awaitSweep(redis, prefix, store, wait);
          } catch (Failure e) {
            throw new Failure(
                e.exit(),
                "The cache is cleared for Molt, but the sweep of its plain keys did not end, so clients without Molt may still read old values. Repeat it with --sweep. "
                    + e.getMessage());
          }
        });
  }

  /** Runs work on a service's overrides. */
  public static <T> T withOverrides(Redis redis, Namespace namespace, Function<Overrides, T> work) {
    List<T> result = new ArrayList<>();
    withStore(
        redis,
        namespace,
        false,
        (store, scheduler) -> {
          try {
            result.add(work.apply(new OverrideBoard(store, namespace)));
          } catch (IllegalStateException e) {
            throw new Failure(Exit.REFUSED, e.getMessage() + cause(store));
          }
        });
    return result.get(0);
  }

  private static void withStore(
      Redis redis, Namespace namespace, boolean migrating, BiConsumer<RedisStore, Scheduler> work) {
    RedisOptions options =
        new RedisOptions(
            redis.endpoint(), namespace, redis.timeout(), redis.timeout(), false, migrating);
    try (SystemScheduler scheduler = new SystemScheduler(Delivery.class.getClassLoader());
        RedisStore store = RedisStore.open(options, scheduler)) {
      work.accept(store, scheduler);
    }
  }

  private static void deliver(
      RedisStore store, Scheduler scheduler, List<Invalidation> invalidations) {
    Invalidation.Result all = Invalidation.Result.DONE;
    for (Invalidation invalidation : invalidations) {
      all = all.and(store.invalidate(invalidation).join());
    }
    if (all.waitedOut(scheduler).join().failed() != 0) {

      throw new Failure(
          Exit.REFUSED,
          "Redis did not acknowledge the invalidation, so old values may still be served. Repeating it is safe."
              + cause(store));
    }
  }

  /** The store retries a failing sweep for ever, so each second this tries what a sweep needs. */
  private static void awaitSweep(Redis redis, Prefix prefix, RedisStore store, Duration wait) {
    long deadline = System.nanoTime() + wait.toNanos();
    while (!endsWithin(
        store, Math.min(deadline - System.nanoTime(), TimeUnit.SECONDS.toNanos(1)))) {
      if (deadline - System.nanoTime() <= 0) {
        throw new Failure(
            Exit.REFUSED,
            "It needs a longer --wait than " + Text.millis((double) wait.toMillis()) + ".");
      }
      redis.primaries().forEach(node -> node.call(one -> one.scan(new ScanArgs().limit(1))));
      redis.get(prefix.pattern());
    }
  }

  private static boolean endsWithin(RedisStore store, long nanos) {
    return store
        .swept()
        .thenApply(ended -> true)
        .completeOnTimeout(false, nanos, TimeUnit.NANOSECONDS)
        .join();
  }

  private static String cause(RedisStore store) {
    return store.nodes().stream()
        .filter(node -> !node.problem().isEmpty())
        .map(node -> " Redis at " + node.address() + ": " + node.problem() + ".")
        .collect(Collectors.joining());
  }
}
