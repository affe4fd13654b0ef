package dev.molt.spring.moving;

import static dev.molt.spring.moving.Mode.PLAIN;
import static dev.molt.spring.moving.Reads.await;
import static dev.molt.spring.moving.Reads.inBackground;
import static dev.molt.spring.moving.Reads.newKey;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.RedisSerializer;

/** A cache with no source behind it keeps what was put, because nothing could load it again. */
class StoresTest {
  @RegisterExtension static final Fleet fleet = new Fleet();

  static class Codes {
    @CachePut(cacheNames = "code", key = "#key")
    public String save(String key, String value) {
      return value;
    }

    @Cacheable(cacheNames = "code", key = "#key", unless = "#result == null")
    public String find(String key) {
      return null;
    }

    @Cacheable(cacheNames = "nonce", key = "#key")
    public String firstOf(String key, String value) {
      return value;
    }
  }

  private static App app(Mode mode) {
    return App.in(mode).with(Codes.class).set("spring.cache.redis.time-to-live=1h");
  }

  private static Instance oldInstance(Mode besides) {
    return fleet.instance(app(PLAIN).on(besides.name()).set("release=old"));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void racingAnnotatedPutsLeaveOneValueForItsFullTtl(Mode mode) {
    Codes codes = fleet.instance(app(mode)).bean(Codes.class);

    assertRacingPutsLeaveOneValue(mode, "code", codes::save, codes::find);
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void racingBarePutsLeaveOneValueForItsFullTtl(Mode mode) {
    Cache tokens = fleet.instance(app(mode)).cache("token");

    assertRacingPutsLeaveOneValue(mode, "token", tokens::put, key -> tokens.get(key, String.class));
  }

  private static void assertRacingPutsLeaveOneValue(
      Mode mode, String cache, BiConsumer<String, String> put, Function<String, String> find) {
    var keys = Stream.generate(Reads::newKey).limit(100).toList();
    Phaser together = new Phaser(2);
    Function<String, CompletableFuture<String>> putAll =
        value ->
            inBackground(
                () -> {
                  for (String key : keys) {
                    together.arriveAndAwaitAdvance();
                    put.accept(key, value);
                  }
                  return value;
                });
    CompletableFuture.allOf(putAll.apply("a"), putAll.apply("b")).join();

    for (String key : keys) {
      await("one of two racing puts to be found", () -> find.apply(key) != null);
      assertThat(find.apply(key)).isIn("a", "b");
    }
    for (String key : keys) {
      assertThat(fleet.server(mode).commands().ttl(cache + "::" + key))
          .as("the TTL of the plain key")
          .isBetween(3570L, 3600L);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aBareGetFindsTheCodeThatAnOldInstancePut(Mode mode) {
    String key = newKey();

    oldInstance(mode).cache("token").put(key, "481516");

    assertThat(fleet.instance(app(mode)).cache("token").get(key, String.class)).isEqualTo("481516");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void anOldInstanceFindsTheCodeThatANewOnePut(Mode mode) {
    Cache old = oldInstance(mode).cache("token");
    String key = newKey();

    fleet.instance(app(mode)).cache("token").put(key, "481516");

    await("the code to be found", () -> "481516".equals(old.get(key, String.class)));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aBareGetFindsWhatAnotherServicePut(Mode mode) {
    Cache tokens = fleet.instance(app(mode)).cache("token");
    String key = newKey();

    fleet.instance(app(mode).named("login")).cache("token").put(key, "481516");

    await("the code to be found", () -> "481516".equals(tokens.get(key, String.class)));
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aBareGetFindsWhatATemplatePut(Mode mode) {
    Instance shop = fleet.instance(app(mode));
    var template = new RedisTemplate<String, String>();
    template.setConnectionFactory(shop.template().getConnectionFactory());
    template.setKeySerializer(RedisSerializer.string());
    template.afterPropertiesSet();
    String key = newKey();

    template.opsForValue().set("token::" + key, "481516");

    assertThat(shop.cache("token").get(key, String.class)).isEqualTo("481516");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aMethodThatReturnsNullFindsWhatAnOldInstanceSaved(Mode mode) {
    String key = newKey();

    oldInstance(mode).bean(Codes.class).save(key, "481516");

    assertThat(fleet.instance(app(mode)).bean(Codes.class).find(key)).isEqualTo("481516");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void aMethodThatReturnsItsArgumentKeepsWhatAnOldInstanceStoredFirst(Mode mode) {
    String key = newKey();

    oldInstance(mode).bean(Codes.class).firstOf(key, "first");

    assertThat(fleet.instance(app(mode)).bean(Codes.class).firstOf(key, "second"))
        .isEqualTo("first");
  }
}
