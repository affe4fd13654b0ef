package dev.molt.spring;

import static dev.molt.spring.Catalog.ITEMS;
import static dev.molt.spring.Instance.PATIENCE;
import static dev.molt.spring.Instance.elsewhere;
import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.inBackground;
import static dev.molt.spring.Instance.ttlMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.CacheEvent;
import dev.molt.testkit.CountingSource;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

class AnnotationsTest {
  private final List<Instance> apps = Instance.sharedBy(this, 4, Catalog.class);

  private final Instance app = apps.get(0);
  private final Catalog here = app.bean(Catalog.class);
  private final Catalog there = apps.get(1).bean(Catalog.class);
  private final CountingSource source = new CountingSource();
  private final String id = fresh();

  @AfterEach
  void release() {
    source.close();
  }

  @AfterAll
  static void stop(TestInfo test) {
    Instance.closeShared(test);
  }

  private String load() {
    return source.load(id);
  }

  private long waits() {
    return apps.stream().mapToLong(one -> one.count(ITEMS, CacheEvent.WAIT)).sum();
  }

  /** Starts callers on all instances, and returns when each of them waits for the holder. */
  private List<CompletableFuture<String>> waiters(int count, Function<Catalog, String> call) {
    long before = waits();
    List<CompletableFuture<String>> callers =
        IntStream.range(0, count)
            .mapToObj(i -> inBackground(() -> call.apply(apps.get(i % 4).bean(Catalog.class))))
            .toList();
    eventually(() -> waits() >= before + count);
    return callers;
  }

  @Test
  void fourInstancesWith64ThreadsEachMakeOneLoad() {
    CyclicBarrier start = new CyclicBarrier(256);
    long before = waits();
    CountingSource.Gate gate = source.holdNextLoad();
    List<CompletableFuture<String>> callers =
        IntStream.range(0, 256)
            .mapToObj(
                i ->
                    inBackground(
                        () -> {
                          Catalog catalog = apps.get(i % 4).bean(Catalog.class);
                          meet(start);
                          return catalog.find(id, this::load);
                        }))
            .toList();
    gate.awaitHeld();
    eventually(() -> waits() >= before + 64);
    gate.release();
    assertThat(callers.stream().map(CompletableFuture::join)).containsOnly(source.current(id));
    assertThat(source.loads()).isEqualTo(1);
  }

