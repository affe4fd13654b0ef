package dev.molt.internal.depend;

import static java.util.Objects.requireNonNull;

import dev.molt.adapter.Surroundings;
import dev.molt.adapter.ValueSpec;
import dev.molt.adapter.Watcher;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.cache.Watching;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Claim;
import dev.molt.internal.store.Scheduler;
import dev.molt.spi.CacheEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Collects what one run of a loader reads and names. Whatever it is told counts for the loads
 * around it too, so that an entry lists its dependencies at every depth. Any thread may use it.
 *
 * <p>Past a limit, the cache that has the most dependencies is widened: the value then depends on
 * that cache's 64 tokens and their marks, which every evict changes.
 */
public final class Gathering {
  private static final int MOST_EXACT = 1024;

  /** The entries of a bulk load all list the same dependencies, and share this many. */
  private static final int MOST_IN_BULK = 32_768;

  /** The dependencies under one parent token. */
  private record Family(SharedParts molt, Name parent) {}

  private final @Nullable Gathering outer;
  private final List<OpenCache> caches;
  private final long viewNanos;
  private final int limit;
  private final boolean tracksNested;
  private final boolean loads;
  private final Map<Family, Map<Dependency, Claim>> exact = new LinkedHashMap<>();

  /** The widened families, each with the time of its earliest read. */
  private final Map<Family, Long> wide = new LinkedHashMap<>();

  private int size;
  private boolean spoiled;
  private volatile boolean oldView;
  private @Nullable BooleanSupplier privateWhile;
  private volatile @Nullable Claims ended;

  /** The caches with {@code auto-evict}, and what their watcher has seen. */
  private List<OpenCache> watched = List.of();

  private volatile Watcher.@Nullable Reading reading;
  private boolean isSequel;
  private boolean followsMiss;

  /**
   * Begins before the loader runs.
   *
   * @param caches those that the value is for
   * @param viewNanos the loader sees the source as it was then, or later
   * @param entries how many entries it loads, which is 0 for a method that only puts
   * @param tracksNested whether the value depends on nested reads, and not on its tags alone
   */
  public Gathering(
      @Nullable Gathering outer,
      List<OpenCache> caches,
      long viewNanos,
      int entries,
      boolean tracksNested) {
    this.outer = outer;
    this.caches = caches;
    this.viewNanos = viewNanos;
    limit = Math.min(MOST_EXACT, MOST_IN_BULK / Math.max(1, entries));
    this.tracksNested = tracksNested;
    loads = entries > 0;
  }

  /** Returns the innermost that has not ended. Carried work can outlast its load. */
  public static @Nullable Gathering open(@Nullable Gathering innermost) {
    Gathering one = innermost;
    while (one != null && one.ended != null) {
      one = one.outer;
    }
    return one;
  }

  /**
   * Has the value depend on what its loader reads from the source. The loader is about to start on
   * this thread.
   */
  public synchronized void watch(List<OpenCache> own) {
    Watcher.Reading begun = null;
    for (OpenCache cache : own) {
      Watching watching = cache.shared.watching.get();
      if (watching == null) {
        cache.report.warnOnce(
            "has auto-evict and stores nothing, because no DataSource is watched. Set molt.sql.watch=true, or without Spring start an AutoEvict.");
        distrust();
        return;
      }
      if (begun == null) {
        Watcher watcher = watching.watcher();
        begun =
            followsMiss
                ? watcher.afterMiss(viewNanos, sessionOf(cache))
                : watcher.beforeLoad(viewNanos, sessionOf(cache));
      }
      if (!isSequel) {
        add(cache.shared, List.of(Claim.byId(watching.namespace().fact(cache.seal), 0, viewNanos)));
      }
    }
    watched = own;
    reading = begun;
  }

  private Watcher.Session sessionOf(OpenCache cache) {
    Surroundings framework = cache.shared.surroundings;
    return isSequel
        ? Watcher.Session.EMPTY
        : framework == null ? Watcher.Session.UNKNOWN : framework.session();
  }

  /** Returns one for what this thread reads between a bare miss and its put. */
  public static Gathering afterMiss(OpenCache cache, long viewNanos) {
    Gathering own = new Gathering(null, List.of(cache), viewNanos, 1, false);
    own.followsMiss = true;
    own.watch(List.of(cache));
    return own;
  }

