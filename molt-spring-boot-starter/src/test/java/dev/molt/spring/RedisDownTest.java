package dev.molt.spring;

import static dev.molt.spring.Catalog.ITEMS;
import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.redis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.CacheEvent;
import dev.molt.testkit.FaultyProxy;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class RedisDownTest {

  @Test
  void everyKindOfCallReturnsItsValueAndItsInvalidationsLandLater() {
    String service = fresh();
    try (FaultyProxy proxy = FaultyProxy.to(redis().port());
        Instance app =
            Instance.of(service)
                .molt(m -> m.redis(proxy.url()))
                .bean(DataSource.class, Rows.h2())
                .start(Rows.InTransactions.class, Rows.class, Catalog.class);
        Instance other = Instance.of(service).start(Catalog.class)) {
      Catalog catalog = app.bean(Catalog.class);
      Rows rows = app.bean(Rows.class);
      rows.save("row", "old");
      catalog.save("item", () -> "old");
      proxy.refuse();
      proxy.dropConnections();

      assertThat(catalog.find("a", () -> "plain")).isEqualTo("plain");
      assertThat(catalog.findSync("a", () -> "sync")).isEqualTo("sync");
      assertThat(catalog.findFuture("a", () -> completedFuture("future")).join())
          .isEqualTo("future");
      assertThat(catalog.findMono("a", Mono.just("mono")).block()).isEqualTo("mono");
      assertThat(catalog.findMonoSync("a", Mono.just("sync mono")).block()).isEqualTo("sync mono");
      assertThat(catalog.findFlux("a", Flux.just(List.of("flux"))).blockLast())
          .containsExactly("flux");
      assertThat(catalog.saveMono("a", Mono.just("put")).block()).isEqualTo("put");
      String saved =
          new TransactionTemplate(app.bean(PlatformTransactionManager.class))
              .execute(
                  tx -> {
                    String name = rows.save("row", "new");
                    catalog.evict("item");
                    return name;
                  });
      assertThat(saved).isEqualTo("new");
      assertThat(rows.find("row")).isEqualTo("new");
      assertThat(app.count(ITEMS, CacheEvent.ERROR)).isPositive();
      assertThat(other.stored(Rows.ROWS, "row")).isEqualTo("old");

      proxy.heal();
      eventually(
          () -> other.stored(Rows.ROWS, "row") == null && other.stored(ITEMS, "item") == null);
    }
  }
}
