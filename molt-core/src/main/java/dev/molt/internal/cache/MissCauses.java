package dev.molt.internal.cache;

import dev.molt.adapter.MissCause;
import dev.molt.internal.store.Lease;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Unavailable;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.StoreStats;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds out why one cache misses. It follows a sample of the keys from each store to the next miss,
 * so a hit costs nothing. The sample is by hash, and halves whenever it has grown too large.
 */
public final class MissCauses {
  private static final int MOST_KEYS = 256;
  private static final int KEYS_TO_COMPARE = 12;
  private static final long WINDOW_NANOS = TimeUnit.HOURS.toNanos(1);

  /** A cache is pointed out once if it has so many misses, and four for every hit. */
  private static final int MISSES_TO_LOG = 1_000;

  /** When a key's value was stored and when it expires, on the store's clock. */
  private record Life(long storedAt, long expiresAt) {}

  private static final Life NOT_STORED = new Life(0, 0);

  private final OpenCache cache;
  private final Store store;
  private final Map<Integer, Life> seen = new HashMap<>();
  private final Deque<String> newKeys = new ArrayDeque<>();
  private final Map<MissCause, Long> counts = new EnumMap<>(MissCause.class);

  /** The sample has the keys whose hash has none of these bits. */
  private volatile int mask;

  private volatile long startedAt;
  private long evictedAtStart = -1;
  private int samples;

  MissCauses(OpenCache cache) {
    this.cache = cache;
    store = cache.store;
    startedAt = cache.scheduler.nanos();
  }

  private static int hashOf(CacheKey key) {
    return Integer.reverse(key.address().entryKey().hashCode() * 0x9E3779B9);
  }

  /**
   * Takes a miss, and returns its cause unless that is unknown for a key outside the sample.
   *
   * @param plain the cause, if the read itself has shown it
   */
  public @Nullable MissCause missed(
      CacheKey key, @Nullable MissCause plain, @Nullable Lease lease) {
    long now = cache.scheduler.nanos();
    int hash = hashOf(key);
    if ((hash & mask) != 0 && now - startedAt < WINDOW_NANOS) {
      return plain;
    }
    MissCause cause;
    boolean looks;
    synchronized (this) {
      if (evictedAtStart < 0 || now - startedAt >= WINDOW_NANOS) {
        restart(now);
      }
      Life last = seen.put(hash, NOT_STORED);
      cause =
          plain != null || lease == null
              ? Objects.requireNonNullElse(plain, MissCause.UNAVAILABLE)
              : causeOf(last, lease, now);
      counts.merge(cause, mask + 1L, Long::sum);
      if (cause == MissCause.NEW_KEY) {
        newKeys.addFirst(Trace.textOf(key));
        if (newKeys.size() > KEYS_TO_COMPARE) {
          newKeys.removeLast();
        }
      }
      if (seen.size() > MOST_KEYS) {
        mask = mask << 1 | 1;
        seen.keySet().removeIf(other -> (other & mask) != 0);
      }
      looks = ++samples % 64 == 0;
    }
    if (looks) {
      pointOutFewHits();
    }
    return cause;
  }

  /** Takes a miss for which Redis gave no lease, and returns its cause. */
  public @Nullable MissCause gotNoLease(CacheKey key, Unavailable why) {
    return missed(
        key,
        why == Unavailable.DECLINED && isRedisFull() ? MissCause.REDIS_FULL : MissCause.UNAVAILABLE,
        null);
  }

  private void restart(long now) {
    seen.clear();
    counts.clear();
    mask = 0;
    startedAt = now;
    evictedAtStart = evictedByRedis();
  }

  private MissCause causeOf(@Nullable Life last, Lease lease, long nowNanos) {
    if (last == null || last.equals(NOT_STORED)) {
      return last == null ? MissCause.NEW_KEY : MissCause.NOT_STORED;
    }
    // A token that a clear has made has an odd time of creation.
    long created = lease.generationCreated();
    if (created % 2 != 0 && created > last.storedAt && created < last.expiresAt) {
      return MissCause.CLEARED;
    }
    if (lease.timeAt(nowNanos) >= last.expiresAt) {
      return MissCause.EXPIRED;
    }
    return evictedByRedis() > evictedAtStart && isRedisFull()
        ? MissCause.REDIS_FULL
        : MissCause.EVICTED;
  }

  private long evictedByRedis() {
    return store.nodes().stream().mapToLong(StoreStats.Node::evictedKeys).sum();
  }

  private boolean isRedisFull() {
    return store.nodes().stream()
        .anyMatch(node -> node.maxMemory() > 0 && node.usedMemory() > 0.9 * node.maxMemory());
  }

  /** Takes the times of a value that has been stored. */
  public void stored(CacheKey key, long storedAt, long expiresAt) {
    int hash = hashOf(key);
    if ((hash & mask) == 0) {
      synchronized (this) {
        seen.replace(hash, new Life(storedAt, expiresAt));
      }
    }
  }

  /** Returns the causes of up to the last hour, the commonest first. */
  public synchronized List<MissCause.Share> shares() {
    double all = (double) counts.values().stream().mapToLong(Long::longValue).sum();
    return counts.entrySet().stream()
        .sorted(Map.Entry.<MissCause, Long>comparingByValue().reversed())
        .map(
            one ->
                new MissCause.Share(
                    one.getKey(),
                    Math.round(100 * one.getValue() / all) / 100.0,
                    adviceFor(one.getKey())))
        .toList();
  }

  private String adviceFor(MissCause cause) {
    Optional<String> shape = cause == MissCause.NEW_KEY ? KeyShape.of(newKeys) : Optional.empty();
    return cause.advice() + shape.map(" They look like %s"::formatted).orElse("");
  }

  private void pointOutFewHits() {
    long misses = cache.report.countOf(CacheEvent.MISS);
    if (misses >= MISSES_TO_LOG && misses > 4 * cache.report.countOf(CacheEvent.HIT)) {
      shares().stream()
          .limit(1)
          .filter(top -> top.share() >= 0.5)
          .forEach(
              top -> cache.report.noteOnce(top.cause(), "has few hits so far. " + top.advice()));
    }
  }
}
