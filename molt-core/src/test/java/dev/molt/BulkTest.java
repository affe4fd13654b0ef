package dev.molt;

import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.molt.spi.CacheEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BulkTest {

  static Function<Set<Object>, Map<Object, String>> loadAll(Fleet fleet) {
    return keys -> keys.stream().collect(toMap(key -> key, fleet.source::load));
  }

  static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  @ParameterizedTest
  @EnumSource
  void theLoaderIsCalledOnceWithTheMissesAndSharesEntriesWithSingleReads(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache = fleet.cache();
      cache.put(2, "cached");
      List<Set<Object>> calls = new ArrayList<>();
      for (int round = 0; round < 2; round++) {
        Map<Object, String> values =
            cache.getAll(
                List.of(3, 2, 1, 4, 3),
                missing -> {
                  calls.add(missing);
                  return Map.of(1L, "one", 3, "three", 99, "not asked for");
                });
        assertThat(values).containsExactly(entry(3, "three"), entry(2, "cached"), entry(1, "one"));
      }
      assertThat(calls).containsExactly(Set.of(1, 3, 4));
      assertThat(cache.getIfPresent(1)).isEqualTo("one");
      assertThat(cache.get(4, key -> "loaded again")).isNull();
      assertThat(cache.getIfPresent(99)).isNull();
      cache.evictAll(List.of(1, 2));
      assertThat(cache.getAll(List.of(1, 2, 3), missing -> Map.of())).containsOnlyKeys(3);
    }
  }

  @ParameterizedTest
  @EnumSource
  void overlappingBatchesLoadEachKeyOnceAndDoNotDeadlock(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var caches = fleet.caches(2, c -> {});
      var gate = fleet.source.holdAllLoads();
      var first = fleet.start(() -> caches.get(0).getAll(range(0, 60), loadAll(fleet)));
      gate.awaitHeld(1);
      var second = fleet.start(() -> caches.get(1).getAll(range(40, 100), loadAll(fleet)));
      gate.awaitHeld(2);
      var single = fleet.start(() -> caches.get(0).get(99, fleet.source::load));
      until(() -> count(CacheEvent.WAIT, caches.get(0)) == 1);
      gate.release();
      assertThat(first.join()).hasSize(60);
      assertThat(second.join()).hasSize(60);
      assertThat(single.join()).isEqualTo(fleet.source.current(99));
      assertThat(fleet.source.loads()).isEqualTo(100);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSlowBatchCannotRestoreAnEvictedValue(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache = fleet.cache();
      var writer = fleet.cache();
      cache.getAll(
          List.of(1, 2),
          missing -> {
            writer.evict(1);
            return Map.of(1, "old", 2, "good");
          });
      assertThat(cache.getIfPresent(1)).isNull();
      assertThat(cache.getIfPresent(2)).isEqualTo("good");
    }
  }

  @Test
  void aFailedBatchFreesItsLeasesAndABatchMayReadItsOwnKeys() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(c -> c.maxLoads(1));
      assertThatThrownBy(
              () ->
                  cache.getAll(
                      range(0, 10),
                      missing -> {
                        throw new IllegalStateException("down");
                      }))
          .hasMessage("down");
      assertThat(
              cache.getAll(
                  range(0, 10),
                  missing ->
                      missing.stream()
                          .collect(toMap(key -> key, key -> cache.get(key, fleet.source::load)))))
          .hasSize(10);
      assertThat(count(CacheEvent.WAIT, cache)).isZero();
    }
  }
}
