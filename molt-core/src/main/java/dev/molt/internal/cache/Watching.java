package dev.molt.internal.cache;

import dev.molt.adapter.Facts;
import dev.molt.adapter.Surroundings;
import dev.molt.adapter.Watcher;
import dev.molt.internal.format.Dependencies;
import dev.molt.internal.format.Dependency;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What sees the source for one Molt's caches with {@code auto-evict}. */
public record Watching(Namespace namespace, Facts facts, Watcher watcher) {
  /** Returns the dependencies that this thread has changed and not committed, or null. */
  @Nullable Predicate<Dependency> uncommitted(@Nullable Surroundings framework) {
    Predicate<String> changed = watcher.beforeRead();
    if (framework != null && framework.holdsUnflushedChanges()) {
      return this::isFact;
    }
    return changed == null
        ? null
        : on -> isFact(on) && (on.wide() || changed.test(namespace.tagOf(on.name())));
  }

  private boolean isFact(Dependency on) {
    return on.name().head().equals(namespace.head());
  }

  /**
   * Says whether a cache may serve an entry. With {@code auto-evict} it takes none that was stored
   * without, since no write would reach that. A value that may have no source is exempt.
   */
  public static boolean accepts(OpenCache cache, byte[] entry, Dependencies listed) {
    if (!cache.autoEvicts()) {
      return true;
    }
    Watching own = cache.shared.watching.get();
    return (own != null && own.hasSealed(cache, listed))
        || (cache.mayBeStore()
            && Entries.payloads(entry).stream().allMatch(payload -> payload.is(Payload.PUT)));
  }

  /** A value that depends on every fact needs no seal. */
  private boolean hasSealed(OpenCache cache, Dependencies listed) {
    for (Dependencies.Part part : listed.parts()) {
      for (Dependency on : part.all()) {
        if (isFact(on) && (on.wide() || namespace.tagOf(on.name()).equals(cache.seal))) {
          return true;
        }
      }
    }
    return false;
  }
}
