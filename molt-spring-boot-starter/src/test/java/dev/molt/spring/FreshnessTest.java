package dev.molt.spring;

import static dev.molt.spring.Instance.elsewhere;
import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.ttlMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;

/** {@link CacheTtl}, stale-if-error and refresh-after on annotated methods. */
class FreshnessTest {
  private static final Instance app =
      Instance.of(fresh())
          .property("rates.ttl", " 45 s ")
          .cache("stale", c -> c.ttl(Duration.ofMillis(50)).staleIfError(Duration.ofMinutes(5)))
          .cache("soft", c -> c.refreshAfter(Duration.ofMillis(20)))
          .start(Shop.class);

  private final Shop shop = app.bean(Shop.class);
  private final String id = fresh();

  static class Shop {
    @Cacheable("rates")
    @CacheTtl("${rates.ttl}")
    public String rate(String id) {
      return "rate";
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

  @AfterAll
  static void stop() {
    app.close();
  }

  @Test
  void anAnnotationSetsTheTtl() {
    shop.rate(id);
    assertThat(app.stored("rates", id)).isEqualTo("rate");
    assertThat(ttlMillis(id)).isBetween(20_000L, 45_000L);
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
