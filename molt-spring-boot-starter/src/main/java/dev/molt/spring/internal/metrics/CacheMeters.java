package dev.molt.spring.internal.metrics;

import dev.molt.Adapters;
import dev.molt.MoltCache;
import dev.molt.spi.CacheEvent;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * One cache's meters.
 *
 * @param tag its name, made unique among the managers
 */
record CacheMeters(MoltCache<?, ?> cache, String manager, String tag) implements MeterBinder {

  @Override
  public void bindTo(MeterRegistry registry) {

    // The tags that Boot gives these meters for any other cache, so that dashboards carry over.
    Tags standard =
        Tags.of(
            "cache",
            cache.name(),
            "name",
            cache.name(),
            "cache.manager",
            manager.replaceFirst("(?i)(?<=.)cacheManager$", ""));
    String gets = "The number of times cache lookup methods have been called, by result";
    count(registry, "cache.gets", gets, standard.and("result", "hit"), CacheEvent.HIT);
    count(registry, "cache.gets", gets, standard.and("result", "miss"), CacheEvent.MISS);
    count(registry, "cache.gets", gets, standard.and("result", "error"), CacheEvent.ERROR);
    count(registry, "cache.puts", "Values stored", standard, CacheEvent.FILL, CacheEvent.PUT);
    count(registry, "cache.evictions", "Keys evicted", standard, CacheEvent.EVICT);
    // RedisCacheManager's name for evicts.
    count(registry, "cache.removals", "Keys evicted", standard, CacheEvent.EVICT);

    Tags own = Tags.of("cache", tag);
    for (CacheEvent event : CacheEvent.values()) {
      Tags tags = own.and("event", event.name().toLowerCase(Locale.ROOT));
      count(registry, "molt.events", "What happened in a cache, by event", tags, event);
    }
    Gauge.builder("molt.off", cache, c -> Adapters.engineOf(c).isOff() ? 1 : 0)
        .description("Whether the cache is switched off")
        .tags(own)
        .register(registry);
    FunctionTimer.builder(
            "molt.loads",
            cache,
            c -> c.stats().count(CacheEvent.LOAD),
            c -> (double) c.stats().loadTime().toNanos(),
            TimeUnit.NANOSECONDS)
        .description("Loads from the source and their time")
        .tags(own)
        .register(registry);
  }

  private void count(
      MeterRegistry registry, String name, String description, Tags tags, CacheEvent... events) {
    FunctionCounter.builder(name, cache, c -> Stream.of(events).mapToLong(c.stats()::count).sum())
        .description(description)
        .tags(tags)
        .register(registry);
  }
}
