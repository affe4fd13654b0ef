package dev.molt.spring.moving;

import static dev.molt.spring.moving.Mode.MOLT;
import static dev.molt.spring.moving.Reads.await;
import static dev.molt.spring.moving.Reads.hit;
import static dev.molt.spring.moving.Reads.newKey;
import static dev.molt.spring.moving.Reads.warm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;
import static org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair.fromSerializer;

import dev.molt.spring.moving.Setups.JsonWithTtlAndPrefix;
import java.io.Closeable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.jpa.domain.JpaSort;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.serializer.JdkSerializationRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.SerializationException;

/** What the application's serializer stores, Molt stores too, with no setting. */
class ValuesTest {
  @RegisterExtension static final Fleet fleet = new Fleet();

  /** Returns the value as it comes back to an instance that has never loaded its class. */
  private static Object throughTheCache(Mode mode, Object value) {
    String key = newKey();
    hit(fleet.instance(mode).catalog()::user, key, value);
    Instance other = fleet.instance(App.in(mode).set("instance=second"));
    return other.catalog().user(key, () -> "a miss on the other instance");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aPageWithAJpaSortHits(Mode mode) {
    Page<String> page =
        new PageImpl<>(List.of("tea"), PageRequest.of(1, 1, JpaSort.unsafe("length(name)")), 9);

    assertThat(throughTheCache(mode, page)).isEqualTo(page);
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void anExceptionHits(Mode mode) {
    Object answer =
        throughTheCache(mode, new IllegalStateException("sold out", new ArithmeticException()));

    assertThat(answer)
        .isInstanceOfSatisfying(
            IllegalStateException.class,
            e ->
                assertThat(e).hasMessage("sold out").hasCauseInstanceOf(ArithmeticException.class));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aCloseableListHits(Mode mode) {
    CloseablePage page = new CloseablePage();
    page.add("tea");
    page.total = 9;

    assertThat(throughTheCache(mode, page))
        .isEqualTo(page)
        .isInstanceOfSatisfying(CloseablePage.class, hit -> assertThat(hit.total).isEqualTo(9));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aMapFieldThatHoldsASingletonHits(Mode mode) {
    Product product = new Product(Collections.singletonMap("colour", "green"));

    assertThat(throughTheCache(mode, product)).isEqualTo(product);
  }

  @Test
  void aValueThatTheApplicationsSerializerCannotWriteStillHits() {
    Catalog catalog = fleet.instance(MOLT).catalog();
    String key = newKey();
    warm(catalog::user, key, new NotSerializable("old"));

    catalog.evictUser(key);

    assertThat(catalog.user(key, () -> "new")).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aSmallLongHitsThoughJsonReadsItAsAnInteger(Mode mode) {
    Stock stock =
        fleet
            .instance(App.in(mode).with(JsonWithTtlAndPrefix.class, Stock.class))
            .bean(Stock.class);

    warm(stock::count, newKey(), 5L);
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void aLastingMissIsLoggedWithItsCause(CapturedOutput output) {
    try (Instance instance = fleet.start(App.in(MOLT).with(WriteOnly.class))) {
      String key = newKey();

      await(
          "a log line with the cache and the cause",
          () -> {
            assertThat(instance.catalog().role(key, () -> "loaded")).isEqualTo("loaded");
            return output.getAll().contains("'role'")
                && output.getAll().contains(NoCreatorException.class.getSimpleName());
          });
    }
  }

  /** Like PageHelper's {@code Page}. */
  static final class CloseablePage extends ArrayList<String> implements Closeable {
    private static final long serialVersionUID = 1;

    long total;

    @Override
    public void close() {}
  }

  record Product(Map<String, String> attributes) implements Serializable {}

  record NotSerializable(String name) {}

  static class Stock {
    @Cacheable(cacheNames = "stock", key = "#key")
    public long count(Object key, Supplier<?> source) {
      return (Long) source.get();
    }
  }

  static final class NoCreatorException extends SerializationException {
    private static final long serialVersionUID = 1;

    NoCreatorException() {
      super("NoCreatorException: the class has no default constructor");
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class WriteOnly {
    @Bean
    RedisCacheConfiguration cacheConfiguration() {
      var jdk = new JdkSerializationRedisSerializer();
      return defaultCacheConfig()
          .serializeValuesWith(
              fromSerializer(
                  new RedisSerializer<Object>() {
                    @Override
                    public byte[] serialize(Object value) {
                      return jdk.serialize(value);
                    }

                    @Override
                    public Object deserialize(byte[] bytes) {
                      throw new NoCreatorException();
                    }
                  }));
    }
  }
}
