package dev.molt.spring;

import static dev.molt.spring.Instance.fresh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.CurrentLoad;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Values that are built from cached values, tags from results, and {@link CacheEvictAll}. */
class DependenciesTest {
  private static final Map<String, String> DATABASE = new ConcurrentHashMap<>();

  private final List<Instance> apps = Instance.sharedBy(this, 2, Products.class, Pages.class);
  private final Products products = apps.get(0).bean(Products.class);
  private final Pages pages = apps.get(1).bean(Pages.class);
  private final String id = fresh();
  private final String other = fresh();

  record Product(String id, String name) implements Serializable {}

  static String query(String id) {
    return DATABASE.getOrDefault(id, "old");
  }

  static class Products {
    @Cacheable("products")
    public String find(String id) {
      return query(id);
    }

    @Cacheable("products")
    public CompletableFuture<String> future(String id) {
      return CompletableFuture.supplyAsync(() -> query(id));
    }

    @Cacheable("products")
    public Mono<String> mono(String id) {
      return Mono.fromSupplier(() -> query(id)).delayElement(Duration.ofMillis(1));
    }

    @Cacheable(cacheNames = "products", unless = "true")
    public String unstored(String id) {
      return query(id);
    }

    @CacheableAll("products")
    public Map<String, String> findAll(Collection<String> ids) {
      return ids.stream().collect(Collectors.toMap(id -> id, DependenciesTest::query));
    }

    @CacheEvict("products")
    public void update(String id) {
      DATABASE.put(id, "new");
    }

    @CachePut(cacheNames = "products", key = "#id")
    public String rename(String id, Products self) {
      DATABASE.put(id, self.find(id) + "er");
      return query(id);
    }

    @CacheEvictAll("products")
    public void updateAll(String reason, List<String> ids) {
      ids.forEach(id -> DATABASE.put(id, "new"));
      ids.clear();
    }

    @CacheEvictAll(
        value = {"products", "searches"},
        ids = "#result",
        key = "#id.id")
    public Flux<Product> updateLater(String... ids) {
      return Flux.just(ids)
          .doOnNext(id -> DATABASE.put(id, "new"))
          .map(id -> new Product(id, "new"));
    }

    @CacheEvictAll(value = "products", ids = "#result.![id]")
    public List<Product> updateAndFail(String id) throws IOException {
      DATABASE.put(id, "new");
      throw new IOException("after the write");
    }

    @InvalidateTags("'product:' + #id")
    public void retag(String id) {
      DATABASE.put(id, "new");
    }
  }

  static class Pages {
    private final AtomicInteger loads = new AtomicInteger();
    final Products products;

    Pages(Products products) {
      this.products = products;
    }

    public int loads() {
      return loads.get();
    }

    @Cacheable(cacheNames = "pages", key = "#key")
    public String blocking(String key, Function<Products, String> body) {
      loads.incrementAndGet();
      return body.apply(products);
    }

    @Cacheable(cacheNames = "pages", key = "#key")
    public CompletableFuture<String> future(
        String key, Function<Products, CompletableFuture<String>> body) {
      loads.incrementAndGet();
      return body.apply(products);
    }

    @Cacheable(cacheNames = "pages", key = "#key")
    public Mono<String> mono(String key, Function<Products, Mono<String>> body) {
      loads.incrementAndGet();
      return body.apply(products);
    }

    @CachePut("pages")
    public String rebuild(String id) {
      return products.find(id);
    }

    @Cacheable(cacheNames = "searches", key = "#text")
    @CacheTags({"#result.!['product:' + id]", "'search:' + #text"})
    public List<Product> search(String text, List<String> ids) {
      loads.incrementAndGet();
      return rows(ids);
    }

    @CachePut(cacheNames = "searches", key = "#text")
    @CacheTags({"#result.!['product:' + id]", "'search:' + #text"})
    public List<Product> searchAgain(String text, List<String> ids) {
      return rows(ids);
    }

    private static List<Product> rows(List<String> ids) {
      return ids.isEmpty()
          ? null
          : new ArrayList<>(ids.stream().map(id -> new Product(id, query(id))).toList());
    }

    @CacheableAll(value = "cards", key = "'card:' + #id")
    @CacheTags("'product:' + #result.id")
    public Map<String, Product> cards(List<String> ids) {
      return ids.stream().collect(Collectors.toMap(id -> id, id -> new Product(id, query(id))));
    }
  }

  @AfterAll
  static void stop(TestInfo test) {
    Instance.closeShared(test);
  }

