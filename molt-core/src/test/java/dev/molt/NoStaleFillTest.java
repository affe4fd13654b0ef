package dev.molt;

import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.adapter.CacheEngine;
import dev.molt.adapter.Key;
import dev.molt.adapter.Put;
import dev.molt.adapter.Source;
import dev.molt.adapter.SourceCall;
import dev.molt.adapter.ValueSpec;
import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.read.Load;
import dev.molt.internal.read.Read;
import dev.molt.internal.read.Role;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Contest;
import dev.molt.internal.write.LeasedPut;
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

  private static Load missAs(Role role, MoltCache<Object, String> cache, Object key) {
    Read read = Fleet.read(cache, key, role);
    assertThat(read.lookUp()).isEmpty();
    return read.load();
  }

  private static Put beginPut(MoltCache<Object, String> cache, Object key, Long snapshotNanos) {
    OpenCache parts = Fleet.parts(cache);
    Put put = LeasedPut.begin(parts, Fleet.key(cache, key), parts.declared, snapshotNanos);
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
            Load slow = missAs(Role.READ_WRITE_TX, reader, key);
            String old = fleet.source.load(key);
            maybeLose.accept(1);
            fleet.read(reader, key);
            maybeLose.accept(2);
            String fresh = fleet.source.update(key);
            way.invalidate(writer, key, fresh);
            maybeLose.accept(3);
            assertThat(reader.getIfPresent(key)).as(key).isIn(null, fresh);
            Read next = Fleet.read(reader, key, Role.NORMAL);
            boolean missed = next.lookUp().isEmpty();
            maybeLose.accept(4);
            slow.fill(old, false).join();
            maybeLose.accept(5);
            assertThat(reader.getIfPresent(key)).as(key).isIn(null, fresh);
            if (missed) {
              next.load().abandon();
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
        Put first = beginPut(a, "k", null);
        Put second = beginPut(b, "k", null);
        Fleet.send((olderBeginsFirst ? second : first).of("newer"));
        Fleet.send((olderBeginsFirst ? first : second).of("older"));
        assertThat(a.getIfPresent("k")).isNull();
      }
      long methodStart = System.nanoTime();
      b.put("k", "newer");
      Fleet.send(beginPut(a, "k", methodStart).of("older"));
      assertThat(a.getIfPresent("k")).isNull();
      Fleet.send(beginPut(a, "k", System.nanoTime()).of("alone"));
      assertThat(b.getIfPresent("k")).isEqualTo("alone");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "STANDALONE"})
  void aPutAfterABareMissIsFencedButDoesNotEvictTheSameValue(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var cache = fleet.cache();

      List<Load> misses =
          List.of(
              missAs(Role.BARE, cache, "k"),
              missAs(Role.BARE, cache, "k"),
              missAs(Role.BARE, cache, "k"));
      Fleet.send(misses.get(0).asPut(Contest.FENCED).of("same"));
      Fleet.send(misses.get(1).asPut(Contest.FENCED).of("same"));
      assertThat(cache.getIfPresent("k")).isEqualTo("same");
      Fleet.send(misses.get(2).asPut(Contest.FENCED).of("else"));
      assertThat(cache.getIfPresent("k")).isNull();

      Load miss = missAs(Role.BARE, cache, "k");
      cache.evict("k");
      Fleet.send(miss.asPut(Contest.FENCED).of("old"));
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
        SourceCall old = Fleet.miss(reader, way, Adapters.autoCommit(snapshot, false));
        SourceCall fresh = Fleet.miss(reader, way, Adapters.autoCommit(System.nanoTime(), false));
        old.returned("old", true).join();
        assertThat(reader.getIfPresent(way)).isNull();
        fresh.returned("fresh", true).join();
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

  @Test
  void aPutIsFencedByItsOwnMissWhenAnAbandonedMissOfTheKeyHasAged() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache();
      CacheEngine engine = Adapters.engineOf(cache);
      engine.learn(Source.LOADER);
      Key key = Fleet.key(cache, "k");
      ValueSpec spec = Fleet.parts(cache).declared;
      engine.bareGetAsync(key, spec, Adapters.currentTransaction()).join();
      fleet.advance(Duration.ofSeconds(59));
      engine.bareGetAsync(key, spec, Adapters.currentTransaction()).join();
      fleet.advance(Duration.ofSeconds(2));

      fleet.cache().evict("k");
      Fleet.send(engine.barePut(key, spec, Adapters.currentTransaction(), 0).of("old"));

      assertThat(cache.getIfPresent("k")).isNull();
    }
  }
}
