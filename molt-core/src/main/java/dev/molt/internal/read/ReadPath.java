package dev.molt.internal.read;

import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.entry.CacheKey;
import dev.molt.internal.write.DefaultTransaction;

/** Starts the reads of one cache, and holds what they share. */
public final class ReadPath {
  public final OpenCache cache;
  final Admission admission;
  final Flights flights;
  final SharedLoads sharedLoads = new SharedLoads();
  final Refresh refresh;
  final Audit audit;

  public ReadPath(OpenCache cache) {
    this.cache = cache;
    admission = new Admission(cache);
    flights = new Flights(cache.store, cache.scheduler);
    refresh = new Refresh(cache);
    audit = new Audit(cache);
  }

  /** Returns a read whose caller can load the value. */
  public Read read(
      CacheKey key, ValueSpec spec, DefaultTransaction transaction, RunningCall around) {
    return read(
        key, spec, transaction, around, spec.sourceless() ? Role.BARE : Role.of(transaction));
  }

  public Read read(
      CacheKey key, ValueSpec spec, DefaultTransaction transaction, RunningCall around, Role role) {
    return new Read(this, key, spec, transaction, around, role, Read.Mode.SINGLE);
  }
}
