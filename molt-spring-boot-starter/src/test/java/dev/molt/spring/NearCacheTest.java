package dev.molt.spring;

import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.redis;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.testkit.FaultyProxy;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import reactor.core.publisher.Mono;

/** The near cache on its defaults, over the application's own {@code RedisCacheManager}. */
class NearCacheTest implements Instance.InPlace {
  static class Basket implements Serializable {
    private static final long serialVersionUID = 1;
    final ArrayList<String> items = new ArrayList<>();
  }

  static class Shop {
    @Cacheable(cacheNames = "names", key = "#id")
    public String name(long id, String loaded) {
      return loaded.strip();
    }

    @Cacheable(cacheNames = "names", key = "#id")
    public CompletableFuture<String> nameLater(long id, String loaded) {
      return CompletableFuture.completedFuture(loaded.strip());
    }

    @Cacheable("baskets")
    public Basket basket(long id) {
      return new Basket();
    }

    @CacheEvict("names")
    public void evict(long id) {}

    @CacheEvict("names")
    public Mono<String> evictLater(long id) {
      return Mono.just("done");
    }

    @CachePut(cacheNames = "names", key = "#id")
    public String put(long id, String name) {
      return name.strip();
    }

    @CacheEvict(cacheNames = "names", allEntries = true)
    public void clear() {}
  }

  private final String service = fresh();

  private Instance.Builder instance() {
    return Instance.of(service).laidOutFor(this);
  }

  @Test
  void everyAnnotationsInvalidationIsSeenByAnInstanceWhoseRepliesAreLate() {
    try (FaultyProxy proxy = FaultyProxy.to(redis().port());
        Instance reader = instance().port(proxy.port()).start(Shop.class);
        Instance writer = instance().start(Shop.class)) {
      Shop reads = reader.bean(Shop.class);
      Shop writes = writer.bean(Shop.class);
      List<LongConsumer> ways =
          List.of(
              writes::evict,
              id -> writes.evictLater(id).block(),
              id -> writes.put(id, "new"),
              id -> writes.clear());
      for (int i = 0; i < ways.size(); i++) {
        long id = i;
        reader.bringNear("names", () -> reads.name(id, "old"));
        reader.bringNear("names", () -> reads.nameLater(id, "old").join());
        proxy.delay(Duration.ofMillis(50));
        ways.get(i).accept(id);
        assertThat(reads.name(id, "new")).isEqualTo("new");
        proxy.heal();
      }
    }
  }

  @Test
  void eachCallerGetsItsOwnEntity() {
    try (Instance app = instance().start(Shop.class)) {
      Shop shop = app.bean(Shop.class);
      for (int i = 0; i < 3; i++) {
        app.bringNear(
            "baskets",
            () -> {
              Basket basket = shop.basket(1);
              assertThat(basket.items).isEmpty();
              basket.items.add("mine");
            });
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noCopyIsServedWhileTheApplicationsOwnTemplateChangesAKeyOfItsCaches(boolean restarted) {
    try (Instance app = instance().start(Shop.class)) {
      if (restarted) {
        app.restart();
      }
      Shop shop = app.bean(Shop.class);
      Runnable read = () -> shop.name(1, "old");
      app.bringNear("names", read);
      // A command in MULTI is under way until EXEC.
      try (RedisConnection template = app.bean(LettuceConnectionFactory.class).getConnection()) {
        template.multi();
        template.keyCommands().del("session:1".getBytes(UTF_8));
        app.bringNear("names", read);
        template.keyCommands().del((service + ":names::2").getBytes(UTF_8));
        assertThat(app.isNear("names", read)).isFalse();
        template.exec();
      }
      app.bringNear("names", read);

      new StringRedisTemplate(app.bean(LettuceConnectionFactory.class))
          .delete(service + ":names::1");
      assertThat(shop.name(1, "new")).isEqualTo("new");
    }
  }

  @Test
  void itIsOffInPlaceBesideAClientWhoseCommandsMoltCannotHear() {
    var jedis =
        new JedisConnectionFactory(new RedisStandaloneConfiguration("127.0.0.1", redis().port()));
    try (Instance app =
        instance()
            .property("molt.redis.url", redis().url())
            .bean(JedisConnectionFactory.class, jedis)
            .start(Shop.class)) {
      app.bean(Shop.class).name(1, "a");
      assertThat(app.manager().getMoltCache("names").settings().near()).isNull();
    }
  }
}
