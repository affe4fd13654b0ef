package dev.molt.spring;

import static dev.molt.spring.Instance.elsewhere;
import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.runElsewhere;
import static dev.molt.spring.Instance.ttlMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;

/** Scopes, tags, TTLs, bulk reads and freshness through annotations. */
class FeaturesTest {
  private static final ThreadLocal<Map<String, String>> scopes = ThreadLocal.withInitial(Map::of);
  private static final Instance app =
      Instance.of(fresh())
          .property("rates.ttl", " 45 s ")
          .cache("prices", c -> c.scopes("tenant").variants("locale"))
          .cache("stale", c -> c.ttl(Duration.ofMillis(50)).staleIfError(Duration.ofMinutes(5)))
          .cache("soft", c -> c.refreshAfter(Duration.ofMillis(20)))
          .start(Shop.class, Resolver.class);

  private final Shop shop = app.bean(Shop.class);
  private final List<Collection<String>> asked = new ArrayList<>();
  private final String id = fresh();

  static class Resolver implements ScopeResolver {
    @Override
    public String resolve(String name) {
      return scopes.get().get(name);
    }

    @Override
    public String resolve(String name, Map<Object, Object> context) {
      return (String) context.get(name);
    }
  }

  static class Shop {
    @Cacheable(cacheNames = "prices", key = "#id")
    public String price(String id, String value) {
      return value;
    }

    @Cacheable(cacheNames = "prices", key = "#id")
    public Mono<String> priceMono(String id, String value) {
      return Mono.just(value);
    }

    @CacheEvict(cacheNames = "prices", key = "#id")
    public void reprice(String id, Runnable body) {
      body.run();
    }

    @CacheEvict(cacheNames = "prices", allEntries = true)
    public void repriceAll() {}

    @Cacheable(cacheNames = "pages", key = "#id")
    @CacheTags("'product:' + #id")
    public String page(String id, Supplier<String> body) {
      return body.get();
    }

    @CachePut(cacheNames = "pages", key = "#id")
    @CacheTags("'product:' + #id")
    public String savePage(String id, String value) {
      return value;
    }

    @Cacheable(cacheNames = "bundles", key = "#ids")
    @CacheTags("#ids.![ 'product:' + #this ]")
    public String bundle(List<String> ids, String value) {
      return value;
    }

    @Cacheable(cacheNames = "pages", key = "#id")
    @CacheTags("'product:' + #typo")
    public String mistyped(String id) {
      return id;
    }

    @InvalidateTags("'product:' + #id")
    public void update(String id) {}

    @InvalidateTags("'product:' + #result")
    public Mono<String> updateMono(String id) {
      return Mono.just(id);
    }

    @Cacheable("rates")
    @CacheTtl("${rates.ttl}")
    public String rate(String id) {
      return "rate";
    }

    @Cacheable(cacheNames = "products", key = "#id")
    public Optional<String> find(String id, String value) {
      return Optional.ofNullable(value);
    }

    @CacheableAll(value = "products", key = "#id")
    @CacheTtl("2h")
    public Map<String, String> findAll(
        Collection<String> ids, Function<Collection<String>, Map<String, String>> body) {
      return body.apply(ids);
    }

    @Cacheable("numbers")
    public String number(long id) {
      return fresh();
    }

    @CacheableAll("numbers")
    public Map<Long, String> numbers(Set<Long> ids) {
      return ids.stream().collect(Collectors.toMap(one -> one, one -> fresh()));
    }

    @CacheableAll(value = "pages", key = "#id")
    @CacheTags("'product:' + #id")
    public Map<String, String> pages(List<String> ids, String value) {
      return ids.stream().collect(Collectors.toMap(one -> one, one -> value));
    }

    @Cacheable(cacheNames = "stale", key = "#id")
    public Optional<String> stale(String id, Supplier<String> body) {
      return Optional.of(body.get());
    }

    @Cacheable(cacheNames = "stale", key = "#id")
    public Mono<String> staleMono(String id, Mono<String> body) {
      return body;
    }

    @Cacheable(cacheNames = "stale", key = "#id")
    public CompletableFuture<String> staleFuture(String id, CompletableFuture<String> body) {
      return body;
    }

    @Cacheable(cacheNames = "soft", key = "#id")
    public String soft(String id, Supplier<String> body) {
      return body.get();
    }
  }

