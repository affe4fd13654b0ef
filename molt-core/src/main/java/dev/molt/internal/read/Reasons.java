package dev.molt.internal.read;

import dev.molt.adapter.MissCause;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.Decoded;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.store.Unavailable;
import org.jspecify.annotations.Nullable;

/** Says why a read ended as it did, for its DEBUG line and for the causes of misses. */
final class Reasons {
  private Reasons() {}

  /** Returns null if there was no entry, which can have many causes. */
  static @Nullable MissCause shownBy(Fetched fetched, @Nullable Decoded decoded) {
    if (fetched instanceof Unavailable) {
      return MissCause.UNAVAILABLE;
    }
    if (fetched instanceof Fetched.Outdated) {
      return MissCause.OUTDATED;
    }
    if (decoded instanceof Decoded.Unusable unusable && unusable.expired() != null) {
      return MissCause.EXPIRED;
    }
    return decoded != null && decoded.foreign() != null ? MissCause.UNREADABLE : null;
  }

  static String ofHit(boolean waited) {
    return waited ? "hit (after another caller's load)" : "hit (in the store)";
  }

  static String ofMiss(boolean changed, @Nullable MissCause cause) {
    if (changed) {
      return "miss (this transaction has changed it)";
    }
    return "miss (" + (cause == null ? "there is no valid entry" : cause.reason()) + ")";
  }

  static String ofSkip(CacheKey key, boolean off) {
    if (off) {
      return "not used (it is switched off)";
    }
    return key.isCacheable()
        ? "not used (the call bypasses it)"
        : "not used (the key has no stable text)";
  }
}
