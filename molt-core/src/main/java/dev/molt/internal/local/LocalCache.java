package dev.molt.internal.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.cache.Decoded;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.codec.Immutability;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Payload;
import dev.molt.internal.local.LocalCaches.TokenView;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Witness;
import dev.molt.spi.CacheSettings;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One cache's entries in this process. A copy is a near hit while Redis reports changes to it, and
 * an outage copy for a while after it was last known to be good.
 */
public final class LocalCache implements Witness {
  private static final CacheSettings.Near OUTAGE_COPY_BOUNDS =
      new CacheSettings.Near(10_000, CacheSpec.LOCAL_BYTES);
  private static final int COPY_OVERHEAD = 200;
  private static final long CONFIRM_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /**
   * The payload that was decoded for a type and a key, with its value if callers can share that.
   */
  private record Shareable(Type type, long fingerprint, Payload payload, Optional<Hit> shared) {}

  /** An entry with its age, for a snapshot. */
  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  public record Aged(byte[] entry, byte @Nullable [] plain, long ageNanos) {}

  private final class Copy {
    final byte[] entry;
    final byte @Nullable [] plain;
    final long[] stamp;
    final List<Name> tokenNames;
    final TokenView[] tokens;
    final long epoch;
    final long clockOffset;
    volatile long goodAt;
    volatile @Nullable Shareable decoded;

    Copy(Address address, Fetched.Found found, long epoch, long goodAt) {
      this.epoch = epoch;
      this.goodAt = goodAt;
      entry = found.entry();
      plain = found.plain();
      stamp = Entries.stamp(entry);
      clockOffset = found.now() - Scheduler.micros(goodAt);
      tokenNames = address.tokens();
      tokens = new TokenView[stamp.length];
      Arrays.setAll(tokens, i -> siblings.see(address.tokenKey(i), stamp[i], epoch != 0));
    }

    long size() {
      return (long) entry.length + (plain == null ? 0 : plain.length);
    }

    boolean hasCurrentTokens(boolean tracked) {
      for (int i = 0; i < tokens.length; i++) {
        if (tokens[i].id != stamp[i] || (tracked && !tokens[i].tracked)) {
          return false;
        }
      }
      return true;
    }
  }

  private final OpenCache cache;
  private final LocalCaches siblings;
  private final Cache<String, Copy> copies;

  LocalCache(OpenCache cache, LocalCaches siblings) {
    this.cache = cache;
    this.siblings = siblings;
    CacheSettings.Near bounds =
        Objects.requireNonNullElse(cache.settings.near(), OUTAGE_COPY_BOUNDS);
    // No copy weighs less than its share of the bytes, so the one bound holds for entries too.
    long share = Math.min(Math.max(1, bounds.maxBytes() / bounds.maxSize()), Integer.MAX_VALUE);
    copies =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(Math.min(bounds.maxBytes(), share * bounds.maxSize()))
            .weigher(
                (String key, Copy copy) ->
                    (int) Math.max(share, COPY_OVERHEAD + 2L * key.length() + copy.size()))
            .build();
  }

  @Override
  public boolean wantsTracking() {
    return cache.settings.near() != null;
  }

  @Override
  public void saw(Address address, Fetched.Found found, long epoch) {
    copies.put(address.entryKey(), new Copy(address, found, epoch, cache.scheduler.nanos()));
  }

  @Override
  public void sawNone(Address address) {
    remove(address.entryKey());
  }

  void remove(String entryKey) {
    copies.invalidate(entryKey);
  }

  /** Returns the copy if it was made under the reader's tokens, as a read of Redis demands. */
  private @Nullable Copy copyFor(Address address) {
    // The journal is asked first, because it stops covering a key only after the copy is gone.
    Copy copy =
        cache.shared.journal.covers(address) ? null : copies.getIfPresent(address.entryKey());
    return copy != null && copy.tokenNames.equals(address.tokens()) ? copy : null;
  }

  public Optional<Hit> near(CacheKey key, Type type, boolean mayDecode) {
    Copy copy = copyFor(key.address());
    if (copy == null || copy.epoch == 0) {
      return Optional.empty();
    }
    long nanos = cache.scheduler.nanos();
    if (copy.epoch != cache.store.trackingEpoch(key.address(), nanos)
        || !copy.hasCurrentTokens(true)) {
      return Optional.empty();
    }
    long now = Scheduler.micros(nanos) + copy.clockOffset;
    Shareable decoded = copy.decoded;
    if (decoded == null || !decoded.type.equals(type) || decoded.fingerprint != key.fingerprint()) {
      return mayDecode ? decodeFirst(key, copy, type, now) : Optional.empty();
    }
    if (decoded.payload.expiresAt() <= now
        || cache.lifetimes.isDueForRefresh(decoded.payload, now)) {
      return Optional.empty();
    }
    if (nanos - copy.goodAt > CONFIRM_NANOS) {
      copy.goodAt = nanos;
    }
    return decoded.shared.isPresent() || !mayDecode
        ? decoded.shared
        : cache.payloads.decode(key, decoded.payload, type);
  }

  private Optional<Hit> decodeFirst(CacheKey key, Copy copy, Type type, long now) {
    if (!(cache.payloads.read(key, new Fetched.Found(copy.entry, copy.plain, now), type, false)
            instanceof Decoded.Usable usable)
        || cache.lifetimes.isDueForRefresh(usable.payload(), now)) {
      return Optional.empty();
    }
    Optional<Hit> hit = Optional.of(usable.hit());
    Object value = usable.hit().value();
    boolean shareable = value == null || Immutability.isDeep(value);
    copy.decoded =
        new Shareable(
            type, key.fingerprint(), usable.payload(), shareable ? hit : Optional.empty());
    return hit;
  }

  public Optional<Hit> outageCopy(CacheKey key, Type type) {
    return lastGood(key)
        .flatMap(aged -> cache.payloads.readAnyAge(key, aged.entry, aged.plain, type));
  }

  public Optional<Aged> lastGood(CacheKey key) {
    Duration limit = cache.settings.outageCopy();
    Copy copy = copyFor(key.address());
    if (limit == null || copy == null || !copy.hasCurrentTokens(false)) {
      return Optional.empty();
    }
    long age = cache.scheduler.nanos() - copy.goodAt;
    return age > limit.toNanos()
        ? Optional.empty()
        : Optional.of(new Aged(copy.entry, copy.plain, age));
  }

  /** Adds an outage copy from a snapshot. This runs before the cache's first read. */
  public void seed(CacheKey key, Aged saved) {
    Address address = key.address();
    if (Entries.hasHeader(saved.entry)
        && Entries.stamp(saved.entry).length == address.tokens().size()) {
      long goodAt = cache.scheduler.nanos() - saved.ageNanos;
      Fetched.Found found = new Fetched.Found(saved.entry, saved.plain, 0);
      copies.put(address.entryKey(), new Copy(address, found, 0, goodAt));
    }
  }
}