  @AfterEach
  void leaveScopes() {
    scopes.remove();
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  private String price(String tenant, String locale, String value) {
    scopes.set(Map.of("tenant", tenant, "locale", locale));
    return shop.price(id, value);
  }

  @Test
  void scopesKeepTenantsApartAndAnEvictReachesEveryVariant() {
    price("a", "en", "a-en");
    price("a", "de", "a-de");
    price("b", "en", "b-en");
    assertThat(price("a", "de", "miss")).isEqualTo("a-de");
    scopes.set(Map.of("tenant", "a"));
    shop.reprice(id, () -> {});
    assertThat(
            List.of(price("a", "en", "miss"), price("a", "de", "miss"), price("b", "en", "miss")))
        .containsExactly("miss", "miss", "b-en");
  }

  @Test
  void aClearReachesTheCallersTenantOrWithoutOneEveryTenant() {
    price("b", "en", "b");
    price("a", "en", "a");
    shop.repriceAll();
    assertThat(List.of(price("a", "en", "a2"), price("b", "en", "miss")))
        .containsExactly("a2", "b");
    app.manager().clearScope("tenant", "b");
    assertThat(List.of(price("a", "en", "miss"), price("b", "en", "b2")))
        .containsExactly("a2", "b2");
    scopes.remove();
    shop.repriceAll();
    assertThat(List.of(price("a", "en", "miss"), price("b", "en", "miss"))).containsOnly("miss");
  }

  @Test
  void aCallWithoutItsScopeIsRefusedBeforeTheMethodRuns() {
    assertThatThrownBy(() -> shop.price(id, "")).hasMessageContaining("'tenant'");
    assertThatThrownBy(() -> shop.reprice(id, Catalog::never))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("'tenant'");
    assertThatThrownBy(() -> app.cache("prices").get(id)).hasMessageContaining("'tenant'");
  }

  @Test
  void aSubscribersContextGivesItsScopes() {
    price("b", "en", "b");
    price("a", "en", "a");
    Mono<String> price = shop.priceMono(id, "miss");
    assertThat(price.block()).isEqualTo("a");
    assertThat(price.contextWrite(context -> context.put("tenant", "b")).block()).isEqualTo("b");
  }

  @Test
  void aTagReachesItsEntriesInEveryCacheAndNoOthers() {
    String other = fresh();
    shop.page(id, () -> "draft");
    shop.savePage(id, "page");
    shop.page(other, () -> "other");
    shop.bundle(List.of(other, id), "bundle");
    assertThat(shop.page(id, Catalog::never)).isEqualTo("page");
    assertThat(shop.bundle(List.of(other, id), "miss")).isEqualTo("bundle");
    shop.update(id);
    assertThat(shop.page(id, () -> "miss")).isEqualTo("miss");
    assertThat(shop.bundle(List.of(other, id), "miss")).isEqualTo("miss");
    assertThat(shop.page(other, Catalog::never)).isEqualTo("other");
    shop.updateMono(other).block();
    assertThat(shop.page(other, () -> "miss")).isEqualTo("miss");
  }

  @Test
  void aSlowReaderCannotRestoreAValueWhoseTagWasInvalidated() {
    shop.page(
        id,
        () -> {
          runElsewhere(() -> app.manager().invalidateTag("product:" + id));
          return "old";
        });
    assertThat(shop.page(id, () -> "new")).isEqualTo("new");
  }

  @Test
  void aTagWithAnUnknownVariableIsAnError() {
    assertThatThrownBy(() -> shop.mistyped(id)).hasMessageContaining("mistyped has no #typo");
  }

  @Test
  void anAnnotationSetsTheTtl() {
    shop.rate(id);
    assertThat(app.stored("rates", id)).isEqualTo("rate");
    assertThat(ttlMillis(id)).isBetween(20_000L, 45_000L);
  }

  private Map<String, String> findAll(String... ids) {
    return shop.findAll(
        List.of(ids),
        missing -> {
          asked.add(missing);
          return missing.stream()
              .filter(one -> !one.startsWith("none"))
              .collect(Collectors.toMap(one -> one, one -> "bulk"));
        });
  }

  @Test
  void aBulkMethodLoadsOnlyTheMissesAndSharesEntriesWithTheSingleOne() {
    String cached = fresh();
    String absent = "none" + fresh();
    shop.find(cached, "single");
    assertThat(findAll(id, absent, cached, id))
        .containsExactly(Map.entry(id, "bulk"), Map.entry(cached, "single"));
    assertThat(findAll(absent, id)).containsOnlyKeys(id);
    assertThat(findAll()).isEmpty();
    assertThat(asked)
        .singleElement()
        .satisfies(ids -> assertThat(ids).containsExactlyInAnyOrder(id, absent));
    assertThat(shop.find(id, "miss")).contains("bulk");
    assertThat(shop.find(absent, "miss")).isEmpty();
    assertThat(ttlMillis(id)).isGreaterThan(3_600_000L);
  }

  @Test
  void aBulkMethodsDefaultKeyIsThatOfASingleArgument() {
    String one = shop.number(1);
    Map<Long, String> numbers = shop.numbers(Set.of(1L, 2L));
    assertThat(numbers).containsEntry(1L, one).containsEntry(2L, shop.number(2));
  }

  @Test
  void aBulkMethodTagsEachEntryAndKeepsItsException() {
    String other = fresh();
    shop.pages(List.of(id, other), "old");
    shop.update(id);
    assertThat(shop.pages(List.of(id, other), "new"))
        .containsExactly(Map.entry(id, "new"), Map.entry(other, "old"));
    IllegalStateException failure = new IllegalStateException();
    assertThatThrownBy(
            () ->
                shop.findAll(
                    List.of(id),
                    ids -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(app.hasToWait("products", id)).isFalse();
  }

  @Test
  void anExpiredValueStandsInForAFailureUntilItIsEvicted() {
    IllegalStateException failure = new IllegalStateException();
    Supplier<String> failing =
        () -> {
          throw failure;
        };
    // On a slow machine a value may expire before it is stored.
    eventually(
        () -> shop.stale(id, () -> "old").isPresent() && "old".equals(app.stored("stale", id)));
    eventually(() -> app.stored("stale", id) == null);
    assertThat(shop.stale(id, failing)).contains("old");
    assertThat(shop.staleMono(id, Mono.error(failure)).block()).isEqualTo("old");
    assertThat(shop.staleFuture(id, CompletableFuture.failedFuture(failure)).join())
        .isEqualTo("old");
    app.cache("stale").evict(id);
    assertThatThrownBy(() -> shop.stale(id, failing)).isSameAs(failure);
  }

  @Test
  void oneCallerRefreshesWhileTheOthersGetThePresentValue() {
    shop.soft(id, () -> "old");
    eventually(
        () ->
            shop.soft(
                    id,
                    () -> {
                      assertThat(elsewhere(() -> shop.soft(id, () -> "second refresh")))
                          .isEqualTo("old");
                      return "new";
                    })
                .equals("new"));
    assertThat(app.stored("soft", id)).isEqualTo("new");
  }
}
