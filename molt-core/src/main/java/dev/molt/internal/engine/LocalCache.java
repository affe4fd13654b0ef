package dev.molt.internal.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.codec.Immutability;
import dev.molt.internal.engine.LocalCaches.TokenView;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Read;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Witness;
import dev.molt.spi.CacheSettings;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One cache's entries in this process. A copy is a near hit while Redis reports changes to it, and
 * an outage copy for a while after it was last known to be good.
 */
final class LocalCache implements Witness {
  private static final CacheSettings.Near OUTAGE_COPY_BOUNDS =
      new CacheSettings.Near(10_000, CacheSpec.LOCAL_BYTES);
  private static final int COPY_OVERHEAD = 200;
  private static final long CONFIRM_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /**
   * The payload that was decoded for a type and a key, with its value if callers can share that.
   */
  private record Decoded(Type type, long fingerprint, Payload payload, Optional<Hit> shared) {}

  /** An entry with its age, for a snapshot. */
  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  record Aged(byte[] entry, byte @Nullable [] plain, long ageNanos) {}

  private static final class Copy {
    final byte[] entry;
    final byte @Nullable [] plain;
    final long[] stamp;
    final TokenView[] tokens;
    final long epoch;
    final long clockOffset;
    volatile long goodAt;
    volatile @Nullable Decoded decoded;

    Copy(
        byte[] entry,
        byte @Nullable [] plain,
        TokenView[] tokens,
        long epoch,
        long clockOffset,
        long goodAt) {
      this.entry = entry;
      this.plain = plain;
      this.stamp = Entries.stamp(entry);
      this.tokens = tokens;
      this.epoch = epoch;
      this.clockOffset = clockOffset;
      this.goodAt = goodAt;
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

  private final Engine engine;
  private final CacheSettings settings;
  private final Values values;
  private final Cache<String, Copy> copies;

  LocalCache(Engine engine, CacheSettings settings, Values values) {
    this.engine = engine;
    this.settings = settings;
    this.values = values;
    CacheSettings.Near bounds = Objects.requireNonNullElse(settings.near(), OUTAGE_COPY_BOUNDS);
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
    engine.locals.add(this);
  }

  @Override
  public boolean wantsTracking() {
    return settings.near() != null;
  }

  @Override
  public void saw(Address address, Read.Found found, long epoch) {
    long now = engine.scheduler.nanos();
    long offset = found.now() - Scheduler.micros(now);
    keep(address, new Copy(found.entry(), found.plain(), views(address), epoch, offset, now));
  }

  private TokenView[] views(Address address) {
    TokenView[] views = new TokenView[address.tokens().size()];
    for (int i = 0; i < views.length; i++) {
      views[i] = engine.locals.view(address.tokenKey(i));
    }
    return views;
  }

  private void keep(Address address, Copy copy) {
    for (int i = 0; i < copy.tokens.length; i++) {
      copy.tokens[i].id = copy.stamp[i];
      if (copy.epoch != 0) {
        copy.tokens[i].tracked = true;
      }
    }
    copies.put(address.entryKey(), copy);
  }

  @Override
  public void sawNone(Address address) {
    remove(address.entryKey());
  }

  void remove(String entryKey) {
    copies.invalidate(entryKey);
  }

  /** The journal is asked first: it stops covering a key only after the copy is gone. */
  private @Nullable Copy uncovered(Address address) {
    return engine.journal.covers(address) ? null : copies.getIfPresent(address.entryKey());
  }

  Optional<Hit> near(Key key, Type type, boolean mayDecode, Refresh refresh) {
    Copy copy = uncovered(key.address());
    if (copy == null || copy.epoch == 0) {
      return Optional.empty();
    }
    long nanos = engine.scheduler.nanos();
    if (copy.epoch != engine.store.trackingEpoch(key.address(), nanos)
        || !copy.hasCurrentTokens(true)) {
      return Optional.empty();
    }
    long now = Scheduler.micros(nanos) + copy.clockOffset;
    Decoded decoded = copy.decoded;
    if (decoded == null || !decoded.type.equals(type) || decoded.fingerprint != key.fingerprint()) {
      return mayDecode ? decodeFirst(key, copy, type, now, refresh) : Optional.empty();
    }
    if (decoded.payload.expiresAt() <= now || refresh.isDue(decoded.payload, now)) {
      return Optional.empty();
    }
    if (nanos - copy.goodAt > CONFIRM_NANOS) {
      copy.goodAt = nanos;
    }
    return decoded.shared.isPresent() || !mayDecode
        ? decoded.shared
        : values.decode(key, decoded.payload, type);
  }

  private Optional<Hit> decodeFirst(Key key, Copy copy, Type type, long now, Refresh refresh) {
    if (!(values.read(key, new Read.Found(copy.entry, copy.plain, now), type, false)
            instanceof Reading.Usable usable)
        || refresh.isDue(usable.payload(), now)) {
      return Optional.empty();
    }
    Optional<Hit> hit = Optional.of(new Hit(usable.value()));
    boolean shareable = usable.value() == null || Immutability.isDeep(usable.value());
    copy.decoded =
        new Decoded(type, key.fingerprint(), usable.payload(), shareable ? hit : Optional.empty());
    return hit;
  }

  Optional<Hit> outageCopy(Key key, Type type) {
    return lastGood(key).flatMap(aged -> values.readAnyAge(key, aged.entry, aged.plain, type));
  }

  Optional<Aged> lastGood(Key key) {
    Duration limit = settings.outageCopy();
    Copy copy = uncovered(key.address());
    if (limit == null || copy == null || !copy.hasCurrentTokens(false)) {
      return Optional.empty();
    }
    long age = engine.scheduler.nanos() - copy.goodAt;
    return age > limit.toNanos()
        ? Optional.empty()
        : Optional.of(new Aged(copy.entry, copy.plain, age));
  }

  /** Adds an outage copy from a snapshot. This runs before the cache's first read. */
  void seed(Key key, Aged saved) {
    Address address = key.address();
    if (Entries.hasHeader(saved.entry)
        && Entries.stamp(saved.entry).length == address.tokens().size()) {
      long goodAt = engine.scheduler.nanos() - saved.ageNanos;
      keep(address, new Copy(saved.entry, saved.plain, views(address), 0, 0, goodAt));
    }
  }
}
