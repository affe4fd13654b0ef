package dev.molt.internal.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.molt.internal.cache.CacheSpec;
import dev.molt.spi.CacheSettings;
import org.jspecify.annotations.Nullable;

/** The copies that lie within one bound, by their entries' keys. */
final class Pool {
  /** No copy may take more than one part in this many of the bytes that several caches share. */
  private static final int LARGEST_PART = 8;

  private final Cache<String, Copy> copies;
  private final Policy<String, Copy> policy;
  private final long largest;

  Pool(CacheSettings.Near bounds) {
    // No copy weighs less than its share of the bytes, so the one bound holds for entries too.
    long share = Math.min(Math.max(1, bounds.maxBytes() / bounds.maxSize()), Integer.MAX_VALUE);
    boolean counted = bounds.maxSize() != CacheSpec.ANY_NUMBER;
    largest = counted ? bounds.maxBytes() : bounds.maxBytes() / LARGEST_PART;
    copies =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(
                counted ? Math.min(bounds.maxBytes(), share * bounds.maxSize()) : bounds.maxBytes())
            .weigher(
                (String key, Copy copy) ->
                    (int) Math.min(Math.max(share, copy.heapBytes()), Integer.MAX_VALUE))
            .evictionListener(
                (@Nullable String key, @Nullable Copy copy, RemovalCause cause) -> ended(copy))
            .build();
    policy = copies.policy();
  }

  /** Counts as no use, because counting each hit would take longer than the rest of it. */
  @Nullable Copy peek(String key) {
    return policy.getIfPresentQuietly(key);
  }

  /** Counts a use, which keeps a copy ahead of others when the pool is full. */
  void touch(String key) {
    var unused = copies.getIfPresent(key);
  }

  boolean hasRoomFor(long bytes) {
    return bytes <= largest;
  }

  /** Says whether new copies should take the least room, even if their hits then take longer. */
  boolean isFillingUp() {
    Policy.Eviction<String, Copy> bound = policy.eviction().orElseThrow();
    return bound.weightedSize().orElseThrow() > bound.getMaximum() / 4;
  }

  void add(Copy copy) {
    ended(copies.asMap().put(copy.address.entryKey(), copy));
  }

  /** Takes note that a copy has grown. */
  void weighAgain(Copy copy) {
    copies.asMap().replace(copy.address.entryKey(), copy, copy);
  }

  @Nullable Copy remove(String key) {
    Copy copy = copies.asMap().remove(key);
    ended(copy);
    return copy;
  }

  private static void ended(@Nullable Copy copy) {
    if (copy != null) {
      copy.removed = true;
      copy.owner.ended(copy);
    }
  }
}