  static Stream<Named<BiFunction<Pages, String, String>>> pagesOfAProduct() {
    return Stream.of(
        Named.of("blocking", (pages, id) -> pages.blocking(id, all -> all.find(id))),
        Named.of(
            "bulk",
            (pages, id) -> pages.blocking(id, all -> all.findAll(List.of(id, "other")).get(id))),
        Named.of("unless", (pages, id) -> pages.blocking(id, all -> all.unstored(id))),
        Named.of("joined future", (pages, id) -> pages.blocking(id, all -> all.future(id).join())),
        Named.of("blocked Mono", (pages, id) -> pages.blocking(id, all -> all.mono(id).block())),
        Named.of("future", (pages, id) -> pages.future(id, all -> all.future(id)).join()),
        Named.of(
            "future after a future",
            (pages, id) ->
                pages
                    .future(id, all -> all.future(fresh()).thenCompose(first -> all.future(id)))
                    .join()),
        Named.of(
            "carried task",
            (pages, id) ->
                pages
                    .future(
                        id,
                        all ->
                            CompletableFuture.supplyAsync(
                                () -> all.find(id),
                                CurrentLoad.carrying(task -> new Thread(task).start())))
                    .join()),
        Named.of(
            "Mono after a delay",
            (pages, id) ->
                pages
                    .mono(id, all -> Mono.delay(Duration.ofMillis(1)).flatMap(tick -> all.mono(id)))
                    .block()),
        Named.of(
            "blocking call in a Mono",
            (pages, id) -> pages.mono(id, all -> Mono.fromCallable(() -> all.find(id))).block()),
        Named.of(
            "blocking call on a scheduler",
            (pages, id) ->
                pages
                    .mono(
                        id,
                        all ->
                            Mono.fromCallable(() -> all.find(id))
                                .subscribeOn(Schedulers.boundedElastic()))
                    .block()),
        Named.of(
            "blocking call after a Mono",
            (pages, id) ->
                pages
                    .mono(
                        id,
                        all ->
                            all.mono(fresh())
                                .publishOn(Schedulers.boundedElastic())
                                .map(first -> all.find(id)))
                    .block()));
  }

  @ParameterizedTest
  @MethodSource("pagesOfAProduct")
  void aPageIsCachedUntilItsProductIsEvictedElsewhere(BiFunction<Pages, String, String> page) {
    products.find(other);
    for (String missedOrHit : List.of(id, other)) {
      int before = pages.loads();
      assertThat(page.apply(pages, missedOrHit)).isEqualTo("old");
      assertThat(page.apply(pages, missedOrHit)).isEqualTo("old");
      assertThat(pages.loads()).isEqualTo(before + 1);
      products.update(missedOrHit);
      assertThat(page.apply(pages, missedOrHit)).isEqualTo("new");
    }
  }

  @Test
  void aPageThatWasPutGoesWithItsProduct() {
    pages.rebuild(id);
    assertThat(pages.blocking(id, all -> "loaded")).isEqualTo("old");
    products.update(id);
    assertThat(pages.blocking(id, all -> "loaded")).isEqualTo("loaded");
  }

  @Test
  void aPutThatReadsItsOwnKeyIsStoredAndReachesThePage() {
    pages.blocking(id, all -> all.find(id));
    products.rename(id, products);
    DATABASE.put(id, "unseen");
    assertThat(pages.blocking(id, all -> all.find(id))).isEqualTo("older");
  }

  @Test
  void aSearchIsTaggedWithTheProductsThatItShows() {
    String text = fresh();
    pages.search(text, List.of(id));
    products.retag(other);
    assertThat(pages.search(text, List.of())).containsExactly(new Product(id, "old"));
    products.retag(id);
    assertThat(pages.search(text, List.of(id))).containsExactly(new Product(id, "new"));
    apps.get(0).manager().invalidateTag("search:" + text);
    assertThat(pages.search(text, List.of())).isNull();
  }

  @Test
  void aSearchThatWasPutIsHitAndTaggedToo() {
    String text = fresh();
    pages.search(text, List.of(other, other));
    pages.searchAgain(text, List.of(id));
    assertThat(pages.search(text, List.of())).hasSize(1);
    products.retag(id);
    assertThat(pages.search(text, List.of())).isNull();
  }

  @Test
  void eachValueOfABulkReadHasItsOwnTags() {
    pages.cards(List.of(id, other));
    DATABASE.put(other, "unseen");
    products.retag(id);
    assertThat(pages.cards(List.of(id, other)).values())
        .extracting(Product::name)
        .containsExactly("new", "old");
  }

  @Test
  void oneAnnotationEvictsTheKeysOfAnArgumentAndNoOthers() {
    String third = fresh();
    products.findAll(List.of(id, other, third));
    DATABASE.put(third, "unseen");
    products.updateAll("sale", new ArrayList<>(List.of(id, other)));
    assertThat(products.findAll(List.of(id, other, third)).values())
        .containsExactly("new", "new", "old");
  }

  @Test
  void oneAnnotationEvictsTheKeysOfAResultInSeveralCaches() {
    products.findAll(List.of(id, other));
    pages.search(id, List.of(fresh()));
    products.updateLater(id, other).blockLast();
    assertThat(products.findAll(List.of(id, other)).values()).containsOnly("new");
    assertThat(pages.search(id, List.of())).isNull();
  }

  @Test
  void keysThatAFailedMethodDoesNotReturnAreCoveredByAClear() {
    products.find(id);
    assertThatThrownBy(() -> products.updateAndFail(id)).hasMessage("after the write");
    assertThat(products.find(id)).isEqualTo("new");
  }
}
