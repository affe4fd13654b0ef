package dev.molt.internal.engine;

import dev.molt.internal.store.Contest;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.CacheSettings;
import dev.molt.spi.CacheStats;
import dev.molt.spi.Observer;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One cache in steps, for the adapters: {@code MoltCache}, Spring and Reactor.
 *
 * <p>The futures of invalidations never fail and complete within the write timeout. This instance
 * sees an invalidation from the moment that it is made, whether or not it is awaited.
 */
public final class CacheEngine {

  /** Gives the starter the engine behind a {@code MoltCache}. */
  public interface Holder {
    CacheEngine engine();
  }

  /** Is told of what a hot set needs to know. */
  interface Listener {
    void read(Key key);

    /** The cache, or a stripe of it, was emptied at this time. One clear may be told many times. */
    void emptied(long nanos);
  }

  private final CacheContext cache;
  private final Admission admission;
  private final WithoutLease withoutLease;
  private final ReadPath readPath;
  private final Caller plain;
  private final CompletableFuture<?> opened;
  private volatile @Nullable Listener listener;
  private volatile boolean filledHere;

  /** Opens the cache, which creates its generation tokens without waiting for them. */
  public CacheEngine(Engine engine, CacheSpec spec) {
    cache = new CacheContext(engine, spec);
    admission = new Admission(cache);
    withoutLease = new WithoutLease(cache, admission);
    readPath = new ReadPath(cache, admission, withoutLease, this::emptied);
    plain = Caller.plain(spec.type());
    spec.allowed().allow(spec.type());
    engine.use(spec.namespace());
    opened = cache.keys.open();
  }

  public static CacheEngine of(Object moltCache) {
    return ((Holder) moltCache).engine();
  }

  /** Returns what this cache shares with the others of its Molt. */
  public Engine shared() {
    return cache.engine;
  }

  CacheContext context() {
    return cache;
  }

  public CacheSpec spec() {
    return cache.spec;
  }

  /** Returns the cache's own loader, or throws if it has none. */
  public Function<Object, ? extends @Nullable Object> loader() {
    var loader = cache.spec.hooks().loader();
    if (loader == null) {
      throw new IllegalStateException(
          "Cache '%s' has no loader of its own. Give it one with loader(...) or bulkLoader(...)."
              .formatted(cache.settings.name()));
    }
    return loader;
  }

  public CacheSettings settings() {
    return cache.settings;
  }

  public CacheStats stats() {
    return cache.report.stats();
  }

  /** Completes when Redis has created the tokens, or failed to. Older snapshots cannot fill. */
  public CompletableFuture<?> opened() {
    return cache.engine.handOff(opened);
  }

  void listen(Listener only) {
    listener = only;
  }

  private void emptied(long nanos) {
    Listener current = listener;
    if (current != null) {
      current.emptied(nanos);
    }
  }

  /** Says that this application has a loader for the cache, even if nothing has called it yet. */
  public void expectFills() {
    filledHere = true;
  }

  /** Allows the classes of a declared type to be stored. */
  public void allow(Type declared) {
    cache.spec.allowed().allow(declared);
  }

  /**
   * Resolves a key, on the caller's thread. Values of scopes that the cache does not declare are
   * ignored.
   *
   * @throws IllegalStateException if a scope that the cache declares has no value
   */
  public Key key(Object user, Map<String, String> scopeValues, Collection<String> extraTags) {
    return cache.keys.of(user, scopeValues, extraTags);
  }

  /** Returns the caller on this thread. */
  public Caller caller() {
    Engine.Frame frame = cache.engine.frame();
    Caller caller = frame.load() == null ? plain : plain.within(frame.load());
    return frame.bypassing() ? caller.bypassingTheCache() : caller;
  }

  private void beforeRead(Key key) {
    String missing = key.missingVariant();
    if (missing != null) {
      throw cache.keys.missing(missing);
    }
    Listener current = listener;
    if (current != null) {
      current.read(key);
    }
  }

  /** Blocks until there is a {@link Hit} or a {@link Load}, which the caller must end. */
  public Lookup lookup(Key key, Caller caller) {
    beforeRead(key);
    boolean audited = readPath.drawAudit();
    Optional<Hit> near = audited ? Optional.empty() : readPath.near(key, caller, true);
    if (near.isPresent()) {
      return near.get();
    }
    CallerThread thread = new CallerThread();
    Call call = new Call(key, caller, thread, Call.Mode.SINGLE);
    call.audited = audited;
    return thread.await(readPath.lookUp(call));
  }

  /**
   * Completes with a {@link Hit}, or on a thread that may block with a {@link Load}, which the
   * caller must end even if it has lost interest.
   */
  public CompletableFuture<Lookup> lookupAsync(Key key, Caller caller) {
    beforeRead(key);
    boolean audited = readPath.drawAudit();
    Optional<Hit> near = audited ? Optional.empty() : readPath.near(key, caller, false);
    if (near.isPresent()) {
      return CompletableFuture.completedFuture(near.get());
    }
    Executor workers = cache.scheduler.workers();
    Call call = new Call(key, caller, workers, Call.Mode.SINGLE);
    call.audited = audited;
    CompletableFuture<Lookup> lookup =
        (audited || cache.settings.near() == null)
            ? readPath.lookUp(call)
            : CompletableFuture.supplyAsync(() -> readPath.near(key, caller, true), workers)
                .thenCompose(
                    hit ->
                        hit.isPresent()
                            ? CompletableFuture.completedFuture(hit.get())
                            : readPath.lookUp(call));
    return lookup.thenCompose(
        found ->
            found instanceof Load
                ? CompletableFuture.supplyAsync(() -> found, cache.scheduler.background())
                : CompletableFuture.completedFuture(found));
  }