  /** Returns one for what is read while the value is encoded. */
  public Gathering sequel(OpenCache cache) {
    Gathering more = new Gathering(outer, List.of(cache), viewNanos, 1, false);
    more.isSequel = true;
    more.watch(List.of(cache));
    return more;
  }

  /** Returns what the innermost watched load that has not ended has read. */
  public Watcher.@Nullable Reading reading() {
    Gathering next = open(outer);
    return reading != null || next == null ? reading : next.reading();
  }

  /** What a loader has read counts for the loads around it, even if it has failed. */
  private void takeReads() {
    Watcher.Reading own = reading;
    if (own == null) {
      return;
    }
    boolean usedCaches = isSequel || size > watched.size();
    for (OpenCache cache : watched) {
      FactClaims needs = new FactClaims(cache, requireNonNull(cache.shared.watching.get()));
      own.tell(needs, usedCaches);
      if (needs.privateWhile != null) {
        privateWhile = needs.privateWhile;
        oldView = true;
      }
      if (needs.refused || (needs.privateWhile != null && outer != null)) {
        distrust();
      }
      add(cache.shared, needs.claims);
      if (outer != null) {
        outer.nested(cache.shared, needs.claims);
      }
    }
  }

  public boolean tracksNested() {
    return tracksNested;
  }

  /** Says whether it, or one around it, needs to hear of nested reads. */
  public boolean hearsReads() {
    return tracksNested || (!loads && outer != null && outer.hearsReads());
  }

  /** What is built from a value that lags depends on that value alone. */
  private @Nullable Gathering next() {
    return tracksNested || !loads ? outer : null;
  }

  /**
   * Notes a nested read of a stored or leased value, which no invalidation before {@code
   * sinceNanos} has made old.
   *
   * @param stamp the ids of its tokens
   * @param lease the id of the lease that it was loaded under, or 0
   */
  public void read(
      SharedParts molt, Address address, long[] stamp, long lease, long loadedAt, long sinceNanos) {
    List<Dependency> all = address.asDependencies();
    List<Claim> claims = new ArrayList<>(all.size());
    for (int i = 0; i < stamp.length; i++) {
      claims.add(Claim.byId(all.get(i), stamp[i], sinceNanos));
    }
    claims.add(new Claim(all.get(stamp.length), 0, true, sinceNanos, lease, loadedAt));
    nested(molt, claims);
  }

  /**
   * Notes that a nested value may be older than its claims say, so that only the same view may use
   * the result.
   */
  public void sawOldView() {
    forEachTracking(one -> one.oldView = true);
  }

  /** Notes a nested read that no lease fenced, whose view of the source was of this time. */
  public void readSource(OpenCache cache, Address address, long viewedAt) {
    long since = viewedAt - cache.settings.sourceLag().toNanos();
    nested(
        cache.shared,
        address.asDependencies().stream().map(on -> Claim.byTime(on, since)).toList());
  }

  /** Takes over the dependencies of a nested hit, which were current at this time. */
  public void inherit(SharedParts holder, Dependencies listed, long sinceNanos) {
    for (Dependencies.Part part : listed.parts()) {
      SharedParts molt = holder.ownerOf(part);
      if (molt == null) {
        forEachTracking(Gathering::giveUp);
        return;
      }
      List<Claim> claims = new ArrayList<>(part.all().size());
      for (int i = 0; i < part.ids().length; i++) {
        Dependency on = part.all().get(i);
        claims.add(
            on.wide() ? Claim.byTime(on, sinceNanos) : Claim.byId(on, part.ids()[i], sinceNanos));
      }
      nested(molt, claims);
    }
  }

  /** Takes over the claims of a nested value that was loaded earlier and not stored. */
  public void inherit(Claims claims) {
    claims.byMolt().forEach(this::nested);
    if (!claims.canBeStored()) {
      sawOldView();
    }
  }

  /** Makes the value depend on a tag, as if the loader had read that when it began. */
  public void tag(String tag) {
    for (OpenCache cache : caches) {
      List<Claim> claims = Claims.onTag(cache, tag, viewNanos);
      add(cache.shared, claims);
      if (outer != null) {
        outer.nested(cache.shared, claims);
      }
    }
  }

