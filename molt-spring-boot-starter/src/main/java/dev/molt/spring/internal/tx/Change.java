package dev.molt.spring.internal.tx;

import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.engine.Clearing;
import dev.molt.internal.engine.Engine;
import dev.molt.internal.engine.Key;
import dev.molt.internal.engine.Write;
import dev.molt.internal.store.Invalidation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An evict, a clear or a put that has been asked for and not sent yet.
 *
 * @param cache the cache that it changes, or null for a tag or a scope
 * @param key the one key that it changes, if it is an evict or a put
 * @param invalidations what it makes invalid
 * @param invalidate sends it without a value
 * @param put the value to store instead, if the source holds it for certain
 */
public record Change(
    Engine engine,
    @Nullable CacheEngine cache,
    @Nullable Key key,
    List<Invalidation> invalidations,
    Supplier<CompletableFuture<?>> invalidate,
    @Nullable Write put) {

  public static Change evict(CacheEngine cache, Key key) {
    return new Change(cache.shared(), cache, key, key.eviction(), () -> cache.evict(key), null);
  }

  public static Change put(CacheEngine cache, Write put) {
    return evict(cache, put.key()).storing(put);
  }

  public static Change clear(CacheEngine cache, Clearing clearing) {
    return new Change(
        cache.shared(), cache, null, clearing.invalidations(), () -> cache.clear(clearing), null);
  }

  /** Takes the invalidations of a tag or a scope. */
  public static Change acrossCaches(Engine engine, List<Invalidation> invalidations) {
    return new Change(engine, null, null, invalidations, () -> engine.deliver(invalidations), null);
  }

  /** Returns this change with a put made an evict. */
  public Change withoutValue() {
    return put == null ? this : storing(null);
  }

  private Change storing(@Nullable Write value) {
    return new Change(engine, cache, key, invalidations, invalidate, value);
  }

  /** Says whether sending this makes it pointless to send the change just before it. */
  boolean supersedes(Change previous) {
    return key != null && key.equals(previous.key);
  }

  /** Says whether the journal holds anything, so that Redis may not have acknowledged this. */
  boolean mayBeUnacknowledged() {
    return engine.stats().journalDepth() > 0;
  }

  CompletableFuture<?> send() {
    return put == null ? invalidate.get() : put.send();
  }
}