  /** Returns the cached value, if any, and takes no lease. */
  public Optional<Hit> peek(Key key, Caller caller) {
    beforeRead(key);
    return readPath
        .near(key, caller, true)
        .or(
            () -> {
              CallerThread thread = new CallerThread();
              return thread.await(readPath.peek(new Call(key, caller, thread, Call.Mode.SINGLE)));
            });
  }

  /**
   * Returns each key's value, null where the source has none. The loader gets the users' keys that
   * missed, and runs on this thread.
   */
  public Map<Key, @Nullable Object> getAll(
      Collection<Key> keys, Caller caller, Function<Set<Object>, ? extends Map<?, ?>> loader) {
    keys.forEach(this::beforeRead);
    return bulk(caller, loader).getAll(keys);
  }

  Bulk bulk(Caller caller, Function<Set<Object>, ? extends Map<?, ?>> loader) {
    return new Bulk(cache, readPath, admission, withoutLease, caller, loader);
  }

  /** Stores the value unless there is one, which it returns. Of racing callers, one stores. */
  public Optional<Hit> putIfAbsent(Key key, Caller caller, @Nullable Object value) {
    Caller bare = caller.as(Role.PUT_IF_ABSENT);
    Lookup lookup = lookup(key, bare);
    if (lookup instanceof Hit hit) {
      return Optional.of(hit);
    }
    cache.report.count(CacheEvent.PUT);
    return ((Load) lookup).storeAsPut(value).join() ? Optional.empty() : peek(key, bare);
  }

  /**
   * Takes a fresh lease without waiting for it, so it may reach Redis late. To be safe from a
   * racing writer, the caller must {@link Caller#seeingSourceAsOf see the source} as of before its
   * own write, whether this is called before the value is made or after.
   */
  public Put beginPut(Key key, Caller caller) {
    return Put.begin(
        cache, key, caller, cache.settings.store() ? Contest.LAST_WINS : Contest.FENCED);
  }

  /** Begins a put of a value that has no source, so that of racing ones the last stays. */
  public Put beginLastWinsPut(Key key, Caller caller) {
    return Put.begin(cache, key, caller, Contest.LAST_WINS);
  }

  /** Completes with whether there was an entry. */
  public CompletableFuture<Boolean> evict(Key key) {
    cache.report.count(CacheEvent.EVICT);
    return cache.engine.handOff(
        cache
            .observe(Observer.Operation.EVICT, cache.engine.submit(key.eviction()))
            .thenApply(Invalidation.Result::wasPresent));
  }

  /** Evicts any number of keys, a window at a time, and blocks until Redis has answered. */
  public void evictAll(List<Key> keys) {
    boolean answering = true;
    for (int from = 0; from < keys.size(); from += Bulk.WINDOW) {
      List<Key> window = keys.subList(from, Math.min(from + Bulk.WINDOW, keys.size()));
      window.forEach(key -> cache.report.count(CacheEvent.EVICT));
      CompletableFuture<Invalidation.Result> sent =
          cache.observe(
              Observer.Operation.EVICT,
              cache.engine.submit(window.stream().flatMap(k -> k.eviction().stream()).toList()));
      // After one timeout the rest is left to the journal (P5).
      answering = answering && sent.join().failed() == 0;
    }
  }

  /**
   * Resolves a clear of the first of the cache's scopes that has a value here, or else of the whole
   * cache.
   */
  public Clearing clearing(Map<String, String> scopeValues) {
    return cache.keys.clearing(scopeValues);
  }

  public CompletableFuture<Void> clear(Clearing clearing) {
    cache.report.count(CacheEvent.CLEAR);
    CompletableFuture<Invalidation.Result> sent =
        cache.observe(Observer.Operation.CLEAR, cache.engine.submit(clearing.invalidations()));
    if (filledHere && cache.spec.inPlace() != null) {
      sent = sent.whenComplete((result, never) -> expectFills(clearing, result));
    }
    byte[] pattern = clearing.pattern();
    CompletableFuture<Void> done =
        pattern == null
            ? sent.thenAccept(result -> {})
            : sent.thenAcceptAsync(
                result -> deletePlain(pattern, result), cache.scheduler.background());
    Futures.onValue(done, ended -> emptied(cache.scheduler.nanos()));
    return cache.engine.handOff(done);
  }

  /** Comes after the clear, which sweeps once in case older instances have filled the cache. */
  private void expectFills(Clearing clearing, Invalidation.Result result) {
    clearing.invalidations().stream()
        .filter(one -> result.failed() == 0 && one.sweptPrefix().isPresent())
        .forEach(one -> cache.store.expectFills(one.name()));
  }

  /** A failure must not reach the caller (P5), and Molt's own readers have been told. */
  private void deletePlain(byte[] pattern, Invalidation.Result tokens) {
    String problem = "Redis is unavailable";
    try {
      if (tokens.failed() == 0) {
        Objects.requireNonNull(cache.spec.hooks().plain()).delete(pattern);
        return;
      }
    } catch (RuntimeException e) {
      problem = e.getClass().getName();
    }
    cache.report.warn(
        "could not delete its keys after a clear (%s). Clients without Molt read the old values until it is cleared again."
            .formatted(problem));
  }
}
