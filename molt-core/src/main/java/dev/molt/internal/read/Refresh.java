package dev.molt.internal.read;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.molt.internal.cache.CacheKey;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.format.Payload;
import dev.molt.internal.store.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides which reads of one cache try to reload a value early, and runs background reloads. */
final class Refresh {
  private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(50);
  private static final int MOST_IN_BACKGROUND = 16;

  private final OpenCache cache;
  private final Map<String, Boolean> attempts;
  private final Semaphore inBackground = new Semaphore(MOST_IN_BACKGROUND);
  private volatile boolean keysNeedCaller;

  Refresh(OpenCache cache) {
    this.cache = cache;
    attempts =
        Caffeine.newBuilder()
            .ticker(cache.scheduler::nanos)
            .executor(Runnable::run)
            .expireAfterWrite(BETWEEN_ATTEMPTS)
            .maximumSize(10_000)
            .<String, Boolean>build()
            .asMap();
  }

  /** Says whether this caller should try to refresh. An instance tries a key only now and then. */
  boolean isFor(CacheKey key, Payload payload, long now) {
    return cache.lifetimes.isDueForRefresh(payload, now)
        && attempts.putIfAbsent(key.address().entryKey(), true) == null;
  }

  /** The cache's loader gets only the key, so it cannot load for a scope, a variant or a tenant. */
  boolean canRunInBackground() {
    return cache.spec.hooks().loader() != null
        && cache.settings.scopes().isEmpty()
        && cache.settings.variants().isEmpty()
        && !keysNeedCaller;
  }

  /** Starts an election if there is room, and runs the load that it may end in. */
  void inBackground(Supplier<CompletableFuture<@Nullable Load>> election) {
    if (inBackground.tryAcquire()) {
      Futures.detach(
          election
              .get()
              .thenAcceptAsync(
                  load -> Optional.ofNullable(load).ifPresent(this::reload),
                  cache.scheduler.background())
              .whenComplete((done, failure) -> inBackground.release()));
    }
  }

  private void reload(Load load) {
    CacheKey key = load.origin.key();
    if (cache.keys.isSameHere(key)) {
      RunningCall.serving(List.of(load), RunningCall.NONE)
          .load(() -> cache.loader().apply(key.user()));
    } else {
      keysNeedCaller = true;
      load.abandon();
    }
  }
}
