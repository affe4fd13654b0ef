package dev.molt;

import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.engine.CacheEngine;
import dev.molt.internal.engine.Caller;
import dev.molt.internal.engine.Load;
import dev.molt.internal.engine.Put;
import dev.molt.internal.engine.Role;
import dev.molt.internal.store.Address;
import dev.molt.spi.CacheEvent;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** P2 and P3: nothing that was loaded before an invalidation is read after it. */
class NoStaleFillTest {

  private enum Way {
    EVICT,
    EVICT_ALL,
    CLEAR,
    PUT,
    TAG;

    void invalidate(Molt molt, Object key, String value) {
      MoltCache<Object, String> cache = open(molt);
      switch (this) {
        case EVICT -> cache.evict(key);
        case EVICT_ALL -> cache.evictAll(List.of("other", key));
        case CLEAR -> cache.clear();
        case PUT -> cache.put(key, value);
        case TAG -> molt.invalidateTag("tag of " + key);
      }
    }
  }

  private static MoltCache<Object, String> open(Molt molt) {
    return Fleet.open(molt, "items", c -> c.tags(key -> Set.of("tag of " + key)));
  }

  private static Load lookUp(MoltCache<Object, String> cache, Object key, Caller caller) {
    return (Load) CacheEngine.of(cache).lookup(Fleet.key(cache, key), caller);
  }

  private static Caller caller(MoltCache<Object, String> cache) {
    return CacheEngine.of(cache).caller();
  }

  private static Put beginPut(MoltCache<Object, String> cache, Object key, Caller caller) {
    Put put = CacheEngine.of(cache).beginPut(Fleet.key(cache, key), caller);
    Fleet.settle(cache, key);
    return put;
  }

