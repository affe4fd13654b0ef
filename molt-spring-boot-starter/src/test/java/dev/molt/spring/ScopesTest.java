package dev.molt.spring;

import static dev.molt.spring.Instance.fresh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;

/** Scopes and variants, as a {@link ScopeResolver} gives them to annotated methods. */
class ScopesTest {
  private static final ThreadLocal<Map<String, String>> scopes = ThreadLocal.withInitial(Map::of);
  private static final Instance app =
      Instance.of(fresh())
          .cache("prices", c -> c.scopes("tenant").variants("locale"))
          .start(Shop.class, Resolver.class);

  private final Shop shop = app.bean(Shop.class);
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

    @CacheEvict(cacheNames = "prices", allEntries = true)
    @ClearScope("Tenant")
    public void repriceOwn() {}
  }

  @AfterAll
  static void stop() {
    app.close();
  }

  @AfterEach
  void leaveScopes() {
    scopes.remove();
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
  void aClearReachesEveryTenantWhoeverStartsIt() {
    for (Runnable clear :
        List.<Runnable>of(
            shop::repriceAll, app.cache("prices")::clear, app.cache("prices")::invalidate)) {
      price("b", "en", "old");
      price("admin", "en", "old");
      clear.run();
      assertThat(price("b", "en", "new")).isEqualTo("new");
      app.manager().clearScope("tenant", "b");
    }
  }

  @Test
  void aClearOfTheCallersScopeReachesThatTenantOrWithoutOneEveryTenant() {
    price("b", "en", "b");
    price("a", "en", "a");
    shop.repriceOwn();
    assertThat(List.of(price("a", "en", "a2"), price("b", "en", "miss")))
        .containsExactly("a2", "b");
    app.manager().clearScope("tenant", "b");
    assertThat(List.of(price("a", "en", "miss"), price("b", "en", "b2")))
        .containsExactly("a2", "b2");
    scopes.remove();
    shop.repriceOwn();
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
}
