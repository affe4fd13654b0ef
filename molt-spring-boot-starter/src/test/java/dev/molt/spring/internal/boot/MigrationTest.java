package dev.molt.spring.internal.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;

/** An instance on RedisCacheManager and one on Molt in the compact layout, side by side. */
class MigrationTest {

  static class Prices {
    private final Map<String, Integer> table;

    Prices(Map<String, Integer> table) {
      this.table = table;
    }

    @Cacheable("prices")
    public Integer find(String shop, List<Long> ids) {
      return table.get(shop);
    }

    @CacheEvict(
        cacheNames = "prices",
        key = "new org.springframework.cache.interceptor.SimpleKey(#shop, #ids)")
    public void update(String shop, List<Long> ids, int price) {
      table.put(shop, price);
    }

    @CachePut(
        cacheNames = "prices",
        key = "new org.springframework.cache.interceptor.SimpleKey(#shop, #ids)")
    public Integer save(String shop, List<Long> ids, int price) {
      table.put(shop, price);
      return price;
    }
  }

  @Test
  void anUpdateOnEitherShowsOnTheOther() {
    Map<String, Integer> table = new ConcurrentHashMap<>(Map.of("köln", 1));
    List<Long> ids = List.of(1L, 2L);
    try (RedisServer redis = RedisServer.start()) {
      var application =
          Apps.on(redis)
              .withBean(Prices.class, table)
              .withPropertyValues("spring.cache.type=redis", "spring.cache.redis.key-prefix=shop:");
      application
          .withPropertyValues("molt.enabled=false")
          .run(
              before ->
                  application
                      .withPropertyValues("molt.migrating=true", "molt.defaults.layout=compact")
                      .run(
                          after -> {
                            Prices old = before.getBean(Prices.class);
                            Prices molt = after.getBean(Prices.class);

                            cacheOnOld(old, ids, redis);
                            molt.update("köln", ids, 2);
                            assertThat(old.find("köln", ids)).isEqualTo(2);

                            cacheOnOld(old, ids, redis);
                            molt.save("köln", ids, 3);
                            assertThat(old.find("köln", ids)).isEqualTo(3);

                            // Molt cannot hear of this update, so only its expiry brings it.
                            String entry =
                                redis.keys().stream()
                                    .filter(k -> k.contains("}:e:"))
                                    .findFirst()
                                    .orElseThrow();
                            old.update("köln", ids, 4);
                            assertThat(redis.commands().pttl(entry))
                                .isNotEqualTo(-1)
                                .isLessThanOrEqualTo(5000);
                            await()
                                .atMost(Duration.ofSeconds(30))
                                .until(() -> molt.find("köln", ids) == 4);
                          }));
    }
  }

  /** Spring Data Redis 4 writes in the background. */
  private static void cacheOnOld(Prices old, List<Long> ids, RedisServer redis) {
    old.find("köln", ids);
    await().until(() -> redis.keys().stream().anyMatch(key -> key.startsWith("shop:prices::")));
  }
}
