package dev.molt.internal.cache;

import dev.molt.adapter.ValueSpec;
import dev.molt.internal.entry.CacheKey;
import dev.molt.internal.entry.CacheSpec;
import dev.molt.internal.entry.Lifetimes;
import dev.molt.internal.entry.Payloads;
import dev.molt.internal.entry.Report;
import dev.molt.internal.local.LocalCache;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.spi.CacheSettings;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of one cache that its reads and its changes share. */
public final class OpenCache {
  /** Is told what a hot set needs to know. */
  public interface Listener {
    default void read(CacheKey key) {}

    /** The cache, or a stripe of it, was emptied at this time. One clear may be told many times. */
    default void emptied(long nanos) {}
  }

  public final SharedParts shared;
  public final Store store;
  public final Scheduler scheduler;
  public final CacheSpec spec;
  public final CacheSettings settings;
  public final Report report;
  public final Lifetimes lifetimes;
  public final Payloads payloads;
  public final LeaseTerms leases;
  public final @Nullable LocalCache local;
  public final Keys keys;

  /** The values of a caller that says nothing of its own. */
  public final ValueSpec declared;

  public volatile Listener listener = new Listener() {};

  /** Whether this application can load the values, even if nothing has called it yet. */
  public volatile boolean hasLoader;

  public OpenCache(SharedParts shared, CacheSpec spec) {
    this.shared = shared;
    this.spec = spec;
    store = shared.store;
    scheduler = shared.scheduler;
    settings = spec.settings();
    report = new Report(settings.name(), shared.observer, scheduler.workers());
    lifetimes = new Lifetimes(spec, scheduler);
    payloads = new Payloads(spec, lifetimes, report);
    leases = new LeaseTerms(settings, scheduler);
    local =
        settings.near() == null && settings.outageCopy() == null
            ? null
            : new LocalCache(
                store, scheduler, shared.journal, shared.locals, settings, payloads, lifetimes);
    keys =
        spec.inPlace() == null
            ? new CompactKeys(shared, spec, report, local)
            : new PlainKeys(shared, spec, report, local);
    declared = new ValueSpec(spec.type(), null, false);
    spec.allowed().allow(spec.type());
    shared.namespaces.add(spec.namespace());
  }

  /** Returns the cache's own loader, or throws if it has none. */
  public Function<Object, ? extends @Nullable Object> loader() {
    var loader = spec.hooks().loader();
    if (loader == null) {
      throw new IllegalStateException(
          "Cache '%s' has no loader of its own. Give it one with loader(...) or bulkLoader(...)."
              .formatted(settings.name()));
    }
    return loader;
  }
}