  @ParameterizedTest
  @EnumSource
  void slowReaderCannotRestoreAnInvalidatedValue(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var reader = open(fleet.instance());
      Molt writer = fleet.instance();
      for (Way way : Way.values()) {
        var gate = fleet.source.holdNextLoad();
        var slow = fleet.start(() -> fleet.read(reader, way));
        gate.awaitHeld();
        String fresh = fleet.source.update(way);
        way.invalidate(writer, way, fresh);
        gate.release();
        assertThat(slow.join()).isNotEqualTo(fresh);
        assertThat(fleet.read(reader, way)).as("%s", way).isEqualTo(fresh);
      }
      assertThat(count(CacheEvent.FENCED_FILL, reader)).isEqualTo(Way.values().length);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCallerThatArrivesAfterTheInvalidationDoesNotShareTheOlderLoad(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var reader = open(fleet.instance());
      Molt writer = fleet.instance();
      for (Way way : Way.values()) {
        var gate = fleet.source.holdNextLoad();
        var slow = fleet.start(() -> fleet.read(reader, way));
        gate.awaitHeld();
        long waits = count(CacheEvent.WAIT, reader);
        var early = fleet.start(() -> fleet.read(reader, way));
        until(() -> count(CacheEvent.WAIT, reader) == waits + 1);
        String fresh = fleet.source.update(way);
        way.invalidate(writer, way, fresh);
        assertThat(fleet.read(reader, way)).as("%s", way).isEqualTo(fresh);
        gate.release();
        assertThat(early.join()).isIn(slow.join(), fresh);
        assertThat(reader.getIfPresent(way)).isEqualTo(fresh);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "STANDALONE"})
  void losingAnyKeyAtAnyStepCausesAMissAtWorst(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var reader = open(fleet.instance());
      Molt writer = fleet.instance();
      for (Way way : Way.values()) {
        for (int victim = 0; victim < 5; victim++) {
          for (int when = 0; when < 6; when++) {
            String key = way + " " + victim + " " + when;
            Address at = Fleet.address(reader, key);
            String lost =
                List.of(
                        at.entryKey(),
                        at.leaseKey(),
                        at.tokenKey(0),
                        at.tokenKey(1),
                        at.tokenKey(2))
                    .get(victim);
            int step = when;
            IntConsumer maybeLose =
                now -> {
                  Fleet.settle(reader, key);
                  if (now == step) {
                    fleet.lose(lost);
                  }
                };
            maybeLose.accept(0);
            Load slow = lookUp(reader, key, caller(reader).as(Role.READ_WRITE_TX));
            String old = fleet.source.load(key);
            maybeLose.accept(1);
            fleet.read(reader, key);
            maybeLose.accept(2);
            String fresh = fleet.source.update(key);
            way.invalidate(writer, key, fresh);
            maybeLose.accept(3);
            assertThat(reader.getIfPresent(key)).as(key).isIn(null, fresh);
            var next = CacheEngine.of(reader).lookup(Fleet.key(reader, key), caller(reader));
            maybeLose.accept(4);
            slow.fill(old);
            maybeLose.accept(5);
            assertThat(reader.getIfPresent(key)).as(key).isIn(null, fresh);
            if (next instanceof Load load) {
              load.abandon();
            }
            assertThat(fleet.read(reader, key)).as(key).isEqualTo(fresh);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void twoRacingWritersCannotLeaveTheOlderValue(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var a = fleet.cache();
      var b = fleet.cache();
      for (boolean olderBeginsFirst : List.of(true, false)) {
        Put first = beginPut(a, "k", caller(a));
        Put second = beginPut(b, "k", caller(b));
        (olderBeginsFirst ? second : first).prepare("newer").send().join();
        (olderBeginsFirst ? first : second).prepare("older").send().join();
        assertThat(a.getIfPresent("k")).isNull();
      }
      long methodStart = System.nanoTime();
      b.put("k", "newer");
      beginPut(a, "k", caller(a).seeingSourceAsOf(methodStart)).prepare("older").send().join();
      assertThat(a.getIfPresent("k")).isNull();
      beginPut(a, "k", caller(a).seeingSourceAsOf(System.nanoTime()))
          .prepare("alone")
          .send()
          .join();
      assertThat(b.getIfPresent("k")).isEqualTo("alone");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "STANDALONE"})
  void aPutAfterABareMissIsFencedButDoesNotEvictTheSameValue(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache = fleet.cache();
      Caller bare = caller(cache).as(Role.BARE);
      List<Load> misses =
          List.of(lookUp(cache, "k", bare), lookUp(cache, "k", bare), lookUp(cache, "k", bare));
      misses.get(0).asPut().prepare("same").send().join();
      misses.get(1).asPut().prepare("same").send().join();
      assertThat(cache.getIfPresent("k")).isEqualTo("same");
      misses.get(2).asPut().prepare("else").send().join();
      assertThat(cache.getIfPresent("k")).isNull();

      Load miss = lookUp(cache, "k", bare);
      cache.evict("k");
      miss.asPut().prepare("old").send().join();
      assertThat(cache.getIfPresent("k")).isNull();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLoadFromAnOlderSnapshotIsNeitherStoredNorShared(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var reader = open(fleet.instance());
      Molt writer = fleet.instance();
      for (Way way : List.of(Way.EVICT, Way.CLEAR, Way.TAG)) {
        fleet.read(reader, way);
        long snapshot = System.nanoTime();
        way.invalidate(writer, way, "unused");
        Load old = lookUp(reader, way, caller(reader).seeingSourceAsOf(snapshot));
        Load fresh = lookUp(reader, way, caller(reader).seeingSourceAsOf(System.nanoTime()));
        old.fill("old");
        assertThat(reader.getIfPresent(way)).isNull();
        fresh.fill("fresh");
        assertThat(reader.getIfPresent(way)).as("%s", way).isEqualTo("fresh");
      }
      assertThat(count(CacheEvent.WAIT, reader)).isZero();
    }
  }

  @Test
  void aLaggingSourceFillsOnlyOnceItHasCaughtUpEvenWhileOtherKeysChange() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.sourceLag(Duration.ofSeconds(20)));
      cache.evict("k");
      cache.get("k", key -> "from a replica that is behind");
      assertThat(cache.getIfPresent("k")).isNull();
      fleet.advance(Duration.ofSeconds(21));
      for (int other = 0; other < 1000; other++) {
        cache.evict(other);
      }
      cache.get("k", key -> "caught up");
      assertThat(cache.getIfPresent("k")).isEqualTo("caught up");
    }
  }
}
