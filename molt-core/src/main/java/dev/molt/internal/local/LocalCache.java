package dev.molt.internal.local;

import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.Decoded;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.Vouchers;
import dev.molt.internal.codec.Copier;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Window;
import dev.molt.internal.store.Witness;
import dev.molt.spi.CacheEvent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One cache's entries in this process. A copy is a near hit while Redis reports changes to it and
 * its writers wait for those reports (see {@link Window}). It is an outage copy for a while after
 * it was last known to be good.
 */
public final class LocalCache implements Witness {
  private static final long CONFIRM_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** A look at this interval keeps Redis from evicting a held key as an idle one. */
  private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** How long nothing is held after a client without Molt has changed a plain key. */
  private static final long SHY_NANOS = TimeUnit.HOURS.toNanos(1);

  /** An entry with its age, for a snapshot. */
  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  public record Aged(byte[] entry, byte @Nullable [] plain, long ageNanos) {}

  private final OpenCache cache;
  private final LocalCaches siblings;
  private final Popularity popularity;
  private final Balance balance;
  private final Pool pool;
  private final boolean near;
  private final boolean inPlace;
  private volatile long shyUntil;

  LocalCache(OpenCache cache, LocalCaches siblings, Pool pool) {
    this.cache = cache;
    this.siblings = siblings;
    this.pool = pool;
    popularity = siblings.popularity;
    near = cache.settings.near() != null;
    inPlace = cache.spec.inPlace() != null;
    shyUntil = cache.scheduler.nanos();
    balance = new Balance(() -> cache.report.countOf(CacheEvent.NEAR_HIT), shyUntil);
  }

  // What Redis shows

  @Override
  public boolean wantsTracking(Address address) {
    if (!near) {
      return false;
    }
    long nanos = cache.scheduler.nanos();
    Copy copy = own(address);
    return ((copy != null && copy.tracked != null)
            || popularity.isPopular(address.entryKey(), balance, nanos))
        && (!inPlace || (nanos - shyUntil >= 0 && cache.store.isAlone(address.generation())));
  }

  @Override
  public void saw(Address address, Fetched.Found found, @Nullable Tracked tracked) {
    long nanos = cache.scheduler.nanos();
    Copy known = own(address);
    if (known != null
        && known.holds(address, found)
        && (tracked == null || tracked.equals(known.tracked))) {
      confirm(known, tracked, nanos);
      if (tracked != null) {
        popularity.active(nanos);
        return;
      }
    } else {
      replace(address, found, tracked, nanos);
    }
    if (near && tracked == null) {
      popularity.read(address.entryKey(), Entries.versionOf(found.entry()), nanos);
    }
  }

  private void confirm(Copy copy, @Nullable Tracked tracked, long nanos) {
    for (int i = 0; i < copy.tokens.length; i++) {
      copy.tokens[i].see(copy.stamp[i], tracked == null ? null : tracked.entry());
    }
    copy.goodAt = nanos;
    if (tracked != null) {
      copy.seenAt = nanos;
    }
    pool.touch(copy.address.entryKey());
  }

  private void replace(
      Address address, Fetched.Found found, @Nullable Tracked tracked, long nanos) {
    sawNone(address);

    if (tracked != null) {
      popularity.kept(address.entryKey());
      siblings.tokens.rereadDoubted(nanos);
    }
    if ((tracked != null || cache.settings.outageCopy() != null)
        && pool.hasRoomFor(Copy.sizeOf(found))) {
      Copy copy = add(address, found, tracked, nanos);
      if (tracked != null) {
        siblings.holds.cover(copy, tracked.entry());
      }
    }
  }

  private Copy add(Address address, Fetched.Found found, @Nullable Tracked tracked, long nanos) {
    TokenViews.View[] tokens =
        siblings.tokens.take(
            address, Entries.stamp(found.entry()), tracked == null ? null : tracked.entry());
    Copy copy = new Copy(this, address, found, tokens, tracked, nanos);
    pool.add(copy);
    return copy;
  }

  @Override
  public void sawNone(Address address) {
    Copy copy = own(address);
    if (copy != null) {
      pool.remove(address.entryKey());
      changed(copy);
    }
  }

  @Override
  public void sawOtherClient() {
    shyUntil = cache.scheduler.nanos() + SHY_NANOS;
    if (near) {
      cache.report.noteOnce(
          "keeps no near copies while a client without Molt changes its keys, because that client does not wait for them.");
    }
  }

  /** Takes a copy that has gone because its key or one of its tokens has changed. */
  void changed(Copy copy) {
    if (copy.tracked == null) {
      return;
    }
    long nanos = cache.scheduler.nanos();
    if (copy.hits < popularity.worthwhileHits() && nanos - copy.madeAt < Popularity.MEMORY_NANOS) {
      popularity.changedEarly(copy.address.entryKey(), nanos);
    }
  }

