package dev.molt.internal.local;

import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.Watching;
import dev.molt.internal.depend.Gathering;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Entries;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Answer;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Futures;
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

  /** An entry with its age, for a snapshot. */
  @SuppressWarnings("ArrayRecordComponent") // Stored bytes: never compared, never changed.
  public record Aged(byte[] entry, byte @Nullable [] plain, long ageNanos) {}

  private final OpenCache cache;
  private final LocalCaches siblings;
  private final Popularity popularity;
  private final Balance balance;
  private final Pool pool;
  private final boolean near;
  private final CopyValues values;

  final OtherClients otherClients;

  LocalCache(OpenCache cache, LocalCaches siblings, Pool pool) {
    this.cache = cache;
    this.siblings = siblings;
    this.pool = pool;
    popularity = siblings.popularity;
    near = cache.settings.near() != null;
    values = new CopyValues(cache, siblings, pool);
    otherClients = new OtherClients(cache, siblings);
    balance = new Balance(() -> cache.report.countOf(CacheEvent.NEAR_HIT), cache.scheduler.nanos());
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
        && otherClients.allowCopyOf(address, nanos);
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
    if (copy.ingredients.isEmpty()) {
      copy.goodAt = nanos;
    }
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
      if (copy != null && !copy.ingredients.isEmpty() && cache.settings.outageCopy() != null) {
        checkFirst(copy);
      }
      if (copy != null && tracked != null) {
        siblings.holds.cover(copy, tracked.entry());
      }
    }
  }

  /** A dependency may have changed before the copy was there to hear of it. */
  private void checkFirst(Copy copy) {
    Futures.onValue(
        cache.shared.journal.checkBehind(
            copy.ingredients.list.parts().get(0), cache.shared.readTimeoutNanos()),
        answer -> copy.wasCurrent = answer == Answer.Given.YES);
  }

  /** Returns null for an entry whose dependencies a copy cannot follow. */
  private @Nullable Copy add(
      Address address, Fetched.Found found, @Nullable Tracked tracked, long nanos) {
    Dependencies list =
        cache.shared.sameAsKnown(address.entryKey(), Entries.dependencies(found.entry()));
    Dependencies.Part part = list.isEmpty() ? null : Ingredients.followable(cache.shared, list);
    if ((part == null && !list.isEmpty()) || !Watching.accepts(cache, found.entry(), list)) {
      return null;
    }
    TokenViews.View[] tokens =
        siblings.tokens.take(
            address, Entries.stamp(found.entry()), tracked == null ? null : tracked.entry());
    Copy copy =
        new Copy(
            this,
            address,
            found,
            tokens,
            part == null ? Ingredients.NONE : Ingredients.take(list, part, siblings.tokens),
            tracked,
            nanos);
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

  /** Takes the outcome of a read's check of an entry's dependencies. */
  public void checked(Address address, Fetched.Found found, boolean current) {
    Copy copy = own(address);
    if (copy == null || copy.version != Entries.versionOf(found.entry())) {
      return;
    }
    if (current) {
      copy.goodAt = cache.scheduler.nanos();
    } else {
      pool.remove(address.entryKey());
      written(copy);
    }
  }

  @Override
  public void sawOtherClient() {
    otherClients.seen();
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

  /** Takes a copy that has left the pool, for whatever reason. */
  void ended(Copy copy) {
    siblings.tokens.release(copy.tokens);
    siblings.tokens.release(copy.ingredients.views);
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

  /** {@code changing} says whether the caller's transaction may have changed a dependency. */
  private @Nullable Copy copyFor(CacheKey key, boolean changing) {
    Copy copy = copyFor(key);
    return copy == null
            || copy.ingredients.isEmpty()
            || (!changing && !cache.shared.journal.covers(copy.ingredients.all))
        ? copy
        : null;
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
   * @param changing whether the caller's transaction has changes of its own
   * @param outerLoad is told what the value depends on
   */
  public Optional<Hit> near(
      CacheKey key,
      Type type,
      @Nullable Long heardUpTo,
      boolean changing,
      @Nullable Gathering outerLoad,
      boolean mayDecode) {
    Copy copy = copyFor(key, changing);
    if (copy == null) {
      return Optional.empty();
    }
    long nanos = cache.scheduler.nanos();
    if (!isCurrent(copy, nanos, heardUpTo)) {
      return Optional.empty();
    }
    siblings.tokens.rereadDoubted(nanos);
    Optional<Hit> hit = values.of(copy, key, type, nanos, mayDecode);
    if (hit.isPresent()) {
      noteUse(copy, nanos);
      if (outerLoad != null) {
        // A writer may still be waiting for this copy.
        long since = nanos - Window.LONGEST_NANOS;
        outerLoad.read(cache.shared, copy.address, copy.stamp, 0, copy.loadedAt, since);
        outerLoad.inherit(cache.shared, copy.ingredients.list, since);
      }
    }
    return hit;
  }

  /** Each step counts on the reports that came before what the last one has looked at. */
  private boolean isCurrent(Copy copy, long nanos, @Nullable Long heardUpTo) {
    Tracked tracked = copy.tracked;
    return tracked != null
        && nanos - copy.seenAt < LOOK_NANOS
        && otherClients.allowHit(nanos)
        && isOpen(tracked.entry(), copy.address, false, nanos, heardUpTo)
        && (tracked.plain().equals(tracked.entry())
            || isOpen(tracked.plain(), copy.address, true, nanos, heardUpTo))
        && siblings.holds.cover(copy, tracked.entry())
        && copy.hasCurrentTokens(tracked.entry())
        && areCurrent(copy.ingredients, tracked.entry(), nanos, heardUpTo)
        && !copy.removed;
  }

  /** It goes on after a dependency that fails, so that all are tracked and held at the next hit. */
  private boolean areCurrent(
      Ingredients ingredients, Window open, long nanos, @Nullable Long heardUpTo) {
    boolean current = true;
    for (int i = 0; i < ingredients.views.length; i++) {
      TokenViews.View view = ingredients.views[i];
      Dependency on = ingredients.all.get(i);
      Window window = view.trackedBy;
      if (window == null
          || (!window.equals(open) && !isOpen(window, Address.of(on), false, nanos, heardUpTo))) {
        siblings.tokens.doubt(view);
        current = false;
      } else {
        current &=
            siblings.holds.cover(on, view, window)
                && window.equals(view.trackedBy)
                && view.id == ingredients.ids[i];
      }
    }
    if (!current) {
      siblings.tokens.rereadDoubted(nanos);
    }
    return current;
  }

  private boolean isOpen(
      Window window, Address address, boolean ofPlainKey, long nanos, @Nullable Long heardUpTo) {
    if (!window.isOpen(nanos) || (heardUpTo != null && !window.hasHeardUpTo(heardUpTo))) {
      return false;
    }
    if (window.takeRenewal(nanos)) {
      popularity.active(nanos);
      cache.store.renewWindow(address, ofPlainKey);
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

  // Outage copies

  public Optional<Hit> outageCopy(CacheKey key, Type type, boolean changing) {
    return lastGood(copyFor(key, changing))
        .flatMap(aged -> cache.payloads.readAnyAge(key, aged.entry, aged.plain, type));
  }

  public Optional<Aged> lastGood(CacheKey key) {
    return lastGood(copyFor(key, false));
  }

  private Optional<Aged> lastGood(@Nullable Copy copy) {
    Duration limit = cache.settings.outageCopy();
    Fetched.Found bytes = copy == null ? null : copy.bytes;
    if (limit == null
        || copy == null
        || bytes == null
        || !copy.hasCurrentTokens(null)
        || !copy.wasCurrent
        || !copy.ingredients.seemCurrent()) {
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
      Copy copy =
          add(
              address,
              new Fetched.Found(saved.entry, saved.plain, 0),
              null,
              cache.scheduler.nanos() - saved.ageNanos);
      if (copy != null) {
        copy.wasCurrent = true;
      }
    }
  }
}
