package dev.molt.simulation;

import dev.molt.Adapters;
import dev.molt.CacheBuilder;
import dev.molt.Molt;
import dev.molt.internal.cache.CacheSpec;
import dev.molt.internal.engine.DefaultCacheEngine;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * What one simulation runs on.
 *
 * @param rows a cache with a scope and tags
 * @param views a cache whose values are built from those of {@code rows}, and which writers evict
 *     themselves
 * @param pages a cache whose values are built from rows, from tags or from each other, and which no
 *     writer evicts
 * @param stalls the share of messages that are held up
 * @param removed the safeguard that is left out, or null
 */
record Setup(
    CacheSpec rows,
    CacheSpec views,
    CacheSpec pages,
    int shards,
    double stalls,
    Safeguard removed) {
  /** The settings that change the read path. */
  @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
  enum Profile {
    DEFAULTS(c -> {}),
    SHORT_TTL(c -> c.ttl(Duration.ofSeconds(2))),
    REFRESH(c -> c.ttl(Duration.ofSeconds(5)).refreshAfter(Duration.ofMillis(200))),
    NO_NEAR_CACHE(CacheBuilder::noNearCache),
    OUTAGE_COPY(c -> c.outageCopy(Duration.ofSeconds(3))),
    SOURCE_LAG(c -> c.sourceLag(Duration.ofMillis(20)));

    private final Consumer<CacheBuilder<Integer, Row>> settings;

    Profile(Consumer<CacheBuilder<Integer, Row>> settings) {
      this.settings = settings;
    }

    /** Lets the real builder make the caches' specifications. */
    Setup on(Molt molt) {
      Consumer<CacheBuilder<Integer, Row>> common = settings.andThen(c -> c.codec(Row.CODEC));
      CacheSpec rows =
          spec(molt, "rows", common.andThen(c -> c.scopes("tenant").tags(k -> List.of(tagOf(k)))));
      return new Setup(
          rows,
          spec(molt, "views", common.andThen(c -> c.trackNested(false))),
          spec(molt, "pages", common),
          1,
          0,
          null);
    }

    private CacheSpec spec(Molt molt, String name, Consumer<CacheBuilder<Integer, Row>> all) {
      return ((DefaultCacheEngine)
              Adapters.engineOf(molt.cache(name + "." + name(), Row.class, all)))
          .reads()
          .cache
          .spec;
    }
  }

  static String tagOf(int key) {
    return "tag" + key / 2;
  }

  /** Returns the tag that loaders name, and that no key has. */
  static String namedTagOf(int key) {
    return "row" + key;
  }

  static String tenantOf(int key) {
    return "tenant" + key % 2;
  }

  Setup over(int otherShards, double otherStalls) {
    return new Setup(rows, views, pages, otherShards, otherStalls, removed);
  }

  Setup without(Safeguard safeguard) {
    return new Setup(rows, views, pages, shards, stalls, safeguard);
  }
}
