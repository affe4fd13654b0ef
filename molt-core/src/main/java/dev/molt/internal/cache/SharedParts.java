package dev.molt.internal.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.adapter.Surroundings;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Hashes;
import dev.molt.internal.format.KeyText;
import dev.molt.internal.format.Name;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Prefix;
import dev.molt.internal.guard.Journal;
import dev.molt.internal.store.Scheduler;
import dev.molt.internal.store.Store;
import dev.molt.spi.Observer;
import dev.molt.spi.StoreStats;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the caches of one Molt share: the store, the journal, the threads and the tags. */
public final class SharedParts implements AutoCloseable {
  private static final Duration DRAIN = Duration.ofSeconds(5);
  private static final int MOST_KEPT_PREFIXES = 256;
  private static final int UNSTORED_BYTES = 8 << 20;
  private static final int KEY_BYTES = 500;
  private static final int MOST_LIST_BYTES = 16 << 20;

  /** About how many times its stored size a parsed list of dependencies takes. */
  private static final int PARSED_GROWTH = 10;

  /** A value that was loaded and not stored. */
  public interface Unstored {
    /** Returns about how many bytes it keeps. */
    int size();
  }

  public final Store store;
  public final Scheduler scheduler;
  public final Journal journal;
  public final Tags tags;
  public final Controls controls;
  private final @Nullable Duration readTimeout;

  /** The service's namespace. */
  public final Namespace namespace;

  /** That one, and those of the caches that the service shares with others. Tags reach them all. */
  public final Set<Namespace> namespaces = new CopyOnWriteArraySet<>();

  /** Values that were loaded from an old view of the source, for the callers with that view. */
  public final Cache<Object, Unstored> unstored;

  /**
   * The dependencies that entries last had, by the entries' keys, so that a hit asks for both at
   * once.
   */
  public final Cache<String, Dependencies> dependencies =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Math.min(MOST_LIST_BYTES, Runtime.getRuntime().maxMemory() / 100))
          .weigher((String key, Dependencies list) -> KEY_BYTES + PARSED_GROWTH * list.size())
          .build();

  /** The framework whose transactions the API follows, if any. */
  public volatile @Nullable Surroundings surroundings;

  /** Is empty until a watcher sees the source. */
  public final AtomicReference<@Nullable Watching> watching = new AtomicReference<>();

  final Observer observer;
  final KeyText keyText;
  private final Map<Name, CompletableFuture<?>> keptPrefixes = new ConcurrentHashMap<>();

  private final Map<Integer, SharedParts> peers = new ConcurrentHashMap<>();
  private final Set<Prefix> prefixes = new CopyOnWriteArraySet<>();

  public SharedParts(
      Store store,
      Scheduler scheduler,
      Namespace namespace,
      KeyText keyText,
      @Nullable String keySecret,
      @Nullable Duration readTimeout,
      Observer observer) {
    this.store = store;
    this.scheduler = scheduler;
    this.namespace = namespace;
    this.keyText = keyText;
    this.observer = observer;
    tags = new Tags(keyText, keySecret);
    this.readTimeout = readTimeout;
    journal = new Journal(store, scheduler);
    controls = new Controls(new OverrideBoard(store, namespace), scheduler);
    unstored =
        Caffeine.newBuilder()
            .ticker(scheduler::nanos)
            .executor(Runnable::run)
            .expireAfterWrite(Duration.ofMillis(Store.UNUSED_LEASE_MILLIS))
            .maximumWeight(UNSTORED_BYTES)
            .weigher((Object key, Unstored value) -> KEY_BYTES + value.size())
            .build();
    namespaces.add(namespace);
  }

  /**
   * Creates the tokens of a prefix ahead of its first loads, and keeps them. With a prefix for each
   * of many tenants that would cost more than their entries, so there the loads create them.
   */
  CompletableFuture<?> keepIfRoom(Name generation) {
    return keptPrefixes.size() < MOST_KEPT_PREFIXES
        ? keptPrefixes.computeIfAbsent(generation, store::keep)
        : completedFuture(false);
  }

  /**
   * Creates the tokens that hold the marks of a namespace's tags, ahead of the first load that
   * names one.
   */
  public CompletableFuture<?> keepTags(Namespace used) {
    return keptPrefixes.computeIfAbsent(used.allTags(), store::keep);
  }

  /**
   * Returns an entry's list in a form to keep, which is parsed already if a read has checked it.
   */
  public Dependencies sameAsKnown(String entryKey, Dependencies list) {
    Dependencies known = list.isEmpty() ? null : dependencies.getIfPresent(entryKey);
    return known != null && known.equals(list) ? known : list.detached();
  }

  /** Returns what stands for a Molt in this one's lists of dependencies, and remembers it. */
  public int idOf(SharedParts molt) {
    if (equals(molt)) {
      return Dependencies.OWN;
    }
    int id = (int) Hashes.of(molt.store.describe() + molt.namespace.head()) | 1;
    peers.put(id, molt);
    return id;
  }

  /**
   * Returns the Molt that can check some dependencies, or null if no load here has used it yet. It
   * must use their namespaces itself, because its Redis user may be kept out of others.
   */
  public @Nullable SharedParts ownerOf(Dependencies.Part listed) {
    SharedParts molt = listed.molt() == Dependencies.OWN ? this : peers.get(listed.molt());
    return molt != null && molt.store.isOpen() && listed.namespaces().stream().allMatch(molt::uses)
        ? molt
        : null;
  }

  /** A value's facts count even here, if another service or release has watched its load. */
  private boolean uses(Namespace other) {
    return namespaces.contains(other) || other.isOfFacts();
  }

  /**
   * Returns the dependencies that this thread has changed in the source and not committed, or null.
   */
  public @Nullable Predicate<Dependency> uncommitted() {
    Watching current = watching.get();
    return current == null ? null : current.uncommitted(surroundings);
  }

  void usePrefix(Prefix prefix) {
    prefixes.add(prefixes.size() < MOST_KEPT_PREFIXES ? prefix : Prefix.NONE);
  }

  /** Says whether a Redis key may be a plain key of these caches. */
  public boolean mayBePlain(byte[] key) {
    return prefixes.stream().anyMatch(prefix -> prefix.starts(key));
  }

  /** Returns a future whose callbacks do not run on the I/O thread. */
  public <T> CompletableFuture<T> handOff(CompletableFuture<T> future) {
    return Handoff.of(future, scheduler.workers());
  }

  public long readTimeoutNanos() {
    return readTimeout == null ? store.readTimeoutNanos() : readTimeout.toNanos();
  }

  /** Sends what is waiting, and closes the connections. */
  public void suspend() {
    journal.drain(DRAIN.toNanos());
    store.suspend();
  }

  public StoreStats stats() {
    return new StoreStats(store.describe(), store.isHealthy(), store.nodes(), journal.depth());
  }

  @Override
  public void close() {
    if (journal.depth() > 0) {
      // Invalidations may have been made while it was suspended.
      store.resume();
    }
    journal.close(DRAIN.toNanos());
    store.close();
    scheduler.close();
  }
}
