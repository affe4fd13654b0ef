package dev.molt;

import static dev.molt.BulkTest.range;
import static dev.molt.Fleet.count;
import static dev.molt.Fleet.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.adapter.Change;
import dev.molt.adapter.Receipt;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Stripes;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Window;
import dev.molt.internal.write.DefaultTransaction;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.Codec;
import dev.molt.spi.Layout;
import dev.molt.testkit.CountingSource;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NearCacheTest {
  private static final Consumer<CacheBuilder<Object, String>> TAGGED =
      c -> c.tags(key -> Set.of("t"));

  record Point(int x, String name) {}

  /** Reads the key in quick succession, and says whether the near cache comes to answer. */
  static boolean isNear(MoltCache<Object, ?> cache, Object key) {
    long before = count(CacheEvent.NEAR_HIT, cache);
    for (int i = 0; i < 20 && count(CacheEvent.NEAR_HIT, cache) == before; i++) {
      cache.getIfPresent(key);
    }
    return count(CacheEvent.NEAR_HIT, cache) > before;
  }

  /** Returns how long Redis tells the writer to wait. */
  private static long waitOf(MoltCache<Object, ?> writer, Invalidation invalidation) {
    return Fleet.parts(writer).store.invalidate(invalidation).join().waitNanos();
  }

  private static long waitOfEvict(MoltCache<Object, ?> writer, Object key) {
    return waitOf(writer, Invalidation.evict(Fleet.address(writer, key)));
  }

  private static String recordOf(MoltCache<Object, ?> cache, Object key) {
    Address address = Fleet.address(cache, key);
    return address.entry().holds().in(address.stripe());
  }

  /** Returns another key of the same stripe. */
  private static Object neighbourOf(MoltCache<Object, ?> cache, Object key) {
    return range(0, 10_000).stream()
        .filter(other -> recordOf(cache, other).equals(recordOf(cache, key)))
        .findFirst()
        .orElseThrow();
  }

  private static Consumer<CacheBuilder<Object, String>> in(Layout layout, Fleet fleet) {
    return layout == Layout.COMPACT
        ? TAGGED
        : TAGGED.andThen(c -> c.plain(new TextCache(fleet.service + "::")));
  }

  static void bringNear(Fleet fleet, MoltCache<Object, String> cache, Object key) {
    until(() -> fleet.read(cache, key) != null && isNear(cache, key));
  }

  private static List<Consumer<Molt>> invalidations(Fleet fleet) {
    return List.of(
        molt -> molt.cache("items", String.class).evict("k"),
        molt -> molt.cache("items", String.class).clear(),
        molt -> molt.cache("items", String.class).put("k", fleet.source.current("k")),
        molt -> molt.invalidateTag("t"),
        molt -> molt.cache("items", String.class).evictAsync("k").join(),
        molt -> {
          try (UnitOfWork work = UnitOfWork.begin()) {
            molt.cache("items", String.class).evictAll(List.of("j", "k"));
            work.committed();
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "STANDALONE,COMPACT",
    "STANDALONE,IN_PLACE",
    "SENTINEL,COMPACT",
    "CLUSTER,COMPACT",
    "CLUSTER,IN_PLACE"
  })
  void everyInvalidationIsSeenOnceItHasReturned(Backend backend, Layout layout) {
    try (Fleet fleet = new Fleet(backend)) {
      Molt own = fleet.instance();
      Molt other = fleet.instance();
      var cache = Fleet.open(own, "items", in(layout, fleet));
      Fleet.open(other, "items", in(layout, fleet));
      // The first clear of a prefix that Molt has not filled would be followed by a sweep.
      fleet.read(cache, "k");
      for (Consumer<Molt> invalidation : invalidations(fleet)) {
        for (Molt writer : List.of(own, other)) {
          bringNear(fleet, cache, "k");
          String fresh = fleet.source.update("k");
          invalidation.accept(writer);
          assertThat(cache.getIfPresent("k")).isIn(null, fresh);
        }
      }
    }
  }

  @Test
  void aReaderWhoseRepliesAreHeldBackServesNothingOld() {
    try (FaultyProxy proxy = FaultyProxy.to(Backend.standalone().port());
        Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache =
          Fleet.open(fleet.instance(fleet.service, b -> b.redis(proxy.url())), "items", TAGGED);
      Molt other = fleet.instance();
      Fleet.open(other, "items", TAGGED.andThen(CacheBuilder::noNearCache));
      for (Consumer<Molt> invalidation : invalidations(fleet)) {
        bringNear(fleet, cache, "k");
        proxy.delay(Duration.ofMillis(50));
        String fresh = fleet.source.update("k");
        invalidation.accept(other);
        assertThat(cache.getIfPresent("k")).isIn(null, fresh);
        proxy.heal();
      }
    }
  }

  @Test
  void onlyTheWritersOfWhatIsHeldWait() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(TAGGED);
      var writer = fleet.cache(TAGGED);
      bringNear(fleet, cache, "k");
      Namespace namespace = Fleet.parts(writer).spec.namespace();
      until(() -> waitOfEvict(writer, neighbourOf(writer, "k")) == 0);
      until(
          () ->
              waitOf(
                      writer,
                      Invalidation.drop(namespace.tag("other"), Stripes.ALL, namespace.allTags()))
                  == 0);
      assertThat(waitOfEvict(writer, "k")).isGreaterThanOrEqualTo(Window.SHORTEST_NANOS);
      assertThat(waitOfEvict(writer, "k")).as("a racing evict, which finds no entry").isPositive();
    }
  }

  @Test
  void aLostRecordCountsAsAllHeldAndItsHoldersWriteItAgain() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(TAGGED);
      var writer = fleet.cache(TAGGED);
      Object neighbour = neighbourOf(writer, "k");
      bringNear(fleet, cache, "k");
      fleet.lose(recordOf(cache, "k"));
      assertThat(waitOfEvict(writer, neighbour)).isEqualTo(Window.LONGEST_NANOS);
      until(() -> waitOfEvict(writer, neighbour) == 0);
      bringNear(fleet, cache, "k");
      assertThat(waitOfEvict(writer, "k")).isGreaterThanOrEqualTo(Window.SHORTEST_NANOS);
    }
  }

  @Test
  void aKeyThatIsNoLongerHeldCostsOneMoreWait() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(TAGGED);
      bringNear(fleet, cache, "k");
      byte[] record = recordOf(cache, "k").getBytes(UTF_8);
      // The record now began in 1970.
      Backend.standalone().binary().setrange(record, 0, new byte[Long.BYTES]);
      assertThat(waitOfEvict(cache, "k")).isGreaterThanOrEqualTo(Window.SHORTEST_NANOS);
      assertThat(Backend.standalone().binary().strlen(record)).isEqualTo(20);
      until(() -> waitOfEvict(cache, "k") == 0);
    }
  }

  @Test
  void keysThatAreReadOnceOrWrittenOftenAreNotHeld() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache();
      var writer = fleet.cache();
      range(0, 500).forEach(key -> fleet.read(cache, key));
      range(0, 500).forEach(cache::getIfPresent);
      assertThat(count(CacheEvent.NEAR_HIT, cache)).isZero();
      bringNear(fleet, cache, "k");
      long before = count(CacheEvent.NEAR_HIT, cache);
      for (int round = 0; round < 20; round++) {
        writer.put("k", fleet.source.update("k"));
        range(0, 30).forEach(read -> cache.getIfPresent("k"));
      }
      assertThat(count(CacheEvent.NEAR_HIT, cache)).isEqualTo(before);
      bringNear(fleet, cache, "k");
    }
  }

  @Test
  void aCacheWhoseKeysAreEachReadAFewTimesAndThenWrittenStopsHoldingThem() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache();
      bringNear(fleet, cache, "k");
      long held = 0;
      for (int key : range(0, 200)) {
        range(0, 5).forEach(read -> cache.get(key, fleet.source::load));
        held += Fleet.path(cache).local.mayHave(Fleet.key(cache, key)) ? 1 : 0;
        cache.evict(key);
      }
      assertThat(held).isBetween(1L, 40L);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Coupon(AtomicBoolean expired, int[] mutable) {
    Coupon {
      if (expired.get()) {
        throw new IllegalArgumentException();
      }
    }
  }

  @Test
  void aCopyThatCanNoLongerBeMadeIsAMiss() {
    AtomicBoolean expired = new AtomicBoolean();
    Codec codec =
        new Codec() {
          @Override
          public String name() {
            return "coupon";
          }

          @Override
          public byte[] encode(Object value, Type type) {
            return new byte[1];
          }

          @Override
          public Object decode(byte[] bytes, int offset, int length, Type type) {
            return new Coupon(expired, new int[1]);
          }
        };
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      MoltCache<Object, Object> cache =
          fleet.instance().cache("items", Object.class, c -> c.codec(codec));
      cache.put("k", "any");
      nearValue(cache, "k");
      expired.set(true);
      assertThat(range(0, 50)).allMatch(read -> cache.getIfPresent("k") == null);
    }
  }

  @Test
  void anAsynchronousEvictWaitsOnNoThreadAndABatchWaitsOnce() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE);
        HeldTimers timers = new HeldTimers()) {
      Molt reader = fleet.instance();
      MoltBuilder builder = Molt.builder(fleet.service).redis(Backend.STANDALONE.url());
      try (Molt writer = builder.build(timers, builder::openStore)) {
        List<Change> evicts = new ArrayList<>();
        for (String name : List.of("a", "b", "c")) {
          bringNear(fleet, Fleet.open(reader, name, c -> {}), "k");
          var cache = Fleet.open(writer, name, c -> {});
          evicts.add(Adapters.engineOf(cache).eviction(Fleet.key(cache, "k")));
        }
        timers.hold();
        Receipt receipt = DefaultTransaction.NONE.submit(evicts);
        until(() -> timers.held.size() == 1);
        assertThat(reader.caches())
            .allMatch(cache -> Fleet.open(reader, cache.name(), c -> {}).getIfPresent("k") == null);
        assertThat(receipt.answered()).isNotDone();
        assertThat(receipt.isAcknowledged()).isFalse();
        timers.held.remove().run();
        receipt.answered().join();
        assertThat(receipt.isAcknowledged()).isTrue();
        assertThat(timers.held).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"STANDALONE", "CLUSTER"})
  void aCacheInWhichAnotherClientDeletesIsNoLongerHeld(Backend backend) {
    try (Fleet fleet = new Fleet(backend);
        Logs logs = new Logs()) {
      var cache = fleet.cache(in(Layout.IN_PLACE, fleet));
      bringNear(fleet, cache, "k");
      bringNear(fleet, cache, "other");
      // This kind unlinks the key and nothing else, as a template does.
      waitOf(
          cache,
          Invalidation.foreign(fleet.service + "::k", Fleet.address(cache, "k").generation()));
      until(() -> !logs.containing("keeps no near copies").isEmpty());
      assertThat(range(0, 20)).noneMatch(round -> isNear(cache, "other"));
    }
  }

  @Test
  void aChangedMarkOrExpiryOfATokenLeavesTheCopiesAlone() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      MoltCache<Object, Object> cache = fleet.instance().cache("items", Object.class);
      cache.put("k", new Point(1, "a"));
      until(() -> isNear(cache, "k"));
      Object kept = nearValue(cache, "k");
      cache.evictAll(range(0, 1000));
      Backend.standalone().commands().expire(Fleet.address(cache, "k").tokenKey(0), 100_000);
      assertThat(nearValue(cache, "k")).isSameAs(kept);
    }
  }

  private static Object nearValue(MoltCache<Object, Object> cache, Object key) {
    AtomicReference<Object> value = new AtomicReference<>();
    until(
        () -> {
          isNear(cache, key);
          long before = count(CacheEvent.NEAR_HIT, cache);
          value.set(cache.getIfPresent(key));
          return count(CacheEvent.NEAR_HIT, cache) > before;
        });
    return value.get();
  }

  @Test
  void readsThatRaceInvalidationsLeaveNoOldCopy() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(TAGGED);
      var other = fleet.cache(TAGGED);
      AtomicBoolean done = new AtomicBoolean();
      var readers =
          fleet.start(
              2,
              i -> {
                while (!done.get()) {
                  cache.get("k", fleet.source::load);
                  LockSupport.parkNanos(10_000);
                }
                return true;
              });
      try {
        for (int round = 0; round < 50; round++) {
          bringNear(fleet, cache, "k");
          int version = CountingSource.versionOf(fleet.source.update("k"));
          (round % 2 == 0 ? other : cache).evict("k");

          assertThat(CountingSource.versionOf(cache.get("k", fleet.source::load)))
              .isEqualTo(version);
        }
      } finally {
        done.set(true);
      }
      Fleet.results(readers);
    }
  }

  @Test
  void onlyDeeplyImmutableValuesAreShared() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      MoltCache<Object, Object> cache = fleet.instance().cache("items", Object.class);
      cache.put("point", new Point(1, "a"));
      cache.put("list", new ArrayList<>(List.of("a")));
      cache.put("bits", BitSet.valueOf(new long[] {1}));
      until(() -> isNear(cache, "point") && isNear(cache, "list") && isNear(cache, "bits"));
      assertThat(nearValue(cache, "point")).isSameAs(nearValue(cache, "point"));
      ((List<?>) nearValue(cache, "list")).clear();
      ((BitSet) nearValue(cache, "bits")).clear();
      Map.of("list", List.of("a"), "bits", BitSet.valueOf(new long[] {1}))
          .forEach(
              (key, value) ->
                  until(
                      () -> {
                        isNear(cache, key);
                        long before = count(CacheEvent.NEAR_HIT, cache);
                        assertThat(cache.getAsync(key, missed -> new CompletableFuture<>()).join())
                            .isEqualTo(value);
                        return count(CacheEvent.NEAR_HIT, cache) > before;
                      }));
    }
  }

  @Test
  void cachesShareOneBoundUnlessTheyHaveASizeOfTheirOwn() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      Molt molt = fleet.instance(fleet.service, b -> b.defaults(c -> c.nearMaxBytes(400_000)));
      var shared =
          Stream.of("a", "b", "c", "d").map(name -> Fleet.open(molt, name, c -> {})).toList();
      var counted = Fleet.open(molt, "counted", c -> c.nearMaxSize(3));

      assertThat(copiesKept(shared)).isBetween(1L, 400_000L / 10_000);
      assertThat(copiesKept(List.of(counted))).isBetween(1L, 3L);
    }
  }

  /** Counts the keys that are near at their first read, after all have been read often. */
  private static long copiesKept(List<MoltCache<Object, String>> caches) {
    for (var cache : caches) {
      range(0, 30).forEach(key -> cache.put(key, "x".repeat(10_000)));
      until(() -> isNear(cache, 0));
      range(0, 30).forEach(key -> isNear(cache, key));
    }
    return caches.stream()
        .mapToLong(
            cache ->
                range(0, 30).stream()
                    .filter(key -> Fleet.path(cache).local.mayHave(Fleet.key(cache, key)))
                    .count())
        .sum();
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void itIsEmptiedByAFlushALostConnectionAndASilentOne() {
    try (RedisServer redis = RedisServer.start();
        FaultyProxy proxy = FaultyProxy.to(redis.port());
        Fleet fleet = new Fleet(proxy.url()).impatient()) {
      var cache = fleet.cache(TAGGED);
      var other =
          Fleet.open(fleet.instance(fleet.service, b -> b.redis(redis.url())), "items", TAGGED);
      for (Runnable fault :
          List.<Runnable>of(
              () -> redis.commands().flushall(), proxy::dropConnections, proxy::blackHole)) {
        bringNear(fleet, cache, "k");
        fault.run();
        String fresh = fleet.source.update("k");
        other.evict("k");
        assertThat(cache.get("k", fleet.source::load)).isEqualTo(fresh);
      }
    }
  }

  @Test
  void itStaysOffWhereRedisCannotReportChanges() {
    for (String missing : List.of("HELLO", "CLIENT")) {
      try (RedisServer redis = RedisServer.start("--rename-command", missing, "");
          Fleet fleet = new Fleet(redis.url());
          Logs logs = new Logs()) {
        var cache = fleet.cache(TAGGED);
        fleet.read(cache, "k");
        until(() -> isNear(cache, "k") || !logs.containing("The near cache is off").isEmpty());
        isNear(cache, "k");
        assertThat(count(CacheEvent.NEAR_HIT, cache)).isZero();
        assertThat(logs.containing("The near cache is off")).hasSize(1);
      }
    }
  }

  @Test
  void aNearCopyExpiresWithItsEntry() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache =
          fleet.cache(
              TAGGED.andThen(c -> c.ttl(Duration.ofMillis(300)).staleIfError(Duration.ofHours(1))));
      bringNear(fleet, cache, "k");
      until(() -> cache.getIfPresent("k") == null);
    }
  }
}
