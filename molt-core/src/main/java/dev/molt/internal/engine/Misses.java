package dev.molt.internal.engine;

import dev.molt.adapter.Key;
import dev.molt.internal.read.Load;
import dev.molt.internal.store.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the misses of bare gets, so that the put that follows one is fenced. A blocking get is
 * matched by thread and key. After an asynchronous get the put comes from any thread and could
 * follow any open miss of the key, so the oldest of them fences it.
 */
final class Misses {
  private static final int CAPACITY = 10_000;
  private static final long ANY_THREAD = -1;

  /** After this a miss gives way to later ones. If its put never comes, it would fence them all. */
  private static final long OLDEST_FOR_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** After this the miss's lease has gone, and its put could only evict. */
  private static final long KEPT_FOR_NANOS = TimeUnit.MINUTES.toNanos(5);

  private record Asker(long thread, Key key) {}

  private record Miss(Load load, long nanos, int request) {}

  private final Scheduler scheduler;

  /** The open misses of each asker, oldest first. */
  private final Map<Asker, Deque<Miss>> misses = new LinkedHashMap<>();

  private volatile int count;

  Misses(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  synchronized void onThisThread(Key key, Load load, int request) {
    remove(here(key));
    add(here(key), load, request);
  }

  synchronized void onAnyThread(Key key, Load load) {
    add(new Asker(ANY_THREAD, key), load, 0);
  }

  private void add(Asker asker, Load load, int request) {
    misses
        .computeIfAbsent(asker, first -> new ArrayDeque<>(1))
        .add(new Miss(load, scheduler.nanos(), request));
    count = count + 1;
    if (count > CAPACITY) {
      Asker eldest = misses.keySet().iterator().next();
      poll(eldest, Deque::removeFirst);
    }
  }

  /** Returns the miss that fences a put of the key. */
  synchronized Optional<Load> take(Key key, int request) {
    Miss own = poll(here(key), Deque::removeFirst);
    // A pooled thread's later work has nothing to do with the miss, and its put must not be lost.
    if (own != null && own.request == request && age(own) <= KEPT_FOR_NANOS) {
      return Optional.of(own.load);
    }
    Asker anyone = new Asker(ANY_THREAD, key);
    for (Deque<Miss> open = misses.get(anyone); open != null; open = misses.get(anyone)) {
      Miss oldest = open.getFirst();
      if (age(oldest) <= (open.size() > 1 ? OLDEST_FOR_NANOS : KEPT_FOR_NANOS)) {
        poll(anyone, Deque::removeLast);
        return Optional.of(oldest.load);
      }
      poll(anyone, Deque::removeFirst);
    }
    return Optional.empty();
  }

  /** After its own hit or evict, a thread's put no longer follows its earlier miss. */
  void forget(Key key) {
    if (count > 0) {
      synchronized (this) {
        remove(here(key));
      }
    }
  }

  synchronized void forgetAll() {
    long thread = threadId();
    misses.keySet().stream().filter(asker -> asker.thread == thread).toList().forEach(this::remove);
  }

  private void remove(Asker blocking) {
    poll(blocking, Deque::removeFirst);
  }

  private @Nullable Miss poll(Asker asker, Function<Deque<Miss>, Miss> which) {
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

  private long age(Miss miss) {
    return scheduler.nanos() - miss.nanos;
  }

  private static Asker here(Key key) {
    return new Asker(threadId(), key);
  }

  @SuppressWarnings("deprecation") // Its replacement needs Java 19.
  private static long threadId() {
    return Thread.currentThread().getId();
  }
}
