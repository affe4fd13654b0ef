package dev.molt;

import static dev.molt.Fleet.count;
import static dev.molt.Fleet.results;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.cache.OpenCache;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Lease;
import dev.molt.spi.CacheEvent;
import dev.molt.spi.OnOutage;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** P9: while Redis is healthy, or only stalls, no call is refused or held up for long. */
class NoHarmTest {
  @Test
  void twoHundredSlowLoadsRunAtOnceAfterAStartAndAfterAClear() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache();
      for (int round = 0; round < 2; round++) {
        var gate = fleet.source.holdAllLoads();
        var calls = fleet.start(200, key -> cache.get(key, fleet.source::load));
        gate.awaitHeld(200);
        gate.release();
        assertThat(results(calls)).doesNotContainNull();
        cache.clear();
      }
    }
  }

  @Test
  void theCallersOfATwelveSecondLoadGetItsValue() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache();
      var gate = fleet.source.holdAllLoads();
      var calls = fleet.start(200, i -> cache.get("k", fleet.source::load));
      until(() -> count(CacheEvent.WAIT, cache) == 199);
      fleet.advance(Duration.ofMillis(3100));
      gate.awaitHeld(2);
      fleet.advance(Duration.ofSeconds(9));
      Lease lease =
          (Lease)
              Fleet.parts(cache)
                  .store
                  .acquire(Fleet.address(cache, "k"), Fleet.parts(cache).leases.forLoad(0, null))
                  .join();
      assertThat(lease.deadline())
          .as("nobody else takes over")
          .isGreaterThan(lease.timeAt(Fleet.parts(cache).scheduler.nanos()));
      gate.release();

      assertThat(results(calls)).containsOnly("k:v1");
      assertThat(fleet.source.loads()).isEqualTo(2);
    }
  }

  @Test
  void aCallerThatQueuesHoldsNoLeaseAndTakesWhatWasStoredMeanwhile() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var limited = fleet.cache(c -> c.maxLoads(1));
      var other = fleet.cache();
      var gate = fleet.source.holdNextLoad();
      var holder = fleet.start(() -> limited.get("busy", fleet.source::load));
      gate.awaitHeld();
      var single = fleet.start(() -> limited.get("k", key -> "loaded again"));
      var bulk =
          fleet.start(() -> limited.getAll(List.of("b"), keys -> Map.of("b", "loaded again")));
      until(() -> count(CacheEvent.MISS, limited) == 3);

      assertThat(fleet.read(other, "k") + fleet.read(other, "b")).isEqualTo("k:v1b:v1");
      gate.release();

      assertThat(holder.join() + single.join() + bulk.join().get("b")).isEqualTo("busy:v1k:v1b:v1");
    }
  }

  @Test
  void anInterruptedCallerStopsWaitingForALoadOrAPermit() throws InterruptedException {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(c -> c.maxLoads(1).maxWait(Duration.ofHours(1)));
      var gate = fleet.source.holdNextLoad();
      var holder = fleet.start(() -> cache.get("held", fleet.source::load));
      gate.awaitHeld();
      List<Runnable> calls =
          List.of(
              () -> cache.get("held", fleet.source::load),
              () -> cache.get("other", fleet.source::load),
              () -> cache.getAll(List.of("other"), keys -> Map.of()));
      for (Runnable call : calls) {
        CompletableFuture<Boolean> stillInterrupted = new CompletableFuture<>();
        Thread caller =
            new Thread(
                () -> {
                  try {
                    call.run();
                  } catch (CancellationException expected) {
                    stillInterrupted.complete(Thread.interrupted());
                  }
                });
        long misses = count(CacheEvent.MISS, cache);
        caller.start();
        until(() -> count(CacheEvent.MISS, cache) > misses);
        caller.interrupt();
        assertThat(stillInterrupted).succeedsWithin(Fleet.PATIENT).isEqualTo(true);
      }
      gate.release();
      assertThat(holder.join() + fleet.read(cache, "other")).isEqualTo("held:v1other:v1");
      assertThat(fleet.source.loads()).isEqualTo(2);
    }
  }

  @Test
  void callersThatQueueInAStallGetTheirHitsWhenItEnds() {
    try (RedisServer redis = RedisServer.start();
        Fleet fleet = new Fleet(redis.url()).with(b -> b.readTimeout(Duration.ofMillis(300)))) {
      var cache = fleet.cache(c -> c.maxLoadsDegraded(2));
      IntStream.range(0, 100)
          .forEach(
              key ->
                  until(() -> fleet.read(cache, key) != null && cache.getIfPresent(key) != null));
      long errors = count(CacheEvent.ERROR, cache);
      var gate = fleet.source.holdAllLoads();

      redis.freeze();
      var calls = fleet.start(100, key -> cache.get(key, fleet.source::load));
      until(() -> count(CacheEvent.ERROR, cache) == errors + 100);
      redis.thaw();

      until(() -> calls.stream().filter(CompletableFuture::isDone).count() + gate.held() == 100);
      assertThat(gate.held()).isEqualTo(2);
      gate.release();
      assertThat(results(calls)).doesNotContainNull();
    }
  }

  @Test
  void thirtyThousandCallsAtOnceAreAllAnswered() {
    try (RedisServer redis = RedisServer.start();
        Molt molt = Molt.builder("burst").redis(redis.url()).build()) {
      var cache = Fleet.open(molt, "items", c -> {});
      var calls =
          IntStream.range(0, 30_000)
              .mapToObj(
                  key ->
                      cache.getAsync(
                          key,
                          k ->
                              CompletableFuture.supplyAsync(
                                  () -> "v",
                                  CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS))))
              .toList();
      assertThat(results(calls)).containsOnly("v");
    }
  }

  @Test
  void aDroppedConnectionBesideFiveThousandCachesRefusesNothing() {
    try (RedisServer redis = RedisServer.start();
        FaultyProxy proxy = FaultyProxy.to(redis.port());
        Molt molt = Molt.builder("many").redis(proxy.url()).build()) {
      var caches =
          IntStream.range(0, 5_000)
              .mapToObj(i -> molt.<Object, String>cache("c" + i, String.class))
              .toList();
      caches.forEach(cache -> Adapters.engineOf(cache).opened().join());

      proxy.dropConnections();
      var calls =
          caches.stream()
              .map(
                  cache ->
                      cache.getAsync(
                          1,
                          k ->
                              CompletableFuture.supplyAsync(
                                  () -> "v",
                                  CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS))))
              .toList();

      assertThat(results(calls)).containsOnly("v");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "STANDALONE", "CLUSTER"})
  void withASourceLagOnlyAKeysOwnInvalidationsKeepItFromBeingStored(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var reader = fleet.cache(c -> c.sourceLag(Duration.ofHours(1)));
      var writer = fleet.cache();
      List<Integer> keys =
          IntStream.range(0, 20_000)
              .boxed()
              .filter(key -> Fleet.address(reader, key).stripe() == 0)
              .toList();
      Function<Integer, Long> since =
          key -> {
            OpenCache parts = Fleet.parts(reader);
            parts
                .store
                .invalidate(
                    Invalidation.drop(
                        Fleet.address(reader, key).entry().lease(),
                        1,
                        Fleet.address(reader, key).generation()))
                .join();
            return ((Lease)
                    parts
                        .store
                        .acquire(Fleet.address(reader, key), parts.leases.forLoad(0, null))
                        .join())
                .since();
          };
      long created = since.apply(keys.get(0));

      writer.evict(keys.get(1));
      writer.put(keys.get(2), "put");
      writer.evictAll(keys.subList(10, 100));
      assertThat(since.apply(keys.get(0))).isEqualTo(created);
      long evicted = since.apply(keys.get(1));
      assertThat(evicted).isGreaterThan(created);

      writer.evictAll(keys.subList(100, 250));
      assertThat(since.apply(keys.get(1)))
          .as("after the list has overflowed")
          .isGreaterThan(evicted);
    }
  }

  @Test
  void aLaggingReaderStoresBesideEvictsOfOtherKeys() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.sourceLag(Duration.ofSeconds(1)));
      IntStream.range(0, 1000).forEach(key -> cache.get(key, fleet.source::load));
      fleet.advance(Duration.ofSeconds(2));

      cache.evictAll(IntStream.range(0, 300).boxed().toList());
      IntStream.range(0, 1300)
          .filter(key -> key < 300 || key >= 1000)
          .forEach(key -> cache.get(key, fleet.source::load));

      assertThat(IntStream.range(1000, 1300).mapToObj(cache::getIfPresent)).doesNotContainNull();
      assertThat(cache.getIfPresent(299)).isNull();
    }
  }

  private static void setMark(MoltCache<Object, String> cache, long shiftMicros) {
    String script =
        "local t = redis.call('GET', KEYS[1]) redis.call('SET', KEYS[1], t:sub(1, 24) .. struct.pack('>i8', struct.unpack('>i8', t, 25) + ARGV[1]), 'KEEPTTL')";
    Backend.standalone()
        .call(
            "EVAL", script, "1", Fleet.address(cache, "k").tokenKey(0), Long.toString(shiftMicros));
  }

  @Test
  void aMarkThatNamesNoKeyCountsForAllOfThem() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(c -> c.sourceLag(Duration.ofHours(1)));
      setMark(cache, -TimeUnit.HOURS.toMicros(2));
      fleet.read(cache, "k");
      assertThat(cache.getIfPresent("k")).isNotNull();

      // This is what the evict of a release that stores format 1 does.
      fleet.lose(Fleet.address(cache, "k").entryKey());
      setMark(cache, TimeUnit.HOURS.toMicros(2));

      fleet.read(cache, "k");
      assertThat(cache.getIfPresent("k")).isNull();
    }
  }

  @Test
  void aMarkFromBeforeTheClockWasSetBackCostsOneLoad() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache();
      setMark(cache, TimeUnit.HOURS.toMicros(1));
      until(
          () -> {
            try (UnitOfWork unused = UnitOfWork.beginReadOnly()) {
              fleet.read(cache, "k");
            }
            return cache.getIfPresent("k") != null;
          });
      assertThat(fleet.source.loads()).isGreaterThan(1);
    }
  }

  @Test
  void whatIsBuiltFromAStaleAnswerOrAFallbackIsNotStored() {
    try (RedisServer redis = RedisServer.start();
        Fleet away = new Fleet(redis.url()).impatient();
        Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var outer = fleet.cache();
      var stale =
          Fleet.open(
              fleet.instance(),
              "stale",
              c -> c.ttl(Duration.ofMinutes(1)).staleIfError(Duration.ofHours(1)));
      var fallback = away.cache(c -> c.onOutage(OnOutage.FALLBACK).fallback(key -> "fallback"));
      stale.get("k", key -> "expired");
      fleet.advance(Duration.ofMinutes(2));
      redis.kill();

      assertThat(outer.get(1, key -> fallback.get("k", away.source::load))).isEqualTo("fallback");
      assertThat(
              outer.get(
                  2,
                  key ->
                      stale.get(
                          "k",
                          k -> {
                            throw new IllegalStateException();
                          })))
          .isEqualTo("expired");

      assertThat(outer.getAll(List.of(1, 2), keys -> Map.of())).isEmpty();
    }
  }

  static class Account implements Serializable {
    private static final long serialVersionUID = 1L;
    final String name = "name";
    transient boolean locked;
    transient List<String> roles = new ArrayList<>();
    final transient Object lock = new Object();
  }

  @Test
  void aValueWhoseTransientFieldHoldsDataIsNotCached() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      MoltCache<Integer, Account> cache = fleet.instance().cache("accounts", Account.class);
      Account locked = new Account();
      locked.locked = true;
      Account withRole = new Account();
      withRole.roles.add("admin");
      List<Account> accounts = List.of(new Account(), locked, withRole);

      IntStream.range(0, 3).forEach(key -> cache.get(key, accounts::get));

      assertThat(IntStream.range(0, 3).mapToObj(key -> cache.getIfPresent(key) != null))
          .containsExactly(true, false, false);
    }
  }
}