  private static void meet(CyclicBarrier barrier) {
    try {
      barrier.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (Exception e) {
      throw new AssertionError("The callers did not run side by side", e);
    }
  }

  @Test
  void aHolderThatThrowsFreesItsLeaseAndKeepsItsException() {
    IOException failure = new IOException();
    assertThatThrownBy(
            () ->
                here.findOrThrow(
                    id,
                    () -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(app.hasToWait(ITEMS, id)).isFalse();
  }

  @Test
  void theWaitersOfAHolderThatThrowsShareOneNewLoad() {
    CountingSource.Gate gate = source.holdNextLoad();
    CompletableFuture<String> holder =
        inBackground(
            () ->
                here.find(
                    id,
                    () -> {
                      throw new IllegalStateException(load());
                    }));
    gate.awaitHeld();
    List<CompletableFuture<String>> waiters = waiters(12, catalog -> catalog.find(id, this::load));
    gate.release();
    assertThatThrownBy(holder::join).hasCauseInstanceOf(IllegalStateException.class);
    assertThat(waiters.stream().map(CompletableFuture::join)).containsOnly(source.current(id));
    assertThat(source.loads()).isEqualTo(2);
  }

  @Test
  void theWaitersOfAVetoedHolderLoadSideBySideAndNeverGetItsValue() {
    CountingSource.Gate gate = source.holdNextLoad();
    CompletableFuture<String> holder =
        inBackground(() -> here.findUnlessPrivate(id, () -> "private " + load()));
    gate.awaitHeld();
    CyclicBarrier together = new CyclicBarrier(24);
    List<CompletableFuture<String>> waiters =
        waiters(
            24,
            catalog ->
                catalog.findUnlessPrivate(
                    id,
                    () -> {
                      meet(together);
                      return "private to " + Thread.currentThread().getId();
                    }));
    gate.release();
    assertThat(waiters.stream().map(CompletableFuture::join))
        .doesNotHaveDuplicates()
        .doesNotContain(holder.join());
    assertThat(app.stored(ITEMS, id)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"evict,false", "clear,false", "put,false", "evict,true", "clear,true", "put,true"})
  void aSlowReaderNeitherLeavesNorSharesItsOldValue(String invalidation, boolean sync) {
    CountingSource.Gate gate = source.holdNextLoad();
    CompletableFuture<String> slow =
        inBackground(() -> sync ? here.findSync(id, this::load) : here.find(id, this::load));
    gate.awaitHeld();
    String updated = source.update(id);
    switch (invalidation) {
      case "evict" -> there.evict(id);
      case "clear" -> there.clear();
      default -> there.save(id, () -> updated);
    }
    assertThat(here.findUnlessPrivate(id, () -> "private")).isIn("private", updated);
    gate.release();
    assertThat(slow.join()).isNotEqualTo(updated);
    assertThat(here.find(id, this::load)).isEqualTo(updated);
    assertThat(there.find(id, this::load)).isEqualTo(updated);
  }

  @Test
  void twoRacingWritersCannotLeaveTheOlderValue() {
    here.save(
        id,
        () -> {
          elsewhere(() -> there.save(id, () -> "newer"));
          return "older";
        });
    assertThat(app.stored(ITEMS, id)).isNotEqualTo("older");
  }

  @Test
  void aKeyFromTheResultStoresUnlessAnotherWriterCameBetween() {
    Catalog.Item item = new Catalog.Item(id, "older");
    here.create(() -> item);
    assertThat(app.stored(ITEMS, id)).isEqualTo(item);
    here.create(
        () -> {
          elsewhere(() -> there.create(() -> new Catalog.Item(id, "newer")));
          return item;
        });
    assertThat(app.stored(ITEMS, id)).isNotEqualTo(item);
  }

  @Test
  void aPutsKeyIsTheOneAfterTheMethod() {
    Catalog.Draft draft = new Catalog.Draft();
    here.publish(draft, id);
    assertThat(app.stored(ITEMS, id)).isEqualTo("published");
    String other = fresh();
    here.publish(draft, other);
    assertThat(app.stored(ITEMS, other)).isEqualTo("published");
  }

  @Test
  void aVetoedPutLeavesTheEntry() {
    here.save(id, () -> "public");
    here.save(id, () -> "private");
    assertThat(there.find(id, Catalog::never)).isEqualTo("public");
  }

  @Test
  void aPutWhoseConditionCannotHoldLetsAHitThrough() {
    assertThat(here.findOrRefresh(id, false, () -> "first")).isEqualTo("first");
    assertThat(here.findOrRefresh(id, false, Catalog::never)).isEqualTo("first");
    assertThat(here.findOrRefresh(id, true, () -> "second")).isEqualTo("second");
    assertThat(there.find(id, Catalog::never)).isEqualTo("second");
  }

  @Test
  void anOptionalSharesItsEntryWithThePlainValue() {
    here.findOptional(id, () -> "value");
    assertThat(here.find(id, Catalog::never)).isEqualTo("value");
    assertThat(here.findOptional(id, Catalog::never)).contains("value");
  }

  @Test
  void aMissFillsEveryCacheAndAHitInTheSecondFreesTheFirst() {
    here.findInTwo(id, () -> "value");
    assertThat(app.stored("first", id)).isEqualTo("value");
    app.cache("first").evict(id);
    assertThat(here.findInTwo(id, Catalog::never)).isEqualTo("value");
    assertThat(here.findStageInTwo(id, Catalog::never).toCompletableFuture().join())
        .isEqualTo("value");
    assertThat(app.hasToWait("first", id)).isFalse();
  }

  @Test
  void aMethodThatCallsItselfDoesNotWaitForItsOwnLease() {
    long before = waits();
    assertThat(here.find(id, () -> here.find(id, () -> "inner"))).isEqualTo("inner");
    assertThat(here.findMono(id + 1, here.findMono(id + 1, Mono.just("inner"))).block())
        .isEqualTo("inner");
    assertThat(waits()).isEqualTo(before);
  }

  @Test
  void withSyncOneSlowKeyHoldsUpNoOtherAndTheTtlIsTheSame() {
    CountingSource.Gate gate = source.holdNextLoad();
    CompletableFuture<String> slow = inBackground(() -> here.findSync(id, this::load));
    gate.awaitHeld();
    String other = fresh();
    assertThat(here.findSync(other, () -> "other")).isEqualTo("other");
    assertThat(slow).isNotDone();
    assertThat(app.stored(ITEMS, other)).isEqualTo("other");
    assertThat(ttlMillis(other)).isBetween(480_000L, 600_000L);
  }

  @Test
  void anUncheckedExceptionSkipsTheEvictAndACheckedOneDoesNot() {
    here.save(id, () -> "value");
    assertThatThrownBy(
            () ->
                here.change(
                    id,
                    () -> {
                      throw new IllegalArgumentException();
                    }))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(app.stored(ITEMS, id)).isEqualTo("value");
    assertThatThrownBy(
            () ->
                here.change(
                    id,
                    () -> {
                      throw new IOException();
                    }))
        .isInstanceOf(IOException.class);
    assertThat(app.stored(ITEMS, id)).isNull();
  }

  @Test
  void anEarlyEvictIsDoneBeforeTheMethodAndKeepsWhatItPuts() {
    here.save(id, () -> "old");
    here.evictFirst(
        id,
        () -> {
          assertThat(apps.get(1).stored(ITEMS, id)).isNull();
          app.cache(ITEMS).put(id, "new");
        });
    assertThat(app.stored(ITEMS, id)).isEqualTo("new");
  }

  @Test
  void aBypassReadsTheSourceStoresNothingAndStillEvicts() {
    here.save(id, () -> "cached");
    assertThat(app.manager().bypass(() -> here.find(id, () -> "source"))).isEqualTo("source");
    assertThat(app.manager().bypass(() -> here.findMono(id, Mono.just("source"))).block())
        .isEqualTo("source");
    assertThat(app.stored(ITEMS, id)).isEqualTo("cached");
    app.manager().bypass(() -> here.save(id, () -> "saved"));
    assertThat(there.find(id, Catalog::never)).isEqualTo("saved");
  }

  @Test
  void notFoundForOneReturnTypeIsAMissForAnother() {
    assertThat(here.findNumber(id, () -> null)).isEmpty();
    assertThat(here.findNumber(id, () -> 1)).isEmpty();
    assertThat(app.cache(Catalog.ITEMS).get(id)).isNotNull();

    assertThat(here.find(id, () -> "loaded")).isEqualTo("loaded");
  }

  @Test
  void loadsAndPutsThatStoreNothingLeaveALeaseForSecondsOnly() {
    try (RedisServer own = RedisServer.start();
        Instance alone =
            Instance.of(Instance.fresh())
                .molt(molt -> molt.redis(own.url()))
                .start(Catalog.class)) {
      alone.bean(Catalog.class).findUnlessPrivate("read", () -> "private");
      alone.bean(Catalog.class).save("put", () -> "private");

      Instance.eventually(
          () ->
              own.keys().stream()
                      .filter(key -> key.contains("}:l:"))
                      .filter(key -> own.commands().pttl(key) <= 5_000)
                      .count()
                  == 2);
    }
  }
}
