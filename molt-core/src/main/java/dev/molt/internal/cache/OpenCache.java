package dev.molt.internal.cache;

import dev.molt.adapter.Source;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.internal.store.Witness;
import dev.molt.spi.CacheSettings;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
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
  public final Keys keys;
  public final Trace trace;
  public final MissCauses missCauses;

  /** The values of a caller that says nothing of its own. */
  public final ValueSpec declared;

  /** The fact by which an entry shows that its load was watched. Nothing invalidates it. */
  public final String seal;

  /** The local cache, which sees what the store holds. */
  public volatile @Nullable Witness witness;

  public volatile Listener listener = new Listener() {};

  /** Whether this application can load the values, even if nothing has called it yet. */
  public volatile boolean hasLoader;

  /** What is known of where the values come from. */
  public final AtomicReference<Source> source;

  private volatile Switches switches;

  public OpenCache(SharedParts shared, CacheSpec spec) {
    this.shared = shared;
    this.spec = spec;
    store = shared.store;
    scheduler = shared.scheduler;
    settings = spec.settings();
    seal = "~cache/" + Namespace.escape(settings.name());
    source = new AtomicReference<>(settings.store() ? Source.NONE : Source.UNKNOWN);
    report = new Report(settings.name(), shared.observer, scheduler.workers());
    lifetimes = new Lifetimes(spec, scheduler, () -> switches().ttl());
    payloads = new Payloads(spec, lifetimes, report);
    leases = new LeaseTerms(settings, scheduler);
    keys = spec.inPlace() == null ? new CompactKeys(this) : new PlainKeys(this);
    declared = new ValueSpec(spec.type(), null, false);
    spec.allowed().allow(spec.type());
    shared.namespaces.add(spec.namespace());
    trace = new Trace(settings.name());
    missCauses = new MissCauses(this);
    switches = Switches.of(settings);
    shared.controls.add(this);
  }

  void switchTo(Switches next) {
    switches = next;
  }

  /** Adds to what is known of where the values come from. */
  public void learn(Source learned) {
    source.accumulateAndGet(learned, BinaryOperator.maxBy(Comparator.naturalOrder()));
    if (!learned.isNone()) {
      hasLoader = true;
    }
  }

  /** Returns the settings that can change. A store has none, since it would lose its values. */
  public Switches switches() {
    Switches current = switches;
    return current.allowNearCopies() || !isStore() ? current : Switches.PLAIN;
  }

  boolean isStore() {
    return Objects.requireNonNull(source.get()).isNone();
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

  /** Says whether its values depend on the SQL of their loaders. A store has no loader. */
  public boolean autoEvicts() {
    return settings.autoEvict() && !isStore();
  }

  /** Says whether a put that evicted might lose a value that the plain cache would keep (P8). */
  public boolean mayBeStore() {
    Source known = Objects.requireNonNull(source.get());
    return known.isNone() || (known != Source.LOADER && spec.inPlace() != null);
  }
}
