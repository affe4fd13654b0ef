package dev.molt.internal.read;

import dev.molt.adapter.Hit;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.depend.Gathering;
import dev.molt.internal.local.LocalCache;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.spi.CacheEvent;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers a read from the near cache. */
public final class NearRead {
  private NearRead() {}

  /**
   * Returns a near hit for a caller that needs nothing else looked at. It makes no {@link Read}.
   */
  public static Optional<Hit> alone(
      ReadPath path, CacheKey key, ValueSpec spec, DefaultTransaction transaction) {
    OpenCache cache = path.cache;
    RunningCall around = RunningCall.onThisThread();
    if (path.local == null
        || transaction.kind() == DefaultTransaction.Kind.READ_WRITE
        || (transaction.isActive() && transaction.hasChanged(key))
        || cache.shared.controls.touch() != null
        || !cache.switches().allowNearCopies()
        || cache.switches().audit() > 0
        || !key.isCacheable()
        || key.missingVariant() != null
        || around.isBypassing()) {
      return Optional.empty();
    }
    Optional<Hit> hit =
        copy(
            path.local,
            cache,
            key,
            spec,
            transaction,
            cache.shared.uncommitted() != null,
            around.tracking(),
            true);
    if (hit.isPresent()) {
      cache.listener.read(key);
    }
    return hit;
  }

  static Optional<Hit> copy(
      LocalCache local,
      OpenCache cache,
      CacheKey key,
      ValueSpec spec,
      DefaultTransaction transaction,
      boolean writing,
      @Nullable Gathering outerLoad,
      boolean mayDecode) {
    // What a transaction puts is fenced by its start, so it must have heard of all before that.
    Long heardUpTo =
        transaction.kind() == DefaultTransaction.Kind.READ_WRITE
            ? transaction.snapshotNanos()
            : null;
    Optional<Hit> hit =
        local.near(
            key, spec.type(), heardUpTo, writing || transaction.hasChanges(), outerLoad, mayDecode);
    if (hit.isPresent()) {
      cache.report.hit(hit.get().value());
      cache.report.count(CacheEvent.NEAR_HIT);
      cache.trace.tell(key, "hit (near cache)");
    }
    return hit;
  }
}
