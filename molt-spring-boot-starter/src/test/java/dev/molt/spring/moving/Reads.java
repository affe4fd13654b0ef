package dev.molt.spring.moving;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.testkit.CountingSource;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What a caller can see of a cache: whether a read loads, and how old its answer is. */
final class Reads {
  /** How long a write in the background may take. Only a failing test waits this long. */
  static final Duration PATIENCE = Duration.ofSeconds(5);

  static final Executor OWN_THREAD = task -> new Thread(task, "test-caller").start();

  /** A cached method, such as {@link Catalog#user}. */
  interface Read {
    Object of(Object key, Supplier<?> source);
  }

  private Reads() {}

  static String newKey() {
    return UUID.randomUUID().toString();
  }

  /** Reads until a read does not load, and returns that hit. A fill may lag behind its load. */
  static Object hit(Read read, Object key, Object loaded) {
    Object[] answer = new Object[1];
    await(
        "a read of " + key + " to hit",
        () -> {
          AtomicBoolean missed = new AtomicBoolean();
          answer[0] =
              read.of(
                  key,
                  () -> {
                    missed.set(true);
                    return loaded;
                  });
          return !missed.get();
        });
    return answer[0];
  }

  /** Leaves this value in the cache. */
  static void warm(Read read, Object key, Object value) {
    assertThat(hit(read, key, value)).as("the hit for %s", key).isEqualTo(value);
  }

  /** Fails where Molt is idle. */
  static void assertFenced(Read read, Consumer<Object> evict) {
    assertThat(versionAfterASlowReaderAndAnEvict(read, evict))
        .withFailMessage("A slow reader restored an evicted value, as it does where Molt is idle")
        .isEqualTo(2);
  }

  /** Holds a load of version 1 while version 2 is written and evicted, and then reads again. */
  static int versionAfterASlowReaderAndAnEvict(Read read, Consumer<Object> evict) {
    String key = newKey();
    try (CountingSource source = new CountingSource()) {
      CountingSource.Gate gate = source.holdNextLoad();
      CompletableFuture<Object> slow = inBackground(() -> read.of(key, () -> source.load(key)));
      await("the slow reader to load", () -> gate.held() == 1 || slow.isDone());
      source.update(key);
      evict.accept(key);
      awaitEarlierWrites(read);
      gate.release();
      slow.join();
      awaitEarlierWrites(read);
      return CountingSource.versionOf((String) hit(read, key, source.current(key)));
    }
  }

  /** Writes in the background keep their order, so they have arrived once a later fill has. */
  private static void awaitEarlierWrites(Read read) {
    hit(read, newKey(), "barrier");
  }

  static <T> CompletableFuture<T> inBackground(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, OWN_THREAD).orTimeout(30, SECONDS);
  }

  static void await(String what, BooleanSupplier condition) {
    if (!within(PATIENCE, condition)) {
      throw new AssertionError("Waited " + PATIENCE.toSeconds() + " s for " + what);
    }
  }

  /** Polls on the calling thread, which holds the tenant and the transaction. */
  static boolean within(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long elapsed = System.nanoTime() - start;
      if (elapsed > limit.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(elapsed / 4);
    }
    return true;
  }
}