  /** Takes a copy whose own entry has changed, so that a writer has probably waited for it. */
  void written(Copy copy) {
    changed(copy);
    if (copy.tracked != null) {
      balance.chargeWait(cache.scheduler.nanos());
    }
  }

  /** Takes a copy whose plain key has changed. Molt would have changed the voucher first. */
  void lookForOtherClient(Copy copy) {
    Copy.Decoding decoding = copy.decoding;
    Address at = copy.address;
    if (decoding == null || !decoding.payload().is(Payload.PLAIN)) {
      return;
    }
    Futures.onValue(
        cache.store.read(
            new Address(at.stripe(), at.entry(), at.entryKey(), at.tokens(), at.plain(), null)),
        read -> {
          if (read instanceof Fetched.Found found
              && Entries.versionOf(found.entry()) == copy.version
              && Vouchers.matching(found.entry(), found.plain()).isEmpty()
              && decoding.payload().expiresAt() - found.now() > Scheduler.micros(CONFIRM_NANOS)) {
            sawOtherClient();
          }
        });
  }

  /** Takes a copy that has left the pool, for whatever reason. */
  void ended(Copy copy) {
    siblings.tokens.release(copy.tokens);
    Copy.Decoding decoding = copy.decoding;
    if (decoding != null) {
      cache.keys.forget(decoding.key());
    }
  }

  /** Caches that share plain keys each have their own types and rules. */
  private @Nullable Copy own(Address address) {
    Copy copy = pool.peek(address.entryKey());
    return copy != null && equals(copy.owner) ? copy : null;
  }

  private @Nullable Copy copyFor(CacheKey key) {
    Address address = key.address();
    // The journal is asked first, because it stops covering a key only after the copy is gone.
    if (cache.shared.journal.covers(address)) {
      return null;
    }
    if (key.nearCopy() instanceof Copy known && !known.removed) {
      return known;
    }
    Copy copy = own(address);
    return copy != null && copy.hasTokensOf(address) ? copy : null;
  }

  // Near hits

  /** Says whether a copy depends on the key's reads in Redis. */
  public boolean needsToSee(CacheKey key) {
    return cache.settings.outageCopy() != null || mayHave(key);
  }

  /** Says whether {@link #near} might answer if it could decode. */
  public boolean mayHave(CacheKey key) {
    Copy copy = key.isCacheable() ? own(key.address()) : null;
    return copy != null && copy.tracked != null;
  }

  /**
   * Returns the value if no invalidation of it has returned.
   *
   * @param heardUpTo a time up to which all changes must be known, even those still waiting
   */
  public Optional<Hit> near(CacheKey key, Type type, @Nullable Long heardUpTo, boolean mayDecode) {
    Copy copy = copyFor(key);
    if (copy == null) {
      return Optional.empty();
    }
    long nanos = cache.scheduler.nanos();
    if (!isCurrent(copy, nanos, heardUpTo)) {
      return Optional.empty();
    }
    siblings.tokens.rereadDoubted(nanos);
    long now = Scheduler.micros(nanos) + copy.clockOffset;
    Copy.Decoding decoding = copy.decoding;
    if (decoding == null
        || !decoding.type().equals(type)
        || decoding.key().fingerprint() != key.fingerprint()) {
      return mayDecode ? decodeFirst(key, copy, type, now, nanos) : Optional.empty();
    }
    if (decoding.payload().expiresAt() <= now
        || cache.lifetimes.isDueForRefresh(decoding.payload(), now)) {
      return Optional.empty();
    }
    noteUse(copy, nanos);
    if (decoding.shared().isPresent()) {
      return decoding.shared();
    }
    Copier copier = decoding.copier();
    if (copier != null) {
      return mayDecode || !copier.isPacked() ? copyOf(copier) : Optional.empty();
    }
    return mayDecode ? cache.payloads.decode(key, decoding.payload(), type) : Optional.empty();
  }

  /**
   * A record's constructor may throw now and not before. The read of Redis deals with that (P6).
   */
  private static Optional<Hit> copyOf(Copier copier) {
    try {
      return Optional.of(new Hit(copier.copy()));
    } catch (RuntimeException | StackOverflowError e) {
      return Optional.empty();
    }
  }

  /** Each step counts on the reports that came before what the last one has looked at. */
  private boolean isCurrent(Copy copy, long nanos, @Nullable Long heardUpTo) {
    Tracked tracked = copy.tracked;
    return tracked != null
        && nanos - copy.seenAt < LOOK_NANOS
        && (!inPlace || (nanos - shyUntil >= 0 && !siblings.isOtherWriteUnderWay()))
        && isOpen(tracked.entry(), copy, false, nanos, heardUpTo)
        && (tracked.plain().equals(tracked.entry())
            || isOpen(tracked.plain(), copy, true, nanos, heardUpTo))
        && siblings.holds.cover(copy, tracked.entry())
        && copy.hasCurrentTokens(tracked.entry())
        && !copy.removed;
  }

