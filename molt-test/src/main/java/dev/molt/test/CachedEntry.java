package dev.molt.test;

import dev.molt.adapter.Key;
import dev.molt.spi.CacheEvent;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.tx.Transactions;
import dev.molt.test.CacheAssertions.Event;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Assertions on one entry. Each throws {@link AssertionError}, and sees the cache as the test's
 * transaction does.
 *
 * <pre>{@code
 * catalog.changePrice(42, 990);
 * caches.entry("products", 42).wasEvicted();
 * }</pre>
 */
public final class CachedEntry {
  private static final int KEYS_SHOWN = 10;

  private final SpringCache cache;
  private final Key key;
  private final Collection<Event> events;
  private final Transactions transactions;

  CachedEntry(SpringCache cache, Object user, Collection<Event> events, Transactions transactions) {
    this.cache = cache;
    this.events = events;
    this.transactions = transactions;
    key = cache.engine().key(user, cache.scopes().onThisThread(), List.of());
  }

  /** Asserts that the next read would be a hit. */
  public CachedEntry wasCached() {
    return check(isPresent(), "is not cached");
  }

  /** Asserts that the next read would be a miss. */
  public CachedEntry wasNotCached() {
    return check(!isPresent(), "is cached");
  }

  /**
   * Asserts that it was cached in this test, and that an evict, a clear, a tag or a write has
   * removed it.
   */
  public CachedEntry wasEvicted() {
    check(
        own(CacheEvent.FILL, CacheEvent.PUT).findAny().isPresent(),
        "was never cached, so nothing could evict it");
    return check(!isPresent(), "is still cached");
  }

  /** Asserts that its method has run exactly once in this test. */
  public CachedEntry wasLoadedOnce() {
    return wasLoaded(1);
  }

  /** Asserts how often its method has run in this test. */
  public CachedEntry wasLoaded(int times) {
    long loads = own(CacheEvent.LOAD).count();
    return check(loads == times, "was loaded %d times, not %d".formatted(loads, times));
  }

  private Stream<Event> ofCache() {
    return events.stream().filter(event -> event.cache().equals(cache.getName()));
  }

  private Stream<Event> own(CacheEvent... kinds) {
    return ofCache()
        .filter(event -> List.of(kinds).contains(event.kind()) && key.equals(event.key()));
  }

  /** The key that it was stored with also has its tags. */
  private boolean isPresent() {
    Key stored =
        own(CacheEvent.FILL, CacheEvent.PUT)
            .map(Event::key)
            .reduce((earlier, later) -> later)
            .orElse(key);
    return cache
        .engine()
        .bareGet(stored, cache.spec(), transactions.onThisThread(), -1)
        .isPresent();
  }

  private CachedEntry check(boolean holds, String otherwise) {
    if (!holds) {
      List<String> seen = ofCache().limit(KEYS_SHOWN).map(CachedEntry::describe).toList();
      throw new AssertionError(
          "The key %s of the cache '%s' %s. The cache has seen %s."
              .formatted(key.user(), cache.getName(), otherwise, seen));
    }
    return this;
  }

  private static String describe(Event event) {
    Key other = event.key();
    return event.kind().name().toLowerCase(Locale.ROOT) + (other == null ? "" : " " + other.user());
  }
}
