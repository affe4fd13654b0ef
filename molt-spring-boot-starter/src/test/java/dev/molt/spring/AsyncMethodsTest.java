package dev.molt.spring;

import static dev.molt.spring.Catalog.ITEMS;
import static dev.molt.spring.Instance.PATIENCE;
import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.redis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.CacheEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

class AsyncMethodsTest {
  private final Instance app = Instance.sharedBy(this, 1, Catalog.class).get(0);

  private final Catalog catalog = app.bean(Catalog.class);
  private final IOException failure = new IOException("source");
  private final String id = fresh();

  @AfterAll
  static void stop(TestInfo test) {
    Instance.closeShared(test);
  }

  @Test
  void callersOfAFutureShareOneLoad() {
    AtomicInteger loads = new AtomicInteger();
    CompletableFuture<String> value = new CompletableFuture<>();
    long waits = app.count(ITEMS, CacheEvent.WAIT);
    List<CompletableFuture<String>> callers =
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    catalog.findFuture(
                        id,
                        () -> {
                          loads.incrementAndGet();
                          return value;
                        }))
            .toList();
    eventually(() -> app.count(ITEMS, CacheEvent.WAIT) == waits + 19);
    value.complete("value");
    assertThat(callers.stream().map(CompletableFuture::join)).containsOnly("value");
    assertThat(loads).hasValue(1);
  }

  @Test
  void aFailedFutureKeepsItsExceptionAndFreesTheLease() {
    assertThatThrownBy(
            () -> catalog.findFuture(id, () -> CompletableFuture.failedFuture(failure)).get())
        .cause()
        .isSameAs(failure);
    IllegalStateException thrown = new IllegalStateException();
    assertThatThrownBy(
            () ->
                catalog
                    .findFuture(
                        id,
                        () -> {
                          throw thrown;
                        })
                    .get())
        .satisfies(e -> assertThat(NestedExceptionUtils.getMostSpecificCause(e)).isSameAs(thrown));
    assertThat(app.hasToWait(ITEMS, id)).isFalse();
  }

  @Test
  void aSlowFutureCannotRestoreAnEvictedValue() {
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<String> value = new CompletableFuture<>();
    CompletableFuture<String> slow =
        catalog.findFuture(
            id,
            () -> {
              started.complete(null);
              return value;
            });
    started.join();
    catalog.evict(id);
    value.complete("old");
    assertThat(slow.join()).isEqualTo("old");
    assertThat(app.stored(ITEMS, id)).isNull();
  }

  @Test
  void aFuturesPutAndEvictHappenWhenItCompletes() {
    assertThat(catalog.saveFuture(id, completedFuture("saved")).join()).isEqualTo("saved");
    CompletableFuture<String> work = new CompletableFuture<>();
    CompletableFuture<String> change = catalog.changeFuture(id, work);
    assertThat(app.stored(ITEMS, id)).isEqualTo("saved");
    change.cancel(false);
    work.complete("done");
    assertThat(app.stored(ITEMS, id)).isNull();
  }

  @Test
  void aPlainFutureEvictsWhateverItsClass() throws Exception {
    catalog.save(id, () -> "old");
    FutureTask<String> task = new FutureTask<>(() -> "done");
    assertThat(catalog.changePlainFuture(id, task)).isSameAs(task);
    assertThat(app.stored(ITEMS, id)).isNull();

    CompletableFuture<String> work = new CompletableFuture<>();
    Future<String> change = catalog.changePlainFuture(id, work);
    catalog.find(id, () -> "old");
    work.complete("done");
    assertThat(change.get()).isEqualTo("done");
    assertThat(app.stored(ITEMS, id)).isNull();
  }

  @Test
  void aMonoIsLookedUpAtEachSubscription() {
    AtomicInteger loads = new AtomicInteger();
    Mono<String> mono =
        catalog.findMono(id, Mono.fromSupplier(() -> "v" + loads.incrementAndGet()));
    assertThat(loads).hasValue(0);
    assertThat(mono.block()).isEqualTo("v1");
    assertThat(mono.block()).isEqualTo("v1");
    catalog.evict(id);
    assertThat(mono.block()).isEqualTo("v2");
  }

  @Test
  void aFailedMonoKeepsItsExceptionStoresNothingAndFreesTheLease() {
    StepVerifier.create(catalog.findMono(id, Mono.error(failure)))
        .expectErrorMatches(failure::equals)
        .verify(PATIENCE);
    assertThat(app.cache(ITEMS).get(id)).isNull();
    assertThat(app.hasToWait(ITEMS, id)).isFalse();
  }

  @Test
  void aRetriedMonoStoresItsFirstSuccessWithoutWaiting() {
    AtomicInteger attempts = new AtomicInteger();
    long waits = app.count(ITEMS, CacheEvent.WAIT);
    Mono<String> flaky =
        Mono.defer(() -> attempts.incrementAndGet() < 3 ? Mono.error(failure) : Mono.just("third"));
    assertThat(catalog.findMonoSync(id, flaky).retry(2).block()).isEqualTo("third");
    assertThat(app.stored(ITEMS, id)).isEqualTo("third");
    assertThat(app.count(ITEMS, CacheEvent.WAIT)).isEqualTo(waits);
  }

  @Test
  void aCancelledMonoCancelsItsSourceAndFreesTheLease() {
    Sinks.One<String> source = Sinks.one();
    Disposable subscription = catalog.findMono(id, source.asMono()).subscribe();
    eventually(() -> source.currentSubscriberCount() == 1);
    subscription.dispose();
    eventually(() -> source.currentSubscriberCount() == 0);
    assertThat(app.cache(ITEMS).get(id)).isNull();
    assertThat(app.hasToWait(ITEMS, id)).isFalse();
  }

  @Test
  void aCancelledWriteEvictsBecauseItMayHaveCommitted() {
    catalog.save(id, () -> "old");
    catalog.saveMono(id, Mono.never()).subscribe().dispose();
    assertThat(app.stored(ITEMS, id)).isNull();
  }

  @Test
  void theSubscribersContextReachesTheMethod() {
    Mono<String> fromContext =
        Mono.deferContextual(context -> Mono.just(context.<String>get("user")));
    assertThat(
            catalog
                .findMono(id, fromContext)
                .contextWrite(context -> context.put("user", "ada"))
                .block())
        .isEqualTo("ada");
  }

  @Test
  void aFluxIsStoredWholeAndBeforeItsSubscriberCanChangeIt() {
    Flux<List<String>> rows =
        Flux.just(new ArrayList<>(List.of("a")), new ArrayList<>(List.of("b")));
    catalog.findFlux(id, rows).doOnNext(List::clear).blockFirst();
    assertThat(catalog.findFlux(id, Flux.error(failure)).collectList().block())
        .containsExactly(List.of("a"), List.of("b"));
  }

  @Test
  void aFluxThatFailsHalfWayIsNotStored() {
    StepVerifier.create(
            catalog.findFlux(id, Flux.just(List.of("a")).concatWith(Flux.error(failure))))
        .expectNext(List.of("a"))
        .expectErrorMatches(failure::equals)
        .verify(PATIENCE);
    assertThat(app.cache("lists").get(id)).isNull();
  }

  @Test
  void anEvictingFluxStreamsEveryElementAndEvictsAtItsEnd() {
    catalog.save(id, () -> "old");
    Sinks.Many<String> rows = Sinks.many().unicast().onBackpressureBuffer();
    StepVerifier.create(catalog.changeFlux(id, rows.asFlux()))
        .then(() -> rows.tryEmitNext("a"))
        .expectNext("a")
        .then(() -> rows.tryEmitNext("b"))
        .expectNext("b")
        .then(() -> assertThat(app.stored(ITEMS, id)).isEqualTo("old"))
        .then(rows::tryEmitComplete)
        .expectComplete()
        .verify(PATIENCE);
    assertThat(app.stored(ITEMS, id)).isNull();
  }

  @Test
  void aChainThatEvictsAndThenReadsMissesAndLeavesTheEventLoopFree() {
    Scheduler loop = Schedulers.newSingle("event-loop");
    try {
      for (Mono<?> evict :
          List.of(
              catalog.changeMono(id, Mono.empty()),
              Mono.fromRunnable(() -> catalog.evict(id)),
              Mono.fromRunnable(() -> app.cache(ITEMS).evict(id)))) {
        catalog.save(id, () -> "old");
        redis().freeze();
        CompletableFuture<String> read;
        try {
          read = evict.then(catalog.findMono(id, Mono.just("new"))).subscribeOn(loop).toFuture();
          // Redis answers nothing until the loop has run another task, and Molt waits longer.
          Mono.just("free").publishOn(loop).block(Duration.ofSeconds(4));
        } finally {
          redis().thaw();
        }
        assertThat(read.join()).isEqualTo("new");
      }
    } finally {
      loop.dispose();
    }
  }

  private static final ThreadLocal<String> tenant = new ThreadLocal<>();

  private static CompletableFuture<String> asTenant(
      String name, Supplier<CompletableFuture<String>> call) {
    tenant.set(name);
    try {
      return call.get();
    } finally {
      tenant.remove();
    }
  }

  @Test
  void aFutureMethodSeesItsCallersContextAlsoAfterWaitingForALoadThatFails() {
    Supplier<CompletableFuture<String>> body =
        () -> CompletableFuture.completedFuture("for " + tenant.get());
    assertThat(asTenant("acme", () -> catalog.findFuture(fresh(), body)).join())
        .isEqualTo("for acme");

    CompletableFuture<String> failing = new CompletableFuture<>();
    var holder = catalog.findFuture(id, () -> failing);
    long waits = app.count(Catalog.ITEMS, CacheEvent.WAIT);
    var waiter =
        Instance.inBackground(() -> asTenant("globex", () -> catalog.findFuture(id, body)).join());
    eventually(() -> app.count(Catalog.ITEMS, CacheEvent.WAIT) > waits);
    failing.completeExceptionally(new IllegalStateException());

    assertThat(waiter.join()).isEqualTo("for globex");
    assertThat(holder).failsWithin(Instance.PATIENCE);
  }

  @Test
  void aThreadDoesNotBlockForItsOwnLoadAndStoresNothingThatRanWithoutItsContext() {
    CompletableFuture<String> failing = new CompletableFuture<>();
    var holder = catalog.findFuture(id, () -> failing);
    var second = catalog.findFuture(id, () -> CompletableFuture.completedFuture("as nobody"));
    assertThat(second).isNotDone();

    failing.completeExceptionally(new IllegalStateException());

    assertThat(holder).failsWithin(Instance.PATIENCE);
    assertThat(second.join()).isEqualTo("as nobody");
    assertThat(app.stored(Catalog.ITEMS, id)).isNull();
  }
}