  private boolean isOpen(
      Window window, Copy copy, boolean ofPlainKey, long nanos, @Nullable Long heardUpTo) {
    if (!window.isOpen(nanos) || (heardUpTo != null && !window.hasHeardUpTo(heardUpTo))) {
      return false;
    }
    if (window.takeRenewal(nanos)) {
      popularity.active(nanos);
      cache.store.renewWindow(copy.address, ofPlainKey);
    }
    return true;
  }

  /** A busy key's threads write to its copy only now and then, so they share no changing memory. */
  private void noteUse(Copy copy, long nanos) {
    if (copy.hits < popularity.worthwhileHits()) {
      copy.hits++;
    }
    if (nanos - copy.usedAt > CONFIRM_NANOS) {
      copy.usedAt = nanos;
      copy.goodAt = nanos;
      pool.touch(copy.address.entryKey());
    }
  }

  private Optional<Hit> decodeFirst(CacheKey key, Copy copy, Type type, long now, long nanos) {
    Fetched.Found bytes = copy.bytes;
    if (bytes == null
        || !(cache.payloads.read(
                key, new Fetched.Found(bytes.entry(), bytes.plain(), now), type, false)
            instanceof Decoded.Usable usable)
        || cache.lifetimes.isDueForRefresh(usable.payload(), now)) {
      return Optional.empty();
    }
    noteUse(copy, nanos);
    // Readers with another type or fingerprint would take turns, so the first keeps its place.
    if (copy.decoding == null) {
      keep(copy, decodingOf(key.of(copy, copy.address), type, usable));
    }
    return Optional.of(usable.hit());
  }

  private void keep(Copy copy, Copy.Decoding decoding) {
    synchronized (copy) {
      if (copy.decoding != null) {
        return;
      }
      copy.decoding = decoding;
    }
    if (decoding.payload().length() == 0 && cache.settings.outageCopy() == null) {
      copy.bytes = null;
    }
    pool.weighAgain(copy);
    cache.keys.remember(decoding.key());
    if (copy.removed) {
      cache.keys.forget(decoding.key());
    }
  }

  /** The first value goes to its caller, so the one to keep is decoded anew. */
  private Copy.Decoding decodingOf(CacheKey key, Type type, Decoded.Usable first) {
    Object value = first.hit().value();
    Payload payload = first.payload();
    if (value == null) {
      return new Copy.Decoding(key, type, payload.withoutBody(), Optional.of(first.hit()), null, 0);
    }
    Copier copier =
        cache
            .payloads
            .decode(key, payload, type)
            .map(Hit::value)
            .flatMap(
                kept ->
                    pool.isFillingUp()
                        ? Copier.smallest(kept, value, siblings.packer())
                        : Copier.of(kept, value))
            .filter(made -> pool.hasRoomFor(made.heapBytes()))
            .orElse(null);
    if (copier == null) {
      return new Copy.Decoding(key, type, payload, Optional.empty(), null, 0);
    }
    Optional<Hit> shared =
        copier.isShared() ? Optional.of(new Hit(copier.copy())) : Optional.empty();
    return new Copy.Decoding(
        key,
        type,
        payload.withoutBody(),
        shared,
        copier.isShared() ? null : copier,
        copier.heapBytes());
  }

  // Outage copies

  public Optional<Hit> outageCopy(CacheKey key, Type type) {
    return lastGood(key)
        .flatMap(aged -> cache.payloads.readAnyAge(key, aged.entry, aged.plain, type));
  }

  public Optional<Aged> lastGood(CacheKey key) {
    Duration limit = cache.settings.outageCopy();
    Copy copy = copyFor(key);
    Fetched.Found bytes = copy == null ? null : copy.bytes;
    if (limit == null || copy == null || bytes == null || !copy.hasCurrentTokens(null)) {
      return Optional.empty();
    }
    long age = cache.scheduler.nanos() - copy.goodAt;
    return age > limit.toNanos()
        ? Optional.empty()
        : Optional.of(new Aged(bytes.entry(), bytes.plain(), age));
  }

  /** Adds an outage copy from a snapshot. This runs before the cache's first read. */
  public void seed(CacheKey key, Aged saved) {
    Address address = key.address();
    if (Entries.hasHeader(saved.entry)
        && Entries.stamp(saved.entry).length == address.tokens().size()) {
      add(
          address,
          new Fetched.Found(saved.entry, saved.plain, 0),
          null,
          cache.scheduler.nanos() - saved.ageNanos);
    }
  }
}
