package dev.molt.internal.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.cache.SharedParts;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Tracker;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Passes changes on to the local caches of one Molt. Their copies point at shared views of the
 * tokens, so that a clear or a tag costs the same however many copies there are.
 */
public final class LocalCaches implements Tracker {

  /** A token as this instance last saw it. It lives as long as a copy depends on it. */
  static final class TokenView {
    volatile long id;
    volatile boolean tracked;
  }

  private final List<LocalCache> caches = new CopyOnWriteArrayList<>();
  private final Cache<String, TokenView> tokens =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();

  public LocalCaches(SharedParts shared) {
    shared.store.track(this);
    shared.journal.afterEachAttempt(this::invalidate);
  }

  /** Returns a cache's local copies, or null if it keeps none. */
  public @Nullable LocalCache open(OpenCache cache) {
    if (cache.settings.near() == null && cache.settings.outageCopy() == null) {
      return null;
    }
    LocalCache local = new LocalCache(cache, this);
    caches.add(local);
    cache.witness = local;
    return local;
  }

  /** Notes a token's id, and whether Redis will report its changes. */
  TokenView see(String tokenKey, long id, boolean tracked) {
    TokenView view = tokens.get(tokenKey, unused -> new TokenView());
    view.id = id;
    if (tracked) {
      view.tracked = true;
    }
    return view;
  }

  /** Applies this instance's own invalidation, without waiting for Redis to report it. */
  private void invalidate(Invalidation invalidation) {
    if (caches.isEmpty() || invalidation.kind() == Invalidation.Kind.FOREIGN) {
      return;
    }
    Stripes.in(invalidation.stripes())
        .mapToObj(invalidation.name()::in)
        .filter(this::changed)
        .forEach(token -> tokenIs(token, OptionalLong.of(0)));
  }

  @Override
  public boolean changed(String key) {
    caches.forEach(cache -> cache.remove(key));
    return tokens.getIfPresent(key) != null;
  }

  @Override
  public void tokenIs(String key, OptionalLong id) {
    TokenView view = tokens.getIfPresent(key);
    if (view != null && id.isPresent()) {
      view.id = id.getAsLong();
    } else if (view != null) {
      view.tracked = false;
    }
  }
}
