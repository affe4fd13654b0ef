package dev.molt;

import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.adapter.CacheEngine;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Codec;
import dev.molt.spi.Observer;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReadingTest {

  @ParameterizedTest
  @EnumSource
  void aLoadedValueIsAHitOnEveryInstance(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var first = fleet.cache();
      var second = fleet.cache();
      for (int key = 0; key < 200; key++) {
        assertThat(fleet.read(first, key)).isEqualTo(fleet.source.current(key));
        assertThat(second.getIfPresent((long) key)).isEqualTo(fleet.source.current(key));
      }
      assertThat(fleet.source.loads()).isEqualTo(200);
      assertThat(count(CacheEvent.MISS, first)).isEqualTo(200);
      assertThat(count(CacheEvent.LOAD, first)).isEqualTo(200);
      assertThat(count(CacheEvent.FILL, first)).isEqualTo(200);
      assertThat(first.stats().loadTime()).isPositive();
      assertThat(first.stats().encodedBytes()).isPositive();
      assertThat(second.stats().hitRatio()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCallerReadsItsOwnFillAndItsOwnUnawaitedWrites(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache = fleet.cache();
      for (int key = 0; key < 100; key++) {
        cache.get(key, k -> "loaded");
        assertThat(cache.getIfPresent(key)).isEqualTo("loaded");
        var evict = cache.evictAsync(key);
        assertThat(cache.getIfPresent(key)).isNull();
        var put = cache.putAsync(key, "put");
        assertThat(cache.getIfPresent(key)).isEqualTo("put");
        var clear = cache.clearAsync();
        assertThat(cache.getIfPresent(key)).isNull();
        CompletableFuture.allOf(evict, put, clear).join();
      }
      assertThat(count(CacheEvent.EVICT, cache)).isEqualTo(100);
      assertThat(count(CacheEvent.PUT, cache)).isEqualTo(100);
      assertThat(count(CacheEvent.CLEAR, cache)).isEqualTo(100);
      assertThat(count(CacheEvent.ERROR, cache)).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void notFoundIsCachedOnlyWhenThatIsOn(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var on = fleet.cache();
      assertThat(on.get("a", key -> null)).isNull();
      assertThat(on.get("a", key -> "loaded again")).isNull();
      assertThat(count(CacheEvent.ABSENT_HIT, on)).isEqualTo(1);

      var off = fleet.cache(c -> c.cacheAbsent(false));
      assertThat(off.get("b", key -> null)).isNull();
      assertThat(off.get("b", key -> "found")).isEqualTo("found");
      off.put("b", null);
      assertThat(off.get("b", key -> "found again")).isEqualTo("found again");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "STANDALONE"})
  void evictAndPutIfAbsentSayWhatWasThere(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache = fleet.cache();
      CacheEngine engine = Adapters.engineOf(cache);
      var key = Fleet.key(cache, "k");
      assertThat(Fleet.send(engine.eviction(key)).answered().join()).isFalse();
      var earlier =
          Fleet.results(
              fleet.start(
                  16,
                  i ->
                      engine.putIfAbsent(
                          key, Fleet.parts(cache).declared, DefaultTransaction.NONE, "v" + i)));
      String winner = cache.getIfPresent("k");
      assertThat(earlier).filteredOn(hit -> hit.isEmpty()).hasSize(1);
      assertThat(earlier.stream().flatMap(hit -> hit.stream()))
          .allMatch(hit -> winner.equals(hit.value()));
      assertThat(Fleet.send(engine.eviction(key)).answered().join()).isTrue();
      cache.put("k", "v");
      cache.clear();
      assertThat(Fleet.send(engine.eviction(key)).answered().join()).isFalse();
    }
  }

  @Test
  void valuesExpireWithJitterAndPutsAndNotFoundWithTheirOwnTtl() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.ttl(Duration.ofMinutes(100)).earlyRefresh(false));
      IntStream.range(0, 500).forEach(key -> fleet.read(cache, key));
      cache.put("put", "value");
      cache.get("absent", key -> null);

      fleet.advance(Duration.ofSeconds(31));
      assertThat(cache.get("absent", key -> "there now")).isEqualTo("there now");
      fleet.advance(Duration.ofMinutes(88));
      assertThat(present(cache)).isEqualTo(500);
      fleet.advance(Duration.ofSeconds(389));
      assertThat(present(cache)).isBetween(150L, 350L);
      fleet.advance(Duration.ofMinutes(4));
      assertThat(cache.getIfPresent("put")).isEqualTo("value");
      fleet.advance(Duration.ofMinutes(1));
      assertThat(present(cache)).isZero();
      assertThat(cache.getIfPresent("put")).isNull();
    }
  }

  private static long present(MoltCache<Object, String> cache) {
    return IntStream.range(0, 500).filter(key -> cache.getIfPresent(key) != null).count();
  }

  @Test
  void theTtlCountsFromWhenTheSourceWasRead() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.ttl(Duration.ofSeconds(100)).jitter(0));
      cache.get(
          "k",
          key -> {
            fleet.advance(Duration.ofSeconds(60));
            return "slow";
          });
      assertThat(cache.getIfPresent("k")).isEqualTo("slow");
      fleet.advance(Duration.ofSeconds(41));
      assertThat(cache.getIfPresent("k")).isNull();
    }
  }

  @Test
  void aValueCanSetItsOwnTtl() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.ttlOf((key, value) -> Duration.parse(value)));
      List.of("PT0S", "PT1M", "PT5H").forEach(ttl -> cache.get(ttl, key -> ttl));
      assertThat(cache.getIfPresent("PT0S")).isNull();
      assertThat(cache.getIfPresent("PT1M")).isNotNull();
      fleet.advance(Duration.ofHours(4));
      assertThat(cache.getIfPresent("PT1M")).isNull();
      assertThat(cache.getIfPresent("PT5H")).isNotNull();
    }
  }

  @Test
  void whatCannotBeCachedIsReturnedCountedAndLoggedOnceWithoutData() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE);
        Logs logs = new Logs()) {
      MoltCache<Object, Object> cache =
          fleet.instance().cache(fleet.service, Object.class, c -> c.maxValueSize(100));
      String large = "secret".repeat(100);
      Runnable lambda = () -> {};
      cache.put("large", "old");
      for (int i = 0; i < 2; i++) {
        cache.put("large", large);
        assertThat(cache.get("large", key -> large)).isSameAs(large);
        assertThat(cache.get("lambda", key -> lambda)).isSameAs(lambda);
        assertThat(cache.get(new Object(), key -> "secret")).isEqualTo("secret");
      }
      assertThat(count(CacheEvent.OVERSIZED, cache)).isEqualTo(4);
      assertThat(count(CacheEvent.UNCACHEABLE_VALUE, cache)).isEqualTo(2);
      assertThat(count(CacheEvent.UNCACHEABLE_KEY, cache)).isEqualTo(2);
      assertThat(logs.containing("Cache '" + fleet.service))
          .hasSize(3)
          .noneMatch(line -> line.contains("secret"));
    }
  }

  @Test
  void changingAReturnedValueChangesNoLaterHit() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      MoltCache<String, List<String>> cache =
          fleet.instance().cache("lists", (Type) List.class, c -> {});
      cache.get("k", key -> new ArrayList<>(List.of("a"))).clear();
      cache.getIfPresent("k").clear();
      assertThat(cache.getIfPresent("k")).containsExactly("a");
    }
  }

  @Test
  void loadersRunOnTheCallersThreadAndNothingOfTheUsersOnAnIoThread() {
    Set<String> threads = ConcurrentHashMap.newKeySet();
    Runnable note = () -> threads.add(Thread.currentThread().getName());
    Codec codec =
        new Codec() {
          @Override
          public String name() {
            return "utf8";
          }

          @Override
          public byte[] encode(Object value, Type type) {
            note.run();
            return ((String) value).getBytes(UTF_8);
          }

          @Override
          public Object decode(byte[] bytes, int offset, int length, Type type) {
            note.run();
            return new String(bytes, offset, length, UTF_8);
          }
        };
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(c -> c.codec(codec));
      String own = Thread.currentThread().getName();
      assertThat(cache.get("k", key -> Thread.currentThread().getName())).isEqualTo(own);
      assertThat(cache.get("k", key -> "")).isEqualTo(own);
      assertThat(threads).containsExactly(own);

      for (int i = 0; i < 50; i++) {
        cache.evictAsync("k").thenRun(note).join();
        cache
            .getAsync("k", key -> completedFuture("v").whenComplete((v, e) -> note.run()))
            .thenRun(note)
            .join();
        cache.getAsync("k", key -> completedFuture("")).thenRun(note).join();
        cache.putAsync("k", "v").thenRun(note).join();
        cache.clearAsync().thenRun(note).join();
      }
      assertThat(threads).isSubsetOf(own, "molt-worker", "molt-loader").contains("molt-worker");
    }
  }

  @Test
  void aLoadersExceptionReachesItsCallerUnchanged() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache();
      RuntimeException unchecked = new IllegalStateException();
      IOException checked = new IOException();
      assertThatThrownBy(
              () ->
                  cache.get(
                      "k",
                      key -> {
                        throw unchecked;
                      }))
          .isSameAs(unchecked);
      assertThatThrownBy(
              () -> cache.getAsync("k", key -> CompletableFuture.failedFuture(checked)).get())
          .cause()
          .isSameAs(checked);
      assertThat(count(CacheEvent.LOAD_FAILURE, cache)).isEqualTo(2);
      assertThat(cache.getIfPresent("k")).isNull();
    }
  }

  @Test
  void anInterruptedCallerStillEvictsAndKeepsItsInterrupt() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache();
      cache.put("k", "old");
      Thread.currentThread().interrupt();
      cache.evict("k");
      String value = cache.get("k", key -> "new");
      assertThat(Thread.interrupted()).isTrue();
      assertThat(value).isEqualTo("new");
    }
  }

  @Test
  void bypassReadsTheSourceThroughEveryCacheAndStoresNothing() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      Molt molt = fleet.instance();
      var outer = Fleet.open(molt, "outer", c -> {});
      var inner = Fleet.open(molt, "inner", c -> {});
      String old = outer.get("k", key -> inner.get(key, fleet.source::load));
      String fresh = fleet.source.update("k");
      assertThat(outer.bypass("k", key -> inner.get(key, fleet.source::load))).isEqualTo(fresh);
      assertThat(outer.getIfPresent("k")).isEqualTo(old);
      assertThat(inner.getIfPresent("k")).isEqualTo(old);
    }
  }

  @Test
  void anObserverSeesEachOperationEnd() {
    List<String> seen = new CopyOnWriteArrayList<>();
    Observer observer =
        new Observer() {
          @Override
          public Span start(String cache, Operation operation) {
            return failed -> seen.add(cache + " " + operation + (failed ? " failed" : ""));
          }

          @Override
          public void encoded(String cache, int bytes) {
            seen.add("encoded");
          }
        };
    try (Fleet fleet = new Fleet(Backend.STANDALONE).with(b -> b.observer(observer))) {
      var cache = fleet.cache();
      assertThatThrownBy(
              () ->
                  cache.get(
                      "k",
                      key -> {
                        throw new IllegalStateException();
                      }))
          .isInstanceOf(IllegalStateException.class);
      cache.put("k", "v");
      cache.evict("k");
      cache.clear();
      until(() -> seen.size() == 6);
      assertThat(seen)
          .containsExactlyInAnyOrder(
              "items READ",
              "items LOAD failed",
              "encoded",
              "items PUT",
              "items EVICT",
              "items CLEAR");
    }
  }
}
