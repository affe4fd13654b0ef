package dev.molt.internal.read;

import dev.molt.adapter.Hit;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.depend.DependencyCheck;
import dev.molt.internal.depend.Futility;
import dev.molt.internal.guard.Strain;
import dev.molt.internal.local.LocalCache;
import dev.molt.internal.write.DefaultTransaction;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Starts the reads of one cache, and holds what they share. */
public final class ReadPath {
  public final OpenCache cache;
  public final @Nullable LocalCache local;
  final Strain strain;
  final Flights flights;
  final Map<CacheKey, Destination.Followers> queued = new ConcurrentHashMap<>();
  final MissRate missRate = new MissRate();
  final DependencyCheck dependencies;
  final @Nullable Futility futility;
  final Refresh refresh;
  final Audit audit;

  public ReadPath(OpenCache cache, @Nullable LocalCache local) {
    this.cache = cache;
    this.local = local;
    strain = new Strain(cache.scheduler);
    flights = new Flights(cache.store, cache.scheduler);
    dependencies = new DependencyCheck(cache);
    futility = cache.settings.autoEvict() ? new Futility() : null;
    refresh = new Refresh(cache);
    audit = new Audit(cache, dependencies);
  }

  /** Returns the cached value, if any, and takes no lease. */
  public Optional<Hit> peek(CacheKey key, ValueSpec spec, DefaultTransaction transaction) {
    Optional<Hit> near = NearRead.alone(this, key, spec, transaction);
    if (near.isPresent()) {
      return near;
    }
    RunningCall around = RunningCall.onThisThread();
    return new Read(
            this, key, spec, transaction, around, Role.of(spec, transaction), Read.Mode.PEEK)
        .lookUp();
  }

  /** Returns a read that ends in a load if it misses. */
  public Read read(
      CacheKey key, ValueSpec spec, DefaultTransaction transaction, RunningCall around) {
    return read(key, spec, transaction, around, Role.of(spec, transaction));
  }

  public Read read(
      CacheKey key, ValueSpec spec, DefaultTransaction transaction, RunningCall around, Role role) {
    return new Read(this, key, spec, transaction, around, role, Read.Mode.SINGLE);
  }
}
