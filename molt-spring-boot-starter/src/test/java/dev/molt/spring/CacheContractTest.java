package dev.molt.spring;

import static dev.molt.spring.Instance.elsewhere;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.inBackground;
import static dev.molt.spring.Instance.runElsewhere;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.springframework.cache.Cache;

class CacheContractTest {
  private final Instance app = Instance.sharedBy(this, 1, Catalog.class).get(0);

  private final Cache cache = app.cache("plain");
  private final String key = fresh();

  @AfterAll
  static void stop(TestInfo test) {
    Instance.closeShared(test);
  }

  @Test
  void annotatedCachesAreOpenAtStartUp() {
    assertThat(app.manager().getCacheNames()).contains("items", "first", "second", "lists");
  }

  @Test
  void aManagerWithFixedCachesKnowsNoOthers() {
    MoltCacheManager fixed = new MoltCacheManager(app.manager().getMolt());
    fixed.setCacheNames(List.of("only"));
    assertThat(fixed.getCacheNames()).containsExactly("only");
    assertThat(fixed.getCache("other")).isNull();
    assertThatThrownBy(() -> fixed.getMoltCache("other")).hasMessageContaining("[only]");
  }

  @Test
  void getsWhatWasPutWithItsType() {
    assertThat(cache.get(key)).isNull();
    cache.put(key, "value");
    assertThat(cache.get(key, String.class)).isEqualTo("value");
    assertThatThrownBy(() -> cache.get(key, Long.class))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("java.lang.Long");
    cache.put(key, null);
    assertThat(cache.get(key).get()).isNull();
  }

  @Test
  void aCallableLoadsOnceAndItsFailureIsWrapped() {
    IOException failure = new IOException();
    Callable<String> failing =
        () -> {
          throw failure;
        };
    assertThatThrownBy(() -> cache.get(key, failing))
        .isInstanceOf(Cache.ValueRetrievalException.class)
        .cause()
        .isSameAs(failure);
    assertThat(cache.get(key, () -> "loaded")).isEqualTo("loaded");
    assertThat(cache.get(key, failing)).isEqualTo("loaded");
  }

  @Test
  void oneOfManyRacingPutIfAbsentsStores() {
    List<CompletableFuture<Object>> seen =
        IntStream.range(0, 16)
            .mapToObj(
                i ->
                    inBackground(
                        () -> {
                          Cache.ValueWrapper present = cache.putIfAbsent(key, i);
                          return present == null ? "stored" : present.get();
                        }))
            .toList();
    List<Object> results = seen.stream().map(CompletableFuture::join).toList();
    assertThat(results)
        .containsOnlyOnce("stored")
        .containsOnly("stored", results.indexOf("stored"));
  }

  @Test
  void evictIfPresentSaysWhetherThereWasAnEntry() {
    cache.put(key, "value");
    assertThat(cache.evictIfPresent(key)).isTrue();
    assertThat(cache.evictIfPresent(key)).isFalse();
    cache.put(key, "value");
    cache.invalidate();
    assertThat(cache.get(key)).isNull();
  }

  @Test
  void bothRetrievesWork() {
    IOException failure = new IOException();
    assertThat(cache.retrieve(key).join()).isNull();
    assertThatThrownBy(
            () -> cache.retrieve(key, () -> CompletableFuture.failedFuture(failure)).join())
        .cause()
        .isSameAs(failure);
    assertThat(cache.retrieve(key, () -> completedFuture("loaded")).join()).isEqualTo("loaded");
    assertThat(((Cache.ValueWrapper) cache.retrieve(key).join()).get()).isEqualTo("loaded");
  }

  @Test
  void aCancelledRetrieveFreesItsLease() {
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<String> result =
        cache.retrieve(
            key,
            () -> {
              started.complete(null);
              return new CompletableFuture<>();
            });
    started.join();
    result.cancel(false);
    assertThat(app.hasToWait("plain", key)).isFalse();
  }

  @Test
  void changesOnOneThreadTakeEffectInOrder() {
    for (int i = 0; i < 50; i++) {
      assertThat(cache.get(key)).isNull();
      cache.clear();
      cache.put(key, i);
      assertThat(cache.get(key, Integer.class)).isEqualTo(i);
      cache.evict(key);
    }
  }

  @Test
  void thePutAfterAMissCannotRestoreAnEvictedValue() {
    assertThat(cache.get(key)).isNull();
    runElsewhere(() -> cache.evict(key));
    cache.put(key, "old");
    assertThat(cache.get(key)).isNull();
  }

  @Test
  void thePutAfterARetrieveIsFencedOnAnyThread() {
    assertThat(cache.retrieve(key).join()).isNull();
    cache.clear();
    runElsewhere(() -> cache.put(key, "old"));
    assertThat(app.stored("plain", key)).isNull();
  }

  @Test
  void aWritersPutAfterAMissDoesNotLeaveAReadersOlderValue() {
    assertThat(cache.get(key)).isNull();
    elsewhere(() -> cache.get(key, () -> "old"));
    cache.put(key, "new");
    assertThat(app.stored("plain", key)).isNotEqualTo("old");
  }

  @Test
  void readersThatMissTogetherLeaveTheirValue() {
    assertThat(cache.get(key)).isNull();
    runElsewhere(
        () -> {
          assertThat(cache.get(key)).isNull();
          cache.put(key, "same");
        });
    cache.put(key, "same");
    assertThat(app.stored("plain", key)).isEqualTo("same");
  }

  @Test
  void nobodyWaitsForABareMiss() {
    assertThat(cache.get(key)).isNull();
    assertThat(app.hasToWait("plain", key)).isFalse();
  }
}
