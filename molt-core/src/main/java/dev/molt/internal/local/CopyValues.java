package dev.molt.internal.local;

import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.Decoded;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.codec.Copier;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Scheduler;
import java.lang.reflect.Type;
import java.util.Optional;

/** Turns one cache's near copies into each caller's value, and keeps what makes that quick. */
final class CopyValues {
  private final OpenCache cache;
  private final LocalCaches siblings;
  private final Pool pool;

  CopyValues(OpenCache cache, LocalCaches siblings, Pool pool) {
    this.cache = cache;
    this.siblings = siblings;
    this.pool = pool;
  }

  /** Returns nothing for a value that has expired or is due for a refresh. */
  Optional<Hit> of(Copy copy, CacheKey key, Type type, long nanos, boolean mayDecode) {
    long now = Scheduler.micros(nanos) + copy.clockOffset;
    Copy.Decoding decoding = copy.decoding;
    if (decoding == null
        || !decoding.type().equals(type)
        || decoding.key().fingerprint() != key.fingerprint()) {
      return mayDecode ? decodeFirst(key, copy, type, now) : Optional.empty();
    }
    if (decoding.payload().expiresAt() <= now
        || cache.lifetimes.isDueForRefresh(decoding.payload(), now)) {
      return Optional.empty();
    }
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

  private Optional<Hit> decodeFirst(CacheKey key, Copy copy, Type type, long now) {
    Fetched.Found bytes = copy.bytes;
    if (bytes == null
        || !(cache.payloads.read(
                key, new Fetched.Found(bytes.entry(), bytes.plain(), now), type, false)
            instanceof Decoded.Usable usable)
        || cache.lifetimes.isDueForRefresh(usable.payload(), now)) {
      return Optional.empty();
    }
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
}
