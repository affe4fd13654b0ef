package dev.molt.spring.internal.cache;

import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Load;
import dev.molt.spring.internal.compat.ClassPath;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestContextHolder;

/**
 * Remembers the misses of {@code Cache.get} and {@code retrieve}, so that the {@code put} that
 * follows one is fenced. A {@code get} is matched by thread and key. After a {@code retrieve} the
 * put comes from any thread, so it is matched by key, with the oldest miss that awaits a put.
 */
final class Misses {
  private static final int CAPACITY = 10_000;
  private static final long ANY_THREAD = -1;

  /** Misses whose puts never come would otherwise keep the key from being stored. */
  private static final long SHARED_FOR_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** After this the miss's lease has gone, and its put could only evict. */
  private static final long KEPT_FOR_NANOS = TimeUnit.MINUTES.toNanos(5);

  private static final boolean WEB =
      ClassPath.has("org.springframework.web.context.request.RequestContextHolder");

  private record Asker(long thread, Key key) {}

  private record Miss(Load load, int awaitedPuts, long nanos, int request) {}

  private final Map<Asker, Miss> misses = new LinkedHashMap<>();
  private volatile boolean used;

  synchronized void onThisThread(Key key, Load load) {
    keep(here(key), new Miss(load, 1, System.nanoTime(), request()));
  }

  synchronized void onAnyThread(Key key, Load load) {
    Asker anyone = new Asker(ANY_THREAD, key);
    Miss older = takeShared(anyone);
    keep(
        anyone,
        older == null
            ? new Miss(load, 1, System.nanoTime(), request())
            : new Miss(older.load(), older.awaitedPuts() + 1, older.nanos(), 0));
  }

  /** Returns the miss that a put of the key answers. */
  synchronized Optional<Load> take(Key key) {
    Miss miss = misses.remove(here(key));
    // A pooled thread's later work has nothing to do with the miss, and its put must not be lost.
    if (miss == null
        || miss.request() != request()
        || System.nanoTime() - miss.nanos() > KEPT_FOR_NANOS) {
      Asker anyone = new Asker(ANY_THREAD, key);
      miss = takeShared(anyone);
      if (miss != null && miss.awaitedPuts() > 1) {
        keep(anyone, new Miss(miss.load(), miss.awaitedPuts() - 1, miss.nanos(), 0));
      }
    }
    return Optional.ofNullable(miss).map(Miss::load);
  }

  /** After its own hit or evict, a thread's put no longer answers its earlier miss. */
  void forget(Key key) {
    if (used) {
      synchronized (this) {
        misses.remove(here(key));
        used = !misses.isEmpty();
      }
    }
  }

  synchronized void forgetAll() {
    long thread = threadId();
    misses.keySet().removeIf(asker -> asker.thread() == thread);
  }

  private @Nullable Miss takeShared(Asker anyone) {
    Miss miss = misses.remove(anyone);
    return miss == null || System.nanoTime() - miss.nanos() > SHARED_FOR_NANOS ? null : miss;
  }

  private void keep(Asker asker, Miss miss) {
    used = true;
    misses.remove(asker);
    misses.put(asker, miss);
    if (misses.size() > CAPACITY) {
      misses.remove(misses.keySet().iterator().next());
    }
  }

  /** Identifies the web request that this thread serves, without keeping it alive. */
  private static int request() {
    return WEB ? System.identityHashCode(RequestContextHolder.getRequestAttributes()) : 0;
  }

  private static Asker here(Key key) {
    return new Asker(threadId(), key);
  }

  @SuppressWarnings("deprecation") // Its replacement needs Java 19.
  private static long threadId() {
    return Thread.currentThread().getId();
  }
}
