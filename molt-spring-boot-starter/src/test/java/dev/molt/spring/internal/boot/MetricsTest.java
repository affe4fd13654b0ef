package dev.molt.spring.internal.boot;

import static dev.molt.spring.internal.boot.Apps.cache;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;

class MetricsTest {
  private final MeterRegistry meters = new SimpleMeterRegistry();

  private ApplicationContextRunner metered(ApplicationContextRunner app) {
    return app.withBean(MeterRegistry.class, () -> meters)
        .withConfiguration(
            Apps.boot(
                "actuate.autoconfigure.metrics.cache.CacheMetricsAutoConfiguration",
                "cache.autoconfigure.metrics.CacheMetricsAutoConfiguration"));
  }

  @Test
  void theStandardMetersCountOnceAlsoForCachesOpenedAtRunTime() {
    metered(Apps.app())
        .withPropertyValues("spring.cache.cache-names=declared")
        .run(
            context -> {
              for (String name : List.of("declared", "late")) {
                Cache cache = cache(context, name);
                cache.get("a", () -> "loaded");
                cache.put("b", "put");
                cache.get("a");
                cache.get("b");
                cache.get("b");
                cache.evict("a");

                assertThat(total("cache.gets", "cache", name, "name", name, "result", "hit"))
                    .isEqualTo(3);
                assertThat(total("cache.gets", "cache", name, "result", "miss")).isEqualTo(1);
                await().until(() -> total("cache.puts", "cache", name) == 2);
                assertThat(total("cache.evictions", "cache", name)).isEqualTo(1);
                assertThat(total("cache.removals", "cache", name)).isEqualTo(1);
                var loads = meters.get("molt.loads").tag("cache", name).functionTimer();
                assertThat(loads.count()).isEqualTo(1);
                assertThat(loads.totalTime(TimeUnit.NANOSECONDS)).isPositive();
                var sizes = meters.get("molt.value.size").tag("cache", name).summary();
                assertThat(sizes.count()).isEqualTo(2);
                assertThat(sizes.max()).isBetween(6.0, 100.0);
              }
            });
  }

  @Test
  void everyEventHasItsCounter() {
    metered(Apps.app())
        .run(
            context -> {
              MoltCache<String, String> cache =
                  context
                      .getBean(Molt.class)
                      .cache("direct", String.class, c -> c.maxValueSize(100));
              cache.get("absent", key -> null);
              cache.get("absent", key -> null);
              cache.get("large", key -> "x".repeat(1000));
              cache.clear();

              for (CacheEvent event : CacheEvent.values()) {
                assertThat(total("molt.events", "event", event.name().toLowerCase(Locale.ROOT)))
                    .as(event.name())
                    .isEqualTo((double) cache.stats().count(event));
              }
              assertThat(List.of("absent_hit", "oversized", "clear"))
                  .allSatisfy(
                      event -> assertThat(total("molt.events", "event", event)).isEqualTo(1));
            });
  }

  @Test
  void theStoresMetersFollowRedis() {
    try (RedisServer redis =
        RedisServer.start("--maxmemory", "4mb", "--maxmemory-policy", "allkeys-random")) {
      for (int i = 0; i < 60; i++) {
        redis.commands().set("filler:" + i, "x".repeat(100_000));
      }
      metered(Apps.on(redis))
          .withPropertyValues("molt.redis.write-timeout=1s")
          .run(
              context -> {
                Cache cache = cache(context, "c");
                for (int i = 0; i < 60; i++) {
                  cache.put(i, "v");
                }
                await()
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> total("molt.redis.evicted.keys") > 0);
                assertThat(gauge("molt.healthy")).isEqualTo(1);
                assertThat(gauge("molt.redis.breakers.open")).isZero();
                assertThat(gauge("molt.redis.memory.max")).isEqualTo(4 << 20);
                assertThat(gauge("molt.redis.memory.used")).isGreaterThan(1 << 20);
                var commands = meters.get("molt.redis.commands").functionTimer();
                assertThat(commands.count()).isGreaterThanOrEqualTo(60);
                assertThat(commands.totalTime(TimeUnit.NANOSECONDS)).isPositive();
                double evicted = total("molt.redis.evicted.keys");

                redis.kill();
                cache.get("k");
                cache.evict("other");
                await()
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> gauge("molt.redis.breakers.open") == 1);
                assertThat(gauge("molt.healthy")).isZero();
                assertThat(gauge("molt.journal.depth")).isPositive();
                assertThat(total("cache.gets", "result", "error")).isEqualTo(1);
                assertThat(total("cache.gets", "result", "miss")).isZero();

                redis.restart();
                await()
                    .atMost(Duration.ofSeconds(30))
                    .until(() -> gauge("molt.healthy") == 1 && gauge("molt.journal.depth") == 0);
                assertThat(total("molt.redis.evicted.keys")).isGreaterThanOrEqualTo(evicted);
              });
    }
  }

  @Test
  void madeUpCacheNamesDoNotMakeMetersWithoutBound() {
    metered(Apps.app())
        .run(
            context -> {
              for (int tenant = 0; tenant < 260; tenant++) {
                cache(context, "tenant-" + tenant);
              }
              assertThat(meters.get("cache.puts").meters()).hasSize(250);
            });
  }

  @Test
  void loadsAreObservedAndReadsOnlyInsideATrace() {
    List<String> spans = new CopyOnWriteArrayList<>();
    ObservationRegistry observations = ObservationRegistry.create();
    observations
        .observationConfig()
        .observationHandler(
            new ObservationHandler<>() {
              @Override
              public boolean supportsContext(Observation.Context context) {
                return context.getName().equals("molt.operation");
              }

              @Override
              public void onStop(Observation.Context context) {
                var parent = context.getParentObservation();
                spans.add(
                    context.getContextualName()
                        + (parent == null ? "" : " in " + parent.getContextView().getName())
                        + ": "
                        + context.getLowCardinalityKeyValue("outcome").getValue());
              }
            });
    metered(Apps.app())
        .withBean(ObservationRegistry.class, () -> observations)
        .run(
            context -> {
              MoltCache<Object, Object> cache = Apps.moltCache(context, "c");
              Object current =
                  cache.get(
                      "k",
                      key -> observations.getCurrentObservation().getContext().getContextualName());
              cache.getIfPresent("k");
              Observation.createNotStarted("untraced", observations)
                  .observe(() -> cache.getIfPresent("k"));
              assertThat(current).isEqualTo("load c");
              assertThat(spans).containsExactly("load c: success");

              observations
                  .observationConfig()
                  .observationHandler(new DefaultTracingObservationHandler(Tracer.NOOP));
              Observation.createNotStarted("request", observations)
                  .observe(
                      () -> {
                        assertThatThrownBy(() -> cache.get("other", key -> List.of().get(0)))
                            .isInstanceOf(IndexOutOfBoundsException.class);
                        cache.evict("k");
                      });
              await()
                  .untilAsserted(
                      () ->
                          assertThat(spans)
                              .contains(
                                  "read c in request: success",
                                  "load c in request: failure",
                                  "evict c in request: success"));
            });
  }

  private double total(String name, String... tags) {
    return meters.get(name).tags(tags).functionCounters().stream()
        .mapToDouble(c -> c.count())
        .sum();
  }

  private double gauge(String name) {
    return meters.get(name).gauge().value();
  }
}
