package dev.molt.spring;

import static dev.molt.spring.Instance.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.molt.Adapters;
import dev.molt.adapter.CacheOverride;
import dev.molt.adapter.Overrides;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

/** Two instances whose caches an operator changes while they run. */
class OverridesTest implements Instance.InPlace {
  private final String service = Instance.fresh();
  private final List<Instance> started = new ArrayList<>();
  private final AtomicLong row = new AtomicLong();

  static class Prices {
    private final AtomicLong row;

    Prices(AtomicLong row) {
      this.row = row;
    }

    @Cacheable("prices")
    public long find(int id) {
      return row.get();
    }

    @CacheEvict("prices")
    public long raise(int id) {
      return row.incrementAndGet();
    }
  }

  private Instance start(Consumer<Instance.Builder> settings) {
    Instance.Builder builder = Instance.of(service).laidOutFor(this).bean(AtomicLong.class, row);
    settings.accept(builder);
    Instance app = builder.start(Prices.class);
    started.add(app);
    return app;
  }

  private Instance start() {
    return start(builder -> {});
  }

  @AfterEach
  void stop() {
    started.forEach(Instance::close);
  }

  private static Overrides overridesOf(Instance app) {
    return Adapters.engineOf(app.manager().getMolt()).overrides();
  }

  private static CacheOverride set(Instance app, String setting, String value, String life) {
    CacheOverride override = CacheOverride.of("prices", setting, value, life, "ada");
    overridesOf(app).post(override);
    return override;
  }

  private static long find(Instance app) {
    return app.bean(Prices.class).find(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"in-place", "compact"})
  void underLoadACacheIsSwitchedOffUpdatedAndSwitchedOnWithNoStaleRead(String layout) {
    List<Instance> both =
        Stream.generate(() -> start(builder -> builder.property("molt.defaults.layout", layout)))
            .limit(2)
            .toList();
    Instance first = both.get(0);
    AtomicLong confirmed = new AtomicLong();
    AtomicBoolean done = new AtomicBoolean();
    List<CompletableFuture<Boolean>> readers =
        both.stream()
            .map(
                app ->
                    Instance.inBackground(
                        () -> {
                          while (!done.get()) {
                            long least = confirmed.get();
                            assertThat(find(app)).isGreaterThanOrEqualTo(least);
                            LockSupport.parkNanos(100_000);
                          }
                          return true;
                        }))
            .toList();
    try {
      both.forEach(app -> eventually(() -> app.count("prices", CacheEvent.HIT) > 10));
      CacheOverride off = CacheOverride.of("prices", "enabled", "false", "1h", "ada");
      assertThat(CacheOverride.SPREAD).isLessThanOrEqualTo(Duration.ofSeconds(2));
      assertThat(overridesOf(first).spread(List.of(off))).hasSize(2);

      // Nothing evicts for this write, so only a cache that is off shows it.
      row.incrementAndGet();
      both.forEach(app -> assertThat(find(app)).isEqualTo(row.get()));
      confirmed.set(first.bean(Prices.class).raise(1));

      List<Long> hits = both.stream().map(app -> app.count("prices", CacheEvent.HIT)).toList();
      overridesOf(first).post(off.undoneBy("ada"));
      eventually(
          () ->
              both.stream()
                  .allMatch(
                      app ->
                          app.count("prices", CacheEvent.HIT) > hits.get(both.indexOf(app)) + 10));
    } finally {
      done.set(true);
    }
    readers.forEach(CompletableFuture::join);
    assertThat(overridesOf(both.get(1)).inForce()).isEmpty();
  }

  @Test
  void anIdleInstanceAndANewOneTakeNoHitFromACacheThatIsOff() {
    Instance idle = start();
    eventually(() -> find(idle) == 0 && idle.count("prices", CacheEvent.HIT) > 0);
    Instance operator = start();
    CacheOverride off = CacheOverride.of("prices", "enabled", "off", "1h", "ada");
    row.set(5);
    assertThat(overridesOf(operator).spread(List.of(off))).hasSize(1);
    assertThat(find(idle)).isEqualTo(5);
    row.set(6);
    assertThat(find(start())).isEqualTo(6);
  }

