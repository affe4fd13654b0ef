package dev.molt.internal.local;

import dev.molt.adapter.Hit;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.codec.Copier;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Window;
import dev.molt.internal.store.Witness;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One entry as this instance last saw it in Redis. */
final class Copy {
  /** What the objects around a value take, the key's among them. */
  private static final int OVERHEAD = 720;

  /**
   * What was made of the bytes for a type and a key.
   *
   * @param payload has no body unless only the serializer can make the value
   * @param shared the hit, if all callers can have the same
   * @param copier otherwise makes each caller's value
   */
  record Decoding(
      CacheKey key,
      Type type,
      Payload payload,
      Optional<Hit> shared,
      @Nullable Copier copier,
      long heapBytes) {}

  final LocalCache owner;
  final Address address;
  final int version;
  final long[] stamp;
  final TokenViews.View[] tokens;
  final long loadedAt;
  final Ingredients ingredients;

  /** Null if Redis does not report its changes, so that it can only be an outage copy. */
  final Witness.@Nullable Tracked tracked;

  /** Redis's clock less this JVM's, in microseconds. */
  final long clockOffset;

  final long madeAt;

  /**
   * When it was last seen in Redis with tracking, last counted as used, and last known to be good.
   */
  volatile long seenAt;

  volatile long usedAt;
  volatile long goodAt;
  volatile boolean removed;

  /** Whether its dependencies have been found current since it was made. */
  volatile boolean wasCurrent;

  /** Null once nothing needs the bytes any more. */
  volatile Fetched.@Nullable Found bytes;

  volatile Holds.@Nullable Era era;
  volatile @Nullable Decoding decoding;

  /** Counted only until the copy is worthwhile. Racing hits may lose one. */
  int hits;

  Copy(
      LocalCache owner,
      Address address,
      Fetched.Found found,
      TokenViews.View[] tokens,
      Ingredients ingredients,
      Witness.@Nullable Tracked tracked,
      long nanos) {
    this.owner = owner;
    this.address = address;
    this.tokens = tokens;
    this.ingredients = ingredients;
    this.tracked = tracked;
    bytes = found;
    version = Entries.versionOf(found.entry());
    stamp = Entries.stamp(found.entry());
    loadedAt = Entries.loadedAt(found.entry());
    clockOffset = found.now() - Scheduler.micros(nanos);
    madeAt = nanos;
    seenAt = nanos;
    usedAt = nanos;
    goodAt = nanos;
    wasCurrent = ingredients.isEmpty();
  }

  long heapBytes() {
    Decoding made = decoding;
    Fetched.Found kept = bytes;
    return OVERHEAD
        + 3L * address.entryKey().length()
        + ingredients.heapBytes()
        + (kept == null ? 0 : sizeOf(kept))
        + (made == null ? 0 : made.heapBytes);
  }

  static long sizeOf(Fetched.Found found) {
    return (long) found.entry().length + (found.plain() == null ? 0 : found.plain().length);
  }

  /** A copy with no bytes is tracked, so any change to them removes it or shuts its window. */
  boolean holds(Address other, Fetched.Found found) {
    Fetched.Found kept = bytes;
    return hasTokensOf(other)
        && (kept == null
            ? version == Entries.versionOf(found.entry())
            : Arrays.equals(kept.entry(), found.entry())
                && Arrays.equals(kept.plain(), found.plain()));
  }

  /** Says whether it was made under a reader's tokens, as a read of Redis demands. */
  boolean hasTokensOf(Address reader) {
    return address.tokens().equals(reader.tokens());
  }

  /** With a window, the tokens must also be unchanged since its connection read them. */
  boolean hasCurrentTokens(@Nullable Window window) {
    for (int i = 0; i < tokens.length; i++) {
      if ((window != null && !window.equals(tokens[i].trackedBy)) || tokens[i].id != stamp[i]) {
        return false;
      }
    }
    return true;
  }
}
