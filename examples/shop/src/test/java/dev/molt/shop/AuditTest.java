package dev.molt.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.molt.spi.CacheEvent;
import dev.molt.spring.MoltCacheManager;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.annotation.Transactional;

@ExtendWith(OutputCaptureExtension.class)
class AuditTest {
  private static final int RACED_PRODUCTS = 3;

  /** {@link Catalog#changePrice} after someone removed its {@code @CacheEvict}. */
  static class ForgetfulCatalog {
    private final ProductRepository products;

    ForgetfulCatalog(ProductRepository products) {
      this.products = products;
    }

    @Transactional
    public boolean changePrice(long id, long cents) {
      return products.setPrice(id, cents) > 0;
    }
  }

  /**
   * An alarm comes a fixed time after its suspicion. So once the real one is in, every false one
   * from the races before it would be in too.
   */
  @Test
  void auditIgnoresRacingUpdatesAndFindsARemovedEvict(CapturedOutput log) {
    try (RedisServer redis = RedisServer.start();
        var shop =
            new SpringApplicationBuilder(ShopApplication.class, ForgetfulCatalog.class)
                .run(
                    "--server.port=0",
                    "--spring.data.redis.url=" + redis.url(),
                    "--molt.redis.read-timeout=5s",
                    "--molt.redis.write-timeout=10s",
                    "--molt.caches.products.audit=1")) {
      Catalog catalog = shop.getBean(Catalog.class);
      raceUpdatesAgainstReads(shop, catalog);

      long oldPrice = catalog.find(42).orElseThrow().priceCents();
      shop.getBean(ForgetfulCatalog.class).changePrice(42, oldPrice + 1);
      catalog.find(42);

      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () -> assertThat(log.getAll()).containsPattern("differs.*products.*:42\\b"));
      assertThat(count(shop, CacheEvent.AUDIT_STALE)).isOne();
    }
  }

  private static void raceUpdatesAgainstReads(ApplicationContext shop, Catalog catalog) {
    AtomicLong updates = new AtomicLong();
    Runnable reader =
        () -> {
          for (long n = 0; updates.get() < 300 || count(shop, CacheEvent.AUDIT) < 1000; n++) {
            assertThat(catalog.find(1 + n % RACED_PRODUCTS)).isPresent();
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      CompletableFuture<Void> readers =
          CompletableFuture.allOf(
                  CompletableFuture.runAsync(reader, threads),
                  CompletableFuture.runAsync(reader, threads))
              .orTimeout(120, TimeUnit.SECONDS);
      while (!readers.isDone()) {
        long n = updates.incrementAndGet();
        catalog.changePrice(1 + n % RACED_PRODUCTS, n);
      }
      readers.join();
    } finally {
      threads.shutdownNow();
    }
  }

  private static long count(ApplicationContext shop, CacheEvent event) {
    return shop.getBean(MoltCacheManager.class).getMoltCache("products").stats().count(event);
  }
}
