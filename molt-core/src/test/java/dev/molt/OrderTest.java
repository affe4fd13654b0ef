package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.adapter.Change;
import dev.molt.adapter.Receipt;
import dev.molt.adapter.Transaction;
import dev.molt.internal.format.Name;
import dev.molt.internal.store.InProcessStore;
import dev.molt.internal.store.Invalidation;
import dev.molt.internal.store.Store;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The order of a batch, seen on a store whose acknowledgements the test hands out. */
class OrderTest {
  private record Sent(Invalidation invalidation, CompletableFuture<Invalidation.Result> reply) {}

  private final ShiftedScheduler clock = new ShiftedScheduler();
  private final Store store = new InProcessStore(clock, 64 << 20);
  private final List<Sent> inFlight = new ArrayList<>();
  private final Molt molt = Molt.builder("order").build(clock, unused -> holdingReplies());
  private final MoltCache<Object, String> inner = Fleet.open(molt, "inner", cache -> {});
  private final MoltCache<Object, String> outer = Fleet.open(molt, "outer", cache -> {});

  private Store holdingReplies() {
    return (Store)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) ->
                method.getName().equals("invalidate")
                    ? hold((Invalidation) arguments[0])
                    : method.invoke(store, arguments));
  }

  private CompletableFuture<Invalidation.Result> hold(Invalidation invalidation) {
    Sent sent = new Sent(invalidation, new CompletableFuture<>());
    inFlight.add(sent);
    return sent.reply;
  }

  /** Answers what is in flight until nothing is, and returns the entries of each round trip. */
  private List<List<Name>> roundTrips() {
    List<List<Name>> trips = new ArrayList<>();
    while (!inFlight.isEmpty()) {
      List<Sent> trip = List.copyOf(inFlight);
      inFlight.clear();
      trips.add(trip.stream().map(sent -> sent.invalidation.name()).toList());
      trip.forEach(sent -> sent.reply.complete(store.invalidate(sent.invalidation).join()));
    }
    return trips;
  }

  private static Change evict(MoltCache<Object, String> cache, Object key) {
    return Adapters.engineOf(cache).eviction(Fleet.key(cache, key));
  }

  private static Name entry(MoltCache<Object, String> cache, Object key) {
    return Fleet.address(cache, key).entry();
  }

  private List<List<Name>> tripsOfALoopOver(List<MoltCache<Object, String>> caches) {
    Transaction transaction = Adapters.begin(false, clock.nanos());
    for (int id = 0; id < 10_000; id++) {
      int key = id;
      transaction.submit(caches.stream().map(cache -> evict(cache, key)).toList());
    }
    CompletableFuture<?> ended = transaction.end(true);
    List<List<Name>> trips = roundTrips();
    ended.join();
    return trips;
  }

  @AfterEach
  void close() {
    molt.close();
  }

  @Test
  void oneCacheIsAcknowledgedBeforeTheNextIsSentAndTheReceiptWaitsForBoth() {
    Receipt receipt =
        Adapters.currentTransaction()
            .submit(List.of(evict(inner, 1), evict(inner, 2), evict(outer, 1)));
    assertThat(receipt.isAcknowledged()).isFalse();

    assertThat(roundTrips())
        .containsExactly(List.of(entry(inner, 1), entry(inner, 2)), List.of(entry(outer, 1)));
    assertThat(receipt.isAcknowledged()).isTrue();
  }

  @Test
  void aKeyWhoseTurnHasNotComeIsNotServed() {
    outer.get(1, key -> "old");
    Adapters.currentTransaction().submit(List.of(evict(inner, 1), evict(outer, 1)));

    assertThat(outer.getIfPresent(1)).isNull();
    assertThat(roundTrips()).hasSize(2);
  }

  @Test
  void aLoopThatEvictsFromTwoCachesTakesFewRoundTripsAndKeepsItsOrder() {
    List<List<Name>> one = tripsOfALoopOver(List.of(inner));
    List<List<Name>> two = tripsOfALoopOver(List.of(inner, outer));

    assertThat(one).hasSize(20);
    assertThat(two).hasSizeLessThanOrEqualTo(3 * one.size());
    Map<Name, Integer> first = new HashMap<>();
    Map<Name, Integer> last = new HashMap<>();
    for (int trip = 0; trip < two.size(); trip++) {
      for (Name name : two.get(trip)) {
        first.putIfAbsent(name, trip);
        last.put(name, trip);
      }
    }
    for (int id = 1; id < 10_000; id++) {
      assertThat(last.get(entry(outer, id))).isGreaterThan(first.get(entry(inner, id)));
      assertThat(last.get(entry(inner, id))).isGreaterThan(first.get(entry(outer, id - 1)));
    }
  }
}
