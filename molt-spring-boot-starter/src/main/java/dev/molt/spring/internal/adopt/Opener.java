package dev.molt.spring.internal.adopt;

import dev.molt.Adapters;
import dev.molt.CacheBuilder;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.adapter.Source;
import dev.molt.spi.Layout;
import dev.molt.spi.SettingException;
import dev.molt.spring.internal.adopt.AdoptedCache.Fate;
import dev.molt.spring.internal.adopt.AdoptedCache.LeftAlone;
import dev.molt.spring.internal.adopt.AdoptedCache.OnMolt;
import dev.molt.spring.internal.cache.SpringCache;
import dev.molt.spring.internal.cache.SpringCaches;
import dev.molt.spring.internal.existing.ExistingCaching;
import dev.molt.spring.internal.existing.ManagerConfiguration;
import dev.molt.spring.internal.existing.RedisCacheAccess;
import dev.molt.spring.internal.settings.BadSettingException;
import dev.molt.spring.internal.settings.Given;
import dev.molt.spring.internal.settings.MoltSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

/** Decides for each cache of one manager whether Molt runs it and in which layout, and opens it. */
final class Opener {
  /** Where a manager's caches go. */
  sealed interface Home {}

  /**
   * A Molt on the manager's server.
   *
   * @param inherits whether the caches that its core API opens have the manager's configuration
   * @param open the names of its open caches
   * @param hasPlainKeys false if the manager has no connection, so that only Molt can run it
   */
  record Connected(
      Molt molt, ExistingCaching existing, boolean inherits, boolean hasPlainKeys, Set<String> open)
      implements Home {
    Connected(Molt molt, ExistingCaching existing, boolean inherits, boolean hasPlainKeys) {
      this(molt, existing, inherits, hasPlainKeys, ConcurrentHashMap.newKeySet());
      molt.onCacheOpened(cache -> open.add(cache.name()));
    }
  }

  record None(String why) implements Home {}

  private final ManagerConfiguration configuration;
  private final Supplier<Home> home;
  private final Supplier<MoltSettings> settings;
  private final SpringCaches<?> springCaches;
  private final BooleanSupplier hearsTemplates;
  private final Map<String, AdoptedCache> firstOfName = new ConcurrentHashMap<>();
  private final Map<String, SpringCache> opened = new ConcurrentHashMap<>();
  private final Map<AdoptedCache, String> otherNames = new ConcurrentHashMap<>();
  private final AtomicInteger others = new AtomicInteger(1);

  Opener(
      ManagerConfiguration configuration,
      Supplier<Home> home,
      Supplier<MoltSettings> settings,
      SpringCaches<?> springCaches,
      BooleanSupplier hearsTemplates) {
    this.hearsTemplates = hearsTemplates;
    this.configuration = configuration;
    this.home = home;
    this.settings = settings;
    this.springCaches = springCaches;
  }

  Home home() {
    return home.get();
  }

  Fate open(AdoptedCache cache) {
    if (!(home() instanceof Connected connected)) {
      return leave(cache.name(), ((None) home()).why, true);
    }
    if (cache.access().configuration().isTimeToIdleEnabled()) {
      return leave(
          cache.name(),
          "it has enableTimeToIdle(), and in Molt no read extends a TTL",
          connected.hasPlainKeys);
    }
    try {
      return open(cache, connected);
    } catch (SettingException e) {
      if (!e.setting().equals("cache name")) {
        throw e;
      }
      return leave(cache.name(), "its name " + e.problem(), connected.hasPlainKeys);
    }
  }

  /** Running without Molt would mix the tenants of a scope, or store secrets as they are. */
  Fate leave(String cache, String why, boolean possible) {
    String setting = settings.get().protecting(cache).orElse(null);
    if (setting != null || !possible) {
      throw new BadSettingException(
          "Cache '%s' %s, but Molt cannot run it: %s. Remove one of the two."
              .formatted(
                  cache,
                  possible
                      ? "has the setting '" + setting + "'"
                      : "has no Redis connection factory",
                  why));
    }
    Optional<Given> watched = settings.get().autoEvicting(cache);
    if (watched.isPresent()) {
      throw watched
          .get()
          .rejected(
              "cannot evict for the cache '%s', which Molt does not run: %s. Set auto-evict=false for that cache, and evict it yourself."
                  .formatted(cache, why));
    }
    return new LeftAlone(why);
  }

  private Fate open(AdoptedCache cache, Connected home) {
    String name = cache.name();
    if (!home.inherits && home.open.contains(name) && !firstOfName.containsKey(name)) {
      return leave(cache.name(), "the core API has opened another cache of this name", true);
    }
    AdoptedCache first = firstOfName.computeIfAbsent(name, unused -> cache);
    SpringCache named = open(name, first, home, first.isStock());
    if (first.equals(cache)) {
      return new OnMolt(named);
    }
    // An override makes several caches of one name, as for "name#10m".
    RedisCacheConfiguration own = cache.access().configuration();
    Duration ttl = ManagerConfiguration.fixedTtl(own);
    if (cache.isStock()
        && first.spellsAs(own)
        && own.getTtlFunction().equals(first.access().configuration().getTtlFunction())) {
      return new OnMolt(named);
    }
    if (cache.isStock() && first.spellsAs(own) && ttl != null) {
      return new OnMolt(settings.get().forCache(name).has("ttl") ? named : named.living(ttl));
    }
    if (!named.isInPlace()) {
      throw needsInPlace(name);
    }
    String another =
        otherNames.computeIfAbsent(cache, unused -> name + '#' + others.incrementAndGet());
    return new OnMolt(open(another, cache, home, false));
  }

  private SpringCache open(String name, AdoptedCache cache, Connected home, boolean mayBeCompact) {
    SpringCache known = opened.get(name);
    if (known != null) {
      return known;
    }
    home.existing.leaveOut(name);
    MoltSettings given = settings.get();
    RedisCacheAccess access = cache.access();
    Consumer<CacheBuilder<Object, Object>> inPlace =
        builder -> {
          configuration.inPlace(access, builder, given);
          if (!hearsTemplates.getAsBoolean() && given.defaults().get("near.max-size").isEmpty()) {
            builder.noNearCache();
          }
          if (!mayBeCompact) {
            builder.layout(Layout.IN_PLACE);
          } else if (given.get("environment").isPresent()) {
            builder.layout(Layout.COMPACT);
          }
        };
    boolean compact =
        !home.hasPlainKeys || home.molt.check(name, inPlace).layout() == Layout.COMPACT;
    if (compact && !mayBeCompact) {
      throw needsInPlace(cache.name());
    }
    MoltCache<Object, Object> molt =
        home.molt.cache(
            name,
            Object.class,
            compact ? builder -> configuration.compact(access, builder, given) : inPlace);
    if (molt.settings().autoEvict() && given.forCache(name).has("auto-evict")) {
      // Whoever names a cache for auto-evict says that its values come from the database.
      Adapters.engineOf(molt).learn(Source.LOADER);
    }
    return opened.computeIfAbsent(name, unused -> springCaches.of(molt));
  }

  private static BadSettingException needsInPlace(String cache) {
    return new BadSettingException(
        "Cache '%s' cannot be compact, because its manager makes it with a subclass of RedisCache or in several ways. Set its layout to in-place."
            .formatted(cache));
  }
}
