package dev.molt.testkit;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A thread-safe source of truth that counts its loads. The value of key {@code a} is {@code a:v1},
 * then {@code a:v2} after an update. Keys are compared by their text.
 *
 * <pre>{@code
 * CountingSource.Gate gate = source.holdNextLoad();
 * Future<String> slow = pool.submit(() -> cache.get("a", source::load));
 * gate.awaitHeld(); // it has read a:v1
 * source.update("a");
 * cache.evict("a");
 * gate.release();
 * }</pre>
 */
public final class CountingSource implements AutoCloseable {
  private final Map<String, Integer> versions = new ConcurrentHashMap<>();
  private final Map<String, Integer> loads = new ConcurrentHashMap<>();
  private final Queue<Gate> gates = new ConcurrentLinkedQueue<>();
  private final AtomicInteger running = new AtomicInteger();
  private final AtomicInteger mostRunning = new AtomicInteger();

  /** Reads a key's value, counts the load, and then waits at a gate if one is set. */
  public String load(Object key) {
    mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
    try {
      String value = current(key);
      loads.merge(key.toString(), 1, Integer::sum);
      for (Gate gate : gates) {
        if (gate.tryHold()) {
          break;
        }
      }
      return value;
    } finally {
      running.decrementAndGet();
    }
  }

  /** Moves a key to its next version, and returns the new value. */
  public String update(Object key) {
    return key + ":v" + versions.merge(key.toString(), 2, (version, first) -> version + 1);
  }

  /** Returns a key's value without counting a load. */
  public String current(Object key) {
    return key + ":v" + versions.getOrDefault(key.toString(), 1);
  }

  /** Returns the version in a value of this source. */
  public static int versionOf(String value) {
    return Integer.parseInt(value.substring(value.lastIndexOf(":v") + 2));
  }

  public int loads() {
    return loads.values().stream().mapToInt(Integer::intValue).sum();
  }

  public int loads(Object key) {
    return loads.getOrDefault(key.toString(), 0);
  }

  public int maxConcurrentLoads() {
    return mostRunning.get();
  }

  /** Holds the next load after it has read its value. Later loads pass. */
  public Gate holdNextLoad() {
    return gate(1);
  }

  /** Holds every load after it has read its value, until the gate is released. */
  public Gate holdAllLoads() {
    return gate(Integer.MAX_VALUE);
  }

  /** Releases every gate. */
  @Override
  public void close() {
    gates.forEach(Gate::release);
  }

  private Gate gate(int capacity) {
    Gate gate = new Gate(capacity);
    gates.add(gate);
    return gate;
  }

  /** A place where loads wait with the value that they have read. See {@link CountingSource}. */
  public final class Gate implements AutoCloseable {
    private final int capacity;
    private final AtomicInteger arrived = new AtomicInteger();
    private final CountDownLatch released = new CountDownLatch(1);

    private Gate(int capacity) {
      this.capacity = capacity;
    }

    /** Waits until a load is held here. */
    public void awaitHeld() {
      awaitHeld(1);
    }

    /** Waits until this many loads are held here. */
    public void awaitHeld(int loads) {
      Waits.until(loads + " load(s) to reach the gate", () -> held() >= loads);
    }

    /** Returns how many loads this gate has held. */
    public int held() {
      return Math.min(arrived.get(), capacity);
    }

    /** Lets the held loads return, and holds no more. */
    public void release() {
      gates.remove(this);
      released.countDown();
    }

    @Override
    public void close() {
      release();
    }

    private boolean tryHold() {
      if (arrived.incrementAndGet() > capacity) {
        return false;
      }
      if (!Waits.on(() -> released.await(Waits.LIMIT.toSeconds(), SECONDS))) {
        throw new IllegalStateException("The gate was never released");
      }
      return true;
    }
  }
}
