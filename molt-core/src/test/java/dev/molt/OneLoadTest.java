package dev.molt;

import static dev.molt.Fleet.count;
import static dev.molt.Fleet.results;
import static dev.molt.Fleet.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.adapter.SourceCall;
import dev.molt.internal.read.Role;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.JavaProcess;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** P4: callers that miss one key at once cause one load, and every wait is bounded. */
class OneLoadTest {

  @ParameterizedTest
  @EnumSource
  void fourInstancesOfSixtyFourThreadsMakeOneLoad(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var caches = fleet.caches(4, c -> {});
      caches.forEach(cache -> fleet.read(cache, "warms the JVM up"));
      var gate = fleet.source.holdAllLoads();
      var calls = fleet.start(256, i -> caches.get(i % 4).get("k", fleet.source::load));
      until(() -> count(CacheEvent.WAIT, caches) == 255);
      gate.release();
      assertThat(results(calls)).containsOnly(fleet.source.current("k"));
      assertThat(fleet.source.loads("k")).isEqualTo(1);
    }
  }

  @Test
  void eachWaiterGetsItsOwnCopy() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      MoltCache<Object, List<String>> cache =
          fleet.instance().cache("lists", (Type) List.class, c -> {});
      SourceCall holder = Fleet.miss(cache, "k");
      var waiters = fleet.start(8, i -> cache.get("k", key -> List.of("own load")));
      until(() -> count(CacheEvent.WAIT, cache) == 8);
      holder.returned(new ArrayList<>(List.of("shared")), true).join();
      Set<List<String>> copies = Collections.newSetFromMap(new IdentityHashMap<>());
      copies.addAll(results(waiters));
      assertThat(copies).hasSize(8).allMatch(List.of("shared")::equals);
    }
  }

  @ParameterizedTest
  @EnumSource
  void afterAHolderThrowsOneWaiterLoadsForTheRest(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var caches = fleet.caches(2, c -> {});
      SourceCall holder = Fleet.miss(caches.get(0), "k");
      var waiters = fleet.start(16, i -> caches.get(i % 2).get("k", fleet.source::load));
      until(() -> count(CacheEvent.WAIT, caches) == 16);
      assertThat(holder.threw(new IllegalStateException())).isEmpty();
      assertThat(results(waiters)).containsOnly(fleet.source.current("k"));
      assertThat(fleet.source.loads()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "STANDALONE"})
  void waitersDoNotQueueUpBehindALoaderThatKeepsFailing(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var caches = fleet.caches(2, c -> c.maxWait(Duration.ofMinutes(1)));
      SourceCall holder = Fleet.miss(caches.get(0), "k");
      AtomicInteger attempts = new AtomicInteger();
      var gate = fleet.source.holdAllLoads();
      var waiters =
          fleet.start(
              12,
              i ->
                  caches
                      .get(i % 2)
                      .get(
                          "k",
                          key -> {
                            if (attempts.incrementAndGet() == 1) {
                              throw new IllegalStateException();
                            }
                            return fleet.source.load(key);
                          }));
      until(() -> count(CacheEvent.WAIT, caches) == 12);
      holder.threw(new IllegalStateException());
      gate.awaitHeld(11);
      gate.release();
      until(() -> waiters.stream().allMatch(CompletableFuture::isDone));
      assertThat(waiters).filteredOn(CompletableFuture::isCompletedExceptionally).hasSize(1);
      assertThat(fleet.source.maxConcurrentLoads()).isEqualTo(11);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "STANDALONE"})
  void afterAVetoTheWaitersLoadSideBySideWithNoLimit(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var caches = fleet.caches(2, c -> c.maxLoadsDegraded(2).maxWait(Duration.ofMinutes(5)));
      SourceCall holder = Fleet.miss(caches.get(0), "k");
      var gate = fleet.source.holdAllLoads();
      var waiters = fleet.start(20, i -> caches.get(i % 2).get("k", fleet.source::load));
      until(() -> count(CacheEvent.WAIT, caches) == 20);
      holder.distrust();
      holder.returned("rolled back", true).join();
      gate.awaitHeld(20);
      gate.release();
      assertThat(results(waiters)).containsOnly(fleet.source.current("k"));
    }
  }

  @Test
  @Execution(ExecutionMode.CONCURRENT)
  void aHolderThatIsKilledCostsOneDeadlineAndOneLoad() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var caches = fleet.caches(2, c -> {});
      try (JavaProcess holder =
          JavaProcess.start(Holder.class, List.of(), fleet.service, Backend.STANDALONE.url())) {
        holder.awaitLine("loading");
        var waiters = fleet.start(16, i -> caches.get(i % 2).get("k", fleet.source::load));
        holder.kill();
        assertThat(results(waiters)).containsOnly(fleet.source.current("k"));
        assertThat(count(CacheEvent.WAIT, caches)).isPositive();
        assertThat(fleet.source.loads()).isEqualTo(1);
      }
    }
  }

  /** Takes the lease of "k" and never comes back. */
  public static final class Holder {
    public static void main(String[] args) {
      Molt molt = Molt.builder(args[0]).redis(args[1]).readTimeout(Fleet.PATIENT).build();
      molt.cache("items", String.class)
          .get(
              "k",
              key -> {
                System.out.println("loading");
                return new CompletableFuture<String>().join();
              });
    }

    private Holder() {}
  }

  @ParameterizedTest
  @EnumSource(names = {"IN_PROCESS", "STANDALONE"})
  void aLoaderSlowerThanTheDeadlineIsStillCachedAndTheFirstFillWins(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      var caches = fleet.caches(2, c -> c.maxWait(Duration.ofMillis(50)));
      SourceCall slow = Fleet.miss(caches.get(0), "k");
      SourceCall second = Fleet.miss(caches.get(1), "k");
      slow.returned("slow", true).join();
      Fleet.settle(caches.get(0), "k");
      second.returned("second", true).join();
      assertThat(caches.get(1).getIfPresent("k")).isEqualTo("slow");
      assertThat(count(CacheEvent.FENCED_FILL, caches.get(1))).isEqualTo(1);
    }
  }

  @Test
  void aWaiterDoesNotTakeAValueThatHadExpiredBeforeItCame() {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS)) {
      var cache = fleet.cache(c -> c.ttl(Duration.ofSeconds(10)));
      SourceCall verySlow = Fleet.miss(cache, "k");
      fleet.advance(Duration.ofSeconds(60));
      Fleet.miss(cache, "k");
      var waiter = fleet.start(() -> cache.get("k", key -> "fresh"));
      until(() -> count(CacheEvent.WAIT, cache) == 1);
      verySlow.returned("a minute old", true).join();
      assertThat(waiter.join()).isEqualTo("fresh");
    }
  }

  @Test
  void nobodyWaitsForItsOwnLeaseForABareMissOrForAWritingTransaction() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache();

      assertThat(cache.get("own", key -> cache.get(key, inner -> "inner"))).isEqualTo("inner");
      for (Role role : List.of(Role.BARE, Role.READ_WRITE_TX)) {
        assertThat(Fleet.read(cache, role, role).lookUp()).isEmpty();
        assertThat(cache.get(role, key -> "loaded")).isEqualTo("loaded");
        Fleet.miss(cache, "held " + role);
        assertThat(Fleet.read(cache, "held " + role, role).lookUp()).isEmpty();
      }
      assertThat(count(CacheEvent.WAIT, cache)).isZero();
    }
  }

  @Test
  void cancellingAnAsynchronousReadFreesItsLease() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache();
      var call = cache.getAsync("k", key -> new CompletableFuture<>());
      until(() -> count(CacheEvent.LOAD, cache) == 1);
      call.cancel(false);
      assertThat(cache.get("k", key -> "next")).isEqualTo("next");
      assertThat(count(CacheEvent.WAIT, cache)).isZero();
    }
  }

  @Test
  void maxLoadsDelaysCallsAndNeverRefusesThem() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(c -> c.maxLoads(3));
      var gate = fleet.source.holdAllLoads();
      var calls = fleet.start(30, key -> cache.get(key, fleet.source::load));
      gate.awaitHeld(3);
      until(() -> count(CacheEvent.MISS, cache) == 30);
      gate.release();
      assertThat(results(calls)).doesNotContainNull();
      assertThat(fleet.source.maxConcurrentLoads()).isEqualTo(3);

      var impatient = fleet.cache(c -> c.maxLoads(1).maxWait(Duration.ofMillis(20)));
      var again = fleet.source.holdAllLoads();
      var more = fleet.start(5, key -> impatient.get("other " + key, fleet.source::load));
      again.awaitHeld(5);
      again.release();
      assertThat(results(more)).doesNotContainNull();
    }
  }
}