  @Test
  void aPutAfterAMissOfACacheThatIsOffCannotOutliveAnEvict() {
    Instance app = start();
    CacheOverride off = set(app, "enabled", "false", "1h");
    assertThat(app.cache("byHand").get(1)).isNull();
    overridesOf(app).post(CacheOverride.of("byHand", "enabled", "false", "1h", "ada"));
    assertThat(app.cache("byHand").get(2)).isNull();
    Instance.runElsewhere(() -> app.cache("byHand").evict(2));
    app.cache("byHand").put(2, "old");
    overridesOf(app).post(CacheOverride.of("byHand", "enabled", "true", "1h", off.by()));
    assertThat(app.cache("byHand").get(2)).isNull();
  }

  @Test
  void anOverrideBeatsThePropertyUntilItExpires() {
    Instance app = start(builder -> builder.property("molt.caches.prices.enabled", "false"));
    assertThat(find(app)).isZero();
    row.set(1);
    assertThat(find(app)).isOne();
    set(app, "enabled", "true", "2s");
    eventually(() -> find(app) == 1 && app.count("prices", CacheEvent.HIT) > 0);
    row.set(2);
    eventually(() -> find(app) == 2);
    assertThat(overridesOf(app).inForce()).isEmpty();
  }

  @Test
  void anIdleInstanceDoesNotBringBackAnOverrideThatWasReplaced() {
    Instance operator = start();
    set(operator, "enabled", "false", "7d");
    Instance idle = start();
    assertThat(overridesOf(idle).inForce()).hasSize(1);
    set(operator, "enabled", "false", "1ms");
    eventually(() -> overridesOf(operator).inForce().isEmpty());
    assertThat(overridesOf(idle).inForce()).isEmpty();
    assertThat(overridesOf(operator).inForce()).isEmpty();
  }

  @Test
  void aShorterTtlAlsoEndsTheValuesThatAreStored() {
    Instance app = start();
    app.bringNear("prices", () -> find(app));
    row.set(1);
    set(app, "ttl", "1ms", "1h");
    eventually(() -> find(app) == 1);
    set(app, "ttl", "3h", "1h");
    app.bean(Prices.class).find(2);
    assertThat(Instance.ttlMillis(service + ":prices::2"))
        .isGreaterThan(Duration.ofHours(2).toMillis());
  }

  @Test
  void aCacheThatIsOffIsNotWarmed() {
    Instance app =
        start(
            builder ->
                builder.cache("prices", cache -> cache.loader(key -> row.incrementAndGet())));
    set(app, "enabled", "false", "1h");
    assertThat(app.manager().getMoltCache("prices").warm(List.of(1, 2, 3)).join()).isZero();
    assertThat(row).hasValue(0);
  }

  @Test
  void anOverrideOutlivesAFlushOfRedis() {
    try (RedisServer redis = RedisServer.start()) {
      Instance app = start(builder -> builder.port(redis.port()));
      set(app, "enabled", "false", "1h");
      redis.call("FLUSHALL");
      eventually(
          () -> find(app) == 0 && redis.keys().stream().anyMatch(key -> key.endsWith(":v:")));
      assertThat(overridesOf(start(builder -> builder.port(redis.port()))).inForce()).hasSize(1);
      stop();
      started.clear();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "' Enabled', ' OFF ', false",
    "ttl, 5 min, PT5M",
    "TTL, 90S, PT1M30S",
    "audit, 1%, 0.01",
    "audit, '0,5', 0.5",
    "audit, off, 0"
  })
  void valuesMayBeTypedAsPeopleDo(String setting, String typed, String stored) {
    assertThat(CacheOverride.of("prices", setting, typed, "1h", "ada").value()).isEqualTo(stored);
  }

  @ParameterizedTest
  @CsvSource({
    "enabled, maybe, 1h, true or false",
    "ttl, 30, 1h, with its unit",
    "ttl, 0s, 1h, above zero",
    "audit, 2, 1h, from 0 to 1",
    "jitter, 0, 1h, Only enabled",
    "enabled, false, 8d, 7d at most"
  })
  void otherValuesAreRefused(String setting, String typed, String life, String error) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CacheOverride.of("prices", setting, typed, life, "ada"))
        .withMessageContaining(error);
  }
}