  /** Ends it, and returns the claims of one of its values, with that value's own tags. */
  public Claims end(OpenCache cache, ValueSpec spec, CacheKey key, @Nullable Object value) {
    Collection<String> tags =
        spec.tags() == null ? List.of() : spec.tags().apply(key.user(), value);
    if (tags.isEmpty()) {
      return end();
    }
    Gathering own = new Gathering(outer, List.of(cache), viewNanos, 1, false);
    tags.forEach(own::tag);
    return end().and(own.end());
  }

  /**
   * Keeps this value and all around it from being stored, also where they do not track nested
   * reads.
   */
  public void distrust() {
    for (Gathering one = this; one != null; one = one.outer) {
      if (one.loads || one.tracksNested) {
        one.giveUp();
      }
    }
  }

  /**
   * Ends it before its value is known. A value that comes all the same has dependencies that it
   * missed.
   */
  public synchronized void abandon() {
    if (ended == null) {
      spoiled |= tracksNested;
      var unused = end();
    }
  }

  private synchronized void giveUp() {
    spoiled = true;
    exact.clear();
    wide.clear();
  }

  private void nested(SharedParts molt, List<Claim> claims) {
    forEachTracking(one -> one.add(molt, claims));
  }

  private void forEachTracking(Consumer<Gathering> action) {
    for (Gathering one = this; one != null; one = one.next()) {
      if (one.tracksNested) {
        action.accept(one);
      }
    }
  }

  private synchronized void add(SharedParts molt, List<Claim> claims) {
    for (int i = 0; i < claims.size() && ended == null && !spoiled; i++) {
      Claim claim = claims.get(i);
      if (Namespace.isHistory(claim.on().name())) {
        continue;
      }
      Family family = new Family(molt, claim.on().parent());
      if (claim.on().wide() || wide.containsKey(family)) {
        widen(family, claim.sinceNanos());
      } else {
        Map<Dependency, Claim> members =
            exact.computeIfAbsent(family, first -> new LinkedHashMap<>());
        size -= members.size();
        members.merge(claim.on(), claim, Claim::and);
        size += members.size();
        if (size > limit && members.size() > Stripes.COUNT) {
          widenLargest();
        }
      }
      if (size > Dependencies.MOST || !Dependencies.canList(claim.on())) {
        caches.forEach(
            cache ->
                cache.report.warnOnce(
                    "does not store a value that was built from other caches whose names or prefixes are too many or too long to list. Cache smaller pieces, or set track-nested=false."));
        giveUp();
      }
    }
  }

  private void widenLargest() {
    var largest =
        Collections.max(
            exact.entrySet(), Comparator.comparingInt(family -> family.getValue().size()));
    widen(largest.getKey(), largest.getValue().values().iterator().next().sinceNanos());
  }

  private void widen(Family family, long sinceNanos) {
    size += wide.containsKey(family) ? 0 : Stripes.COUNT;
    wide.merge(family, sinceNanos, Scheduler::earlier);
    Map<Dependency, Claim> members = exact.remove(family);
    if (members != null) {
      size -= members.size();
      members.values().forEach(claim -> wide.merge(family, claim.sinceNanos(), Scheduler::earlier));
    }
  }

  /** Returns what it has been told so far, and takes no more. */
  public synchronized Claims end() {
    if (ended == null) {
      takeReads();
      Map<SharedParts, List<Claim>> all = new LinkedHashMap<>();
      Function<Family, List<Claim>> listOf =
          family -> all.computeIfAbsent(family.molt, first -> new ArrayList<>());
      exact.forEach((family, members) -> listOf.apply(family).addAll(members.values()));
      wide.forEach(
          (family, since) ->
              Stripes.in(Stripes.ALL)
                  .forEach(
                      at ->
                          listOf
                              .apply(family)
                              .add(Claim.byTime(Dependency.wide(family.parent, at), since))));
      if (!wide.isEmpty()) {
        caches.forEach(cache -> cache.report.count(CacheEvent.WIDENED));
      }
      ended =
          spoiled
              ? Claims.SPOILED
              : all.isEmpty() ? Claims.NONE : new Claims(all, oldView, privateWhile);
      exact.clear();
      wide.clear();
    }
    return ended;
  }
}
