package dev.molt;

import static dev.molt.Fleet.count;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.Entries;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.RedisServer;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** P6: what cannot be read is a counted miss that heals. */
class DamagedEntryTest {
  record Before(long id, String name) {}

  record After(long id, String title, int stock) {}

  private final RedisServer redis = Backend.standalone();
  private final Fleet fleet = new Fleet(Backend.STANDALONE);
  private final MoltCache<Object, String> cache = fleet.cache();
  private final byte[] key = Fleet.entryKey(cache, "k");

  @AfterEach
  void stop() {
    fleet.close();
  }

  private void assertOneMissHeals() {
    int loads = fleet.source.loads();
    long misses = count(CacheEvent.MISS, cache);
    assertThat(fleet.read(cache, "k")).isEqualTo(fleet.source.current("k"));
    assertThat(fleet.read(cache, "k")).isEqualTo(fleet.source.current("k"));
    assertThat(fleet.source.loads()).isEqualTo(loads + 1);
    assertThat(count(CacheEvent.MISS, cache)).isEqualTo(misses + 1);
    assertThat(count(CacheEvent.ERROR, cache)).isZero();
  }

  @Test
  void garbageHeals() {
    redis.binary().set(key, "not an entry".getBytes(ISO_8859_1));
    assertOneMissHeals();
    assertThat(count(CacheEvent.CORRUPT, cache)).isEqualTo(1);
  }

  @Test
  void anEntryCutAtAnyLengthHeals() {
    fleet.read(cache, "k");
    byte[] whole = redis.binary().get(key);
    for (int length = 0; length < whole.length; length++) {
      redis.binary().set(key, Arrays.copyOf(whole, length));
      assertOneMissHeals();
    }
    assertThat(count(CacheEvent.CORRUPT, cache)).isEqualTo(whole.length);
  }

  @Test
  void anyChangedByteHeals() {
    fleet.read(cache, "k");
    byte[] whole = redis.binary().get(key);
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 1;
      redis.binary().set(key, changed);
      assertOneMissHeals();
    }
  }

  @Test
  void anyKeyOfTheWrongTypeOrWithGarbageHeals() {
    var address = Fleet.address(cache, "k");
    for (String victim : List.of(address.entryKey(), address.leaseKey(), address.tokenKey(0))) {
      for (Runnable damage :
          List.<Runnable>of(
              () -> redis.commands().lpush(victim, "a list"),
              () -> redis.commands().set(victim, "garbage"))) {
        redis.commands().del(victim, address.entryKey());
        damage.run();
        assertOneMissHeals();
        redis.commands().del(victim);
        damage.run();
        cache.evict("k");
        assertOneMissHeals();
      }
    }
  }

  @Test
  void twoSchemaVersionsBothHitAndOneEvictReachesBoth() {
    var next = fleet.cache(c -> c.version(2));
    cache.get("k", k -> "one");
    Fleet.settle(cache, "k");
    assertThat(next.get("k", k -> "two")).isEqualTo("two");
    assertThat(count(CacheEvent.OTHER_VERSION, next)).isEqualTo(1);
    assertThat(next.getIfPresent("k")).isEqualTo("two");
    assertThat(cache.getIfPresent("k")).isEqualTo("one");

    next.put("k", "two, put");
    assertThat(Entries.payloads(redis.binary().get(key))).hasSize(1);
    assertThat(cache.get("k", k -> "one again")).isEqualTo("one again");
    cache.evict("k");
    assertThat(next.getIfPresent("k")).isNull();
  }

  @Test
  void twoReleasesWithDifferentValueClassesBothHit() {
    MoltCache<Object, Before> old = fleet.instance().cache("shapes", Before.class);
    MoltCache<Object, After> young = fleet.instance().cache("shapes", After.class);
    for (int round = 0; round < 5; round++) {
      assertThat(old.get(1, k -> new Before(1, "a"))).isEqualTo(new Before(1, "a"));
      Fleet.settle(old, 1);
      assertThat(young.get(1, k -> new After(1, "a", 3))).isEqualTo(new After(1, "a", 3));
      Fleet.settle(young, 1);
    }
    assertThat(count(CacheEvent.LOAD, List.of(old, young))).isEqualTo(2);
    assertThat(count(CacheEvent.UNDECODABLE, young)).isEqualTo(1);
  }

  @Test
  void aListThatNeverHadItsDeclaredElementTypeStillHits() throws NoSuchFieldException {
    record Declaration(List<Before> rows) {}
    Type declared = Declaration.class.getDeclaredField("rows").getGenericType();
    MoltCache<Object, List<?>> rows = fleet.instance().cache("rows", declared, c -> {});
    rows.put(1, List.of("as a native query gave it"));
    assertThat(rows.getIfPresent(1)).isEqualTo(List.of("as a native query gave it"));
  }

  @Test
  void aVersionIsRolledOutGroupByGroup() {
    IntStream.range(0, 1000).forEach(k -> fleet.read(cache, k));
    long before = 1001;
    for (double share : List.of(0.0, 0.25, 0.5, 1.0)) {
      var next = fleet.cache(c -> c.version(2).versionRollout(share));
      long accepted = IntStream.range(0, 1000).filter(k -> next.getIfPresent(k) != null).count();
      assertThat((double) accepted).isBetween(1000 * (1 - share) - 60, 1000 * (1 - share) + 60);
      assertThat(accepted).isLessThan(before);
      before = accepted;
    }
    assertThat(before).isZero();
    assertThat(fleet.cache(c -> c.version(3).versionRollout(0)).getIfPresent(1)).isNull();
  }

  @Test
  void flushedScriptsAreSentAgain() {
    fleet.read(cache, "warm");
    redis.commands().scriptFlush();
    assertOneMissHeals();
  }
}
