package dev.molt.internal.engine;

import dev.molt.adapter.Key;
import dev.molt.internal.read.Load;
import dev.molt.internal.store.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the misses of bare gets, so that the put that follows one is fenced. A blocking get is
 * matched by thread and key. After an asynchronous get the put comes from any thread and could
 * follow any open miss of the key, so the oldest of them fences it.
 */
final class Misses {
  /** Stands for the request of an asynchronous get. */
  static final long ANY_REQUEST = Long.MIN_VALUE;

  private static final long ANY_THREAD = -1;
  private static final int CAPACITY = 10_000;

  /** After this a miss gives way to later ones. If its put never comes, it would fence them all. */
  private static final long OLDEST_FOR_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** After this the miss's lease has gone, and its put could only evict. */
  private static final long KEPT_FOR_NANOS = TimeUnit.MINUTES.toNanos(5);

  private record Asker(long thread, Key key) {}

  private record Miss(Load load, long nanos, long request) {}

  private final Scheduler scheduler;

  /** The open misses of each asker, oldest first. */
  private final Map<Asker, Deque<Miss>> misses = new LinkedHashMap<>();

  private volatile int count;

  Misses(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Ends a load that has no loader, and keeps its fence. */
  void add(Key key, Load load, long request) {
    load.abandon();
    Asker asker = new Asker(request == ANY_REQUEST ? ANY_THREAD : threadId(), key);
    synchronized (this) {
      misses
          .computeIfAbsent(asker, first -> new ArrayDeque<>(1))
          .add(new Miss(load, scheduler.nanos(), request));
      count = count + 1;
      if (count > CAPACITY) {
        poll(misses.keySet().iterator().next(), Deque::removeFirst);
      }
    }
  }

  /** Returns the miss that fences a put of the key. */
  synchronized @Nullable Load take(Key key, long request) {
    long now = scheduler.nanos();
    Miss own = poll(new Asker(threadId(), key), Deque::removeFirst);
    // A pooled thread's later work has nothing to do with the miss, and its put must not be lost.
    if (own != null && own.request == request && now - own.nanos <= KEPT_FOR_NANOS) {
      return own.load;
    }
    Asker anyone = new Asker(ANY_THREAD, key);
    for (Deque<Miss> open = misses.get(anyone); open != null; open = misses.get(anyone)) {
      Miss oldest = open.getFirst();
      if (now - oldest.nanos <= (open.size() > 1 ? OLDEST_FOR_NANOS : KEPT_FOR_NANOS)) {
        poll(anyone, Deque::removeLast);
        return oldest.load;
      }
      poll(anyone, Deque::removeFirst);
    }
    return null;
  }

  /** After its own get or evict, a thread's put no longer follows its earlier miss. */
  void forget(Key key) {
    if (count > 0) {
      poll(new Asker(threadId(), key), Deque::removeFirst);
    }
  }

  synchronized void forgetAll() {
    int before = misses.size();
    misses.keySet().removeIf(asker -> asker.thread == threadId());
    count = count - before + misses.size();
  }

  private synchronized @Nullable Miss poll(Asker asker, Function<Deque<Miss>, Miss> which) {
    Deque<Miss> open = misses.get(asker);
    if (open == null) {
      return null;
    }
    if (open.size() == 1) {
      misses.remove(asker);
    }
    count = count - 1;
    return which.apply(open);
  }

  @SuppressWarnings("deprecation") // Its replacement needs Java 19.
  private static long threadId() {
    return Thread.currentThread().getId();
  }
}
