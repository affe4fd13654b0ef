package dev.molt.spring;

import static dev.molt.spring.Instance.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.CacheEvent;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.core.task.TaskDecorator;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A source that has become slow, behind a cache whose values have expired. */
class SoftTimeoutTest implements Instance.InPlace {
  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

  private final Source source = new Source();
  private Instance app;

  static class Source {
    final AtomicInteger loads = new AtomicInteger();
    volatile CompletableFuture<String> answer = CompletableFuture.completedFuture("old");
    volatile String tenant;

    String read() {
      tenant = TENANT.get();
      loads.incrementAndGet();
      return answer.orTimeout(60, TimeUnit.SECONDS).join();
    }
  }

  static class Rates {
    private final Source source;

    Rates(Source source) {
      this.source = source;
    }

    @Cacheable("rates")
    public String blocking() {
      return source.read();
    }

    @Cacheable("rates")
    public CompletableFuture<String> future() {
      return Instance.inBackground(source::read);
    }

    @Cacheable("rates")
    public Mono<String> mono() {
      return Mono.fromSupplier(source::read).subscribeOn(Schedulers.boundedElastic());
    }
  }

  private void start(Consumer<Instance.Builder> more) {
    Instance.Builder builder =
        Instance.of(Instance.fresh())
            .laidOutFor(this)
            .bean(Source.class, source)
            .cache(
                "rates",
                cache ->
                    cache
                        .staleIfError(Duration.ofHours(1))
                        .softTimeout(Duration.ofMillis(20))
                        .earlyRefresh(false)
                        .ttlOf(
                            (key, value) ->
                                value.equals("old") ? Duration.ofMillis(1) : Duration.ofHours(1)));
    more.accept(builder);
    app = builder.start(Rates.class);
  }

  @AfterEach
  void stop() {
    app.close();
    TENANT.remove();
  }

  private String read(String way) {
    Rates rates = app.bean(Rates.class);
    return switch (way) {
      case "future" -> rates.future().join();
      case "mono" -> rates.mono().block();
      case "core" -> (String) app.manager().getMoltCache("rates").get(1, key -> source.read());
      default -> rates.blocking();
    };
  }

  /** Stores a value that expires at once, and lets the source hang. */
  private void slowDown(String way) {
    assertThat(read(way)).isEqualTo("old");
    source.answer = new CompletableFuture<>();
  }

  @ParameterizedTest
  @ValueSource(strings = {"blocking", "future", "mono", "core"})
  void everyCallerGetsTheExpiredValueWhileOneLoadGoesOnAndFills(String way) {
    start(builder -> {});
    slowDown(way);
    eventually(() -> read(way).equals("old") && source.loads.get() == 2);
    assertThat(Instance.elsewhere(() -> read(way))).isEqualTo("old");
    assertThat(app.count("rates", CacheEvent.SOFT_TIMEOUT)).isGreaterThanOrEqualTo(2);

    source.answer.complete("new");
    eventually(() -> read(way).equals("new"));
    assertThat(source.loads).hasValue(2);
  }

  @Test
  void anEvictedValueIsNotServed() {
    start(builder -> {});
    slowDown("blocking");
    app.cache("rates").clear();
    CompletableFuture<String> caller = Instance.inBackground(() -> read("blocking"));
    source.answer.completeOnTimeout("new", 200, TimeUnit.MILLISECONDS);
    assertThat(caller.join()).isEqualTo("new");
  }

  private String readAsAcme() {
    TENANT.set("acme");
    try {
      return read("blocking");
    } finally {
      TENANT.remove();
    }
  }

  private static void withTenants(Instance.Builder builder) {
    builder
        .property("molt.caches.rates.scopes", "tenant")
        .bean(ScopeResolver.class, name -> TENANT.get());
    TENANT.set("acme");
  }

  @Test
  void aLoadNeverRunsWithoutItsCallersTenant() {
    start(SoftTimeoutTest::withTenants);
    slowDown("blocking");
    source.answer.completeOnTimeout("new", 200, TimeUnit.MILLISECONDS);
    eventually(() -> readAsAcme().equals("new"));
    assertThat(source.tenant).isEqualTo("acme");
    assertThat(app.count("rates", CacheEvent.SOFT_TIMEOUT)).isZero();
  }

  @Test
  void aTaskDecoratorCarriesTheTenant() {
    TaskDecorator carrying =
        task -> {
          String tenant = TENANT.get();
          return () -> {
            TENANT.set(tenant);
            task.run();
            TENANT.remove();
          };
        };
    start(builder -> withTenants(builder.bean(TaskDecorator.class, carrying)));
    slowDown("blocking");
    eventually(() -> readAsAcme().equals("old") && source.loads.get() == 2);
    assertThat(source.tenant).isEqualTo("acme");
    source.answer.complete("new");
  }
}
