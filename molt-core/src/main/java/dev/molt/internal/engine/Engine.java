package dev.molt.internal.engine;

import dev.molt.internal.format.KeyText;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.guard.Journal;
import dev.molt.internal.store.Futures;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.spi.Observer;
import dev.molt.spi.StoreStats;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the caches of one Molt share: the store, the journal, the threads and the tags. */
public final class Engine implements AutoCloseable {
  private static final Duration DRAIN = Duration.ofSeconds(5);
  private static final int MOST_KEPT_PREFIXES = 256;

  /** Gives the starter and the command the engine behind a {@code Molt}. */
  public interface Holder {
    Engine engine();
  }

  /** What the code on a thread is inside of. */
  record Frame(@Nullable Load load, boolean bypassing) {
    static final Frame NONE = new Frame(null, false);
  }

  final Store store;
  final Scheduler scheduler;
  final Observer observer;
  final Journal journal;
  final LocalCaches locals;
  final KeyText keyText;
  final Tags tags;
  final long readTimeoutNanos;

  private final Namespace own;
  private final Map<Name, CompletableFuture<?>> keptPrefixes = new ConcurrentHashMap<>();
  private final Set<Namespace> namespaces = ConcurrentHashMap.newKeySet();

  @SuppressWarnings("ThreadLocalUsage") // One for each Molt, so that two share no state.
  private final ThreadLocal<Frame> frames = new ThreadLocal<>();

  public Engine(
      Store store,
      Scheduler scheduler,
      Namespace namespace,
      KeyText keyText,
      @Nullable String keySecret,
      Duration readTimeout,
      Observer observer) {
    this.store = store;
    this.scheduler = scheduler;
    this.keyText = keyText;
    this.observer = observer;
    tags = new Tags(keyText, keySecret);
    readTimeoutNanos = readTimeout.toNanos();
    locals = new LocalCaches();
    journal = new Journal(store, scheduler, locals::invalidate);
    store.track(locals);
    own = namespace;
    namespaces.add(namespace);
  }

  public static Engine of(Object molt) {
    return ((Holder) molt).engine();
  }

  public Store store() {
    return store;
  }

  /** Has tags and scopes also invalidated in the namespace of a cache that services share. */
  public void use(Namespace namespace) {
    namespaces.add(namespace);
  }

  /** Returns the service's namespace. */
  public Namespace namespace() {
    return own;
  }

  /**
   * Creates the tokens of a prefix ahead of its first loads, and keeps them. With a prefix for each
   * of many tenants that would cost more than their entries, so there the loads create them.
   */
  CompletableFuture<?> keepIfRoom(Name generation) {
    return keptPrefixes.size() < MOST_KEPT_PREFIXES
        ? keptPrefixes.computeIfAbsent(generation, store::keep)
        : CompletableFuture.completedFuture(false);
  }

  /** Returns the service's namespace, and those of the caches that it shares with others. */
  public List<Namespace> namespaces() {
    return List.copyOf(namespaces);
  }

  /** Returns what invalidates every entry that has a tag or a scope. */
  public List<Invalidation> invalidationOfAllTags() {
    return namespaces.stream()
        .map(Namespace::allTags)
        .map(token -> Invalidation.drop(token, Stripes.ALL, token))
        .toList();
  }

  public List<Invalidation> invalidationOfTag(String tag) {
    return namespaces.stream().map(namespace -> tags.invalidationOfTag(namespace, tag)).toList();
  }

  public List<Invalidation> invalidationOfScope(String name, String value) {
    return namespaces.stream()
        .map(namespace -> tags.invalidationOfScope(namespace, name, value))
        .toList();
  }

  /**
   * Sends invalidations through the journal, and completes with whether all were acknowledged. On
   * Cluster, those of different stripes can land in any order.
   */
  public CompletableFuture<Boolean> deliver(List<Invalidation> invalidations) {
    return handOff(submit(invalidations).thenApply(result -> result.failed() == 0));
  }

  CompletableFuture<Invalidation.Result> submit(List<Invalidation> invalidations) {
    List<CompletableFuture<Invalidation.Result>> results =
        invalidations.stream().map(journal::submit).toList();
    return Futures.all(results)
        .thenApply(
            ended ->
                results.stream()
                    .map(CompletableFuture::join)
                    .reduce(Invalidation.Result.DONE, Invalidation.Result::and));
  }

  /** Returns the threads on which an adapter may encode and decode values. */
  public Executor workers() {
    return scheduler.workers();
  }

  <T> CompletableFuture<T> handOff(CompletableFuture<T> future) {
    return Handoff.of(future, scheduler.workers());
  }

  Frame frame() {
    Frame frame = frames.get();
    return frame == null ? Frame.NONE : frame;
  }

  /** Runs code whose cached reads on this thread all go to the source, and store nothing. */
  public <T extends @Nullable Object> T bypassing(Supplier<T> code) {
    return inside(new Frame(frame().load, true), code);
  }

  <T extends @Nullable Object> T inside(Frame frame, Supplier<T> code) {
    Frame outer = frames.get();
    frames.set(frame);
    try {
      return code.get();
    } finally {
      if (outer == null) {
        frames.remove();
      } else {
        frames.set(outer);
      }
    }
  }

  public StoreStats stats() {
    return new StoreStats(store.describe(), store.isHealthy(), store.nodes(), journal.depth());
  }

  @Override
  public void close() {
    journal.close(DRAIN.toNanos());
    store.close();
    scheduler.close();
  }
}
