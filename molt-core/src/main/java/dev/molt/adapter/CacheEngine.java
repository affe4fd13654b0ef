package dev.molt.adapter;

import dev.molt.spi.CacheEvent;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One cache in steps. A {@link SourceCall} reads it, and a {@link Transaction} sends its changes.
 *
 * <p>A <i>bare</i> get has no loader. Its caller may load after a miss and then put, and that put
 * is fenced like a fill. The two must give the same {@code request}, which tells one task of a
 * pooled thread from the next.
 */
public interface CacheEngine {
  /** A bulk read of more keys should go to the source alone, because it keeps a lease for each. */
  int MOST_KEYS = 100_000;

  /**
   * What the cache's builder was given in code.
   *
   * @param type the declared type of its values
   * @param plainTtl whether its TTLs are those of its plain cache
   */
  record Traits(Type type, boolean plainTtl, boolean ttlOf, boolean tags) {}

  /** Returns what {@code CacheSettings} cannot show. */
  Traits traits();

  /** Completes when Redis has created the tokens, or failed to. Older snapshots store nothing. */
  CompletableFuture<?> opened();

  /** Allows the classes of a declared type to be read. */
  void allow(Type declared);

  /** Returns why this instance's reads have lately missed, the commonest cause first. */
  List<MissCause.Share> missCauses();

  /** Says whether the cache is switched off on this instance. */
  boolean isOff();

  /** Logs at DEBUG that a call has not used the cache, for a reason of the adapter's. */
  void passedOver(String why);

  /**
   * Sets the one listener to each load, attempt to fill, put, evict and clear. A clear has no key.
   */
  void listen(BiConsumer<CacheEvent, @Nullable Key> listener);

  /** Returns what is known of where the values come from. */
  Source source();

  /** Adds to what is known. */
  void learn(Source source);

  /** Returns the start of this thread's plain keys that a clear reaches; empty if there is none. */
  byte[] plainPrefix();

  /**
   * Resolves a key, on the caller's thread. Values of scopes that the cache lacks are ignored.
   *
   * @throws IllegalStateException if a scope that the cache declares has no value
   */
  Key key(Object user, Map<String, String> scopeValues, Collection<String> tags);

  /** Adds a read to a call. After a miss it stores the result if {@code stores} accepts that. */
  void readIn(SourceCall call, Key key, ValueSpec spec, Predicate<@Nullable Object> stores);

  /** Returns each key's value or null, with one call of the loader for the user keys that miss. */
  Map<Key, @Nullable Object> getAll(
      Collection<? extends Key> keys,
      ValueSpec spec,
      Transaction transaction,
      Function<Set<Object>, ? extends Map<?, ?>> loader);

  /**
   * Returns the value if this process has it and the caller needs nothing else looked at. A caller
   * that gets none goes on with {@link #glance} or {@link #readIn}.
   */
  Optional<Hit> near(Key key, ValueSpec spec, Transaction transaction);

  /** Begins a blocking read, which sends nothing yet. */
  Glance glance(Key key, ValueSpec spec, Transaction transaction);

  /**
   * Precedes code whose result will be put, so that no near copy that it reads is older than its
   * start, and so that the call gathers what the result is built from.
   */
  void beforePut(SourceCall call);

  /** Begins a put for a writer that started at the given {@link System#nanoTime}. */
  Put beginPut(Key key, ValueSpec spec, Transaction transaction, long startNanos);

  /** Returns what evicts a key in all its variants. */
  Change eviction(Key key);

  /** Returns what clears the first of the cache's scopes that has a value here, or else all. */
  Change clearing(Map<String, String> scopeValues);

  /** Returns what has the plain cache delete the keys of a pattern. */
  Change deletion(byte[] pattern);

  /** Returns the cached value, and remembers a miss for this thread's put. */
  Optional<Hit> bareGet(Key key, ValueSpec spec, Transaction transaction, int request);

  /** Does the same without blocking, and remembers a miss for any thread's put. */
  CompletableFuture<Optional<Hit>> bareGetAsync(Key key, ValueSpec spec, Transaction transaction);

  /** Begins a put that may follow a bare miss. */
  Put barePut(Key key, ValueSpec spec, Transaction transaction, int request);

  /** Stores the value unless there is one, which it returns. Of racing callers, one stores. */
  Optional<Hit> putIfAbsent(
      Key key, ValueSpec spec, Transaction transaction, @Nullable Object value);
}
