package dev.molt.spring.internal.adopt;

import dev.molt.spring.internal.cache.Adoptions.Row;
import dev.molt.spring.internal.compat.Fields;
import dev.molt.spring.internal.existing.ManagerConfiguration;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.util.ReflectionUtils;

/**
 * Leads the caches of one {@link RedisCacheManager} to Molt.
 *
 * <p>A stock cache that enters the manager's map is replaced by a {@link MoltRedisCache}. A
 * subclass stays, and gets a {@link MoltWriter}. The manager gets one too, for the caches that an
 * override makes and keeps to itself.
 */
final class AdoptedManager {
  /** Bounds the caches of one name, for an override that makes a new configuration at each call. */
  private static final int MOST_NAMESAKES = 32;

  final String name;
  final RedisCacheManager manager;
  final ManagerConfiguration configuration;
  final Opener opener;
  private final @Nullable Object factory;
  private final Map<String, List<AdoptedCache>> caches = new ConcurrentHashMap<>();
  private final Map<String, String> withOwnWriter = new ConcurrentHashMap<>();

  AdoptedManager(
      String name,
      RedisCacheManager manager,
      boolean boots,
      Function<AdoptedManager, Opener> opener) {
    this.name = name;
    this.manager = manager;
    configuration = new ManagerConfiguration(manager, boots);
    factory = ManagerConfiguration.factoryOf(configuration.writer());
    this.opener = opener.apply(this);
  }

  /** Returns null if the manager's writer is the application's own. */
  @Nullable Object factory() {
    return factory;
  }

  void install() {
    RedisCacheWriter own = configuration.writer();
    RedisCacheWriter writer = MoltWriter.of(own, this::named, this::unheld);
    // A subclass often keeps the writer in a field of its own.
    ReflectionUtils.doWithFields(
        manager.getClass(),
        field -> {
          ReflectionUtils.makeAccessible(field);
          if (field.get(manager) == own) {
            field.set(manager, writer);
          }
        },
        field ->
            field.getType() == RedisCacheWriter.class && !Modifier.isStatic(field.getModifiers()));
    CacheMap.install(manager, this::adopt);
  }

  private Cache adopt(Cache cache) {
    boolean deferring = cache.getClass() == TransactionAwareCacheDecorator.class;
    Cache target = deferring ? ((TransactionAwareCacheDecorator) cache).getTargetCache() : cache;
    if (!(target instanceof RedisCache plain) || plain instanceof MoltRedisCache) {
      return cache;
    }
    RedisCacheWriter own = MoltWriter.unwrap(plain.getNativeCache());
    if (!Objects.equals(ManagerConfiguration.factoryOf(own), factory)) {
      withOwnWriter.put(
          plain.getName(),
          Row.describe(ManagerConfiguration.fixedTtl(plain.getCacheConfiguration())));
      return cache;
    }
    AtomicReference<AdoptedCache> adopted = new AtomicReference<>();
    Supplier<AdoptedCache> self = () -> Objects.requireNonNull(adopted.get());
    RedisCacheWriter writer = MoltWriter.of(own, any -> self.get(), any -> self.get());
    boolean stock = plain.getClass() == RedisCache.class;
    RedisCache used = stock ? new MoltRedisCache(plain, writer, () -> self.get().molt()) : plain;
    adopted.set(add(used, stock));
    Fields.write(plain, RedisCache.class, "cacheWriter", writer);
    return deferring ? new Undeferred(used, () -> self.get().molt() != null) : used;
  }

  private AdoptedCache add(RedisCache plain, boolean stock) {
    AdoptedCache cache = new AdoptedCache(plain, configuration.access(plain), stock, opener::open);
    namesakes(plain.getName()).add(cache);
    return cache;
  }

  private List<AdoptedCache> namesakes(String cache) {
    return caches.computeIfAbsent(cache, unused -> new CopyOnWriteArrayList<>());
  }

  /** Returns the cache for a call that gives only its name. */
  private AdoptedCache named(String cache) {
    List<AdoptedCache> known = namesakes(cache);
    return known.isEmpty() ? add(configuration.cacheNamed(cache), true) : known.get(0);
  }

  /** Returns the cache for one that is not in the manager's map, and may be new at each call. */
  private @Nullable AdoptedCache unheld(Cache cache) {
    if (cache.getClass() != RedisCache.class) {
      return null;
    }
    RedisCache plain = (RedisCache) cache;
    RedisCacheConfiguration own = plain.getCacheConfiguration();
    List<AdoptedCache> known = namesakes(plain.getName());
    for (AdoptedCache namesake : known) {
      if (namesake.spellsAs(own)
          && namesake.access().configuration().getTtlFunction().equals(own.getTtlFunction())) {
        return namesake;
      }
    }
    return known.size() < MOST_NAMESAKES ? add(plain, true) : null;
  }

  List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    caches.values().forEach(namesakes -> namesakes.forEach(cache -> rows.add(cache.row(name))));
    withOwnWriter.forEach(
        (cache, ttl) ->
            rows.add(new Row(name, cache, false, "", ttl, "it has a RedisCacheWriter of its own")));
    return rows.stream().distinct().sorted(Comparator.comparing(Row::cache)).toList();
  }
}
