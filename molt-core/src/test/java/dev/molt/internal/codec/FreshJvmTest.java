package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.JavaProcess;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.Arguments;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.security.core.userdetails.User;

/** The values, through a real Molt on a real Redis, read by a JVM that has never seen them. */
class FreshJvmTest {
  private static RedisServer redis;
  private static Molt molt;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    molt = open(redis.url());
  }

  @AfterAll
  static void close() {
    molt.close();
    redis.close();
  }

  /** Prints the name of each case that misses or is wrong. */
  static final class Reader {
    private Reader() {}

    public static void main(String[] args) {
      List<String> wrong = new ArrayList<>();
      int right = 0;
      try (Molt second = open(args[0])) {
        MoltCache<Object, Object> cache = second.cache("values", Object.class);
        for (ValueCases.Case sample : ValueCases.all()) {
          try {
            sample.verify(cache.get(keyOf(sample), key -> null));
            right++;
          } catch (AssertionError e) {
            wrong.add(sample.name());
          }
        }
      }
      System.out.println("right: " + right + ", wrong: " + wrong);
    }
  }

  @Test
  void everyCaseHitsInAJvmWithAnotherZoneAndLocale() {
    MoltCache<Object, Object> cache = molt.cache("values", Object.class);
    List<ValueCases.Case> cases = ValueCases.all();
    cases.forEach(sample -> cache.put(keyOf(sample), sample.value()));

    try (JavaProcess reader =
        JavaProcess.start(
            Reader.class,
            List.of("-Duser.timezone=Pacific/Chatham", "-Duser.language=tr"),
            redis.url())) {
      assertThat(reader.awaitLine("right: ", Duration.ofMinutes(2)))
          .isEqualTo("right: " + cases.size() + ", wrong: []");
    }
  }

  @Test
  void uncacheableValueIsReturnedCountedAndNotStored() {
    MoltCache<Object, Object> cache = molt.cache("refused", Object.class);
    List<Arguments> values = DefaultCodecTest.uncacheable().toList();

    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i).get()[1];
      assertThat(cache.get(i, key -> value) == value).isTrue();
    }

    assertThat(cache.stats().count(CacheEvent.UNCACHEABLE_VALUE)).isEqualTo(values.size());
    assertThat(redis.keys()).noneMatch(key -> key.contains(":e:refused:"));
  }

  @Test
  void callerThatChangesItsValueDoesNotChangeLaterHits() {
    MoltCache<String, User> users = molt.cache("users", User.class);

    users.get("ann", name -> new User(name, "hash", List.of())).eraseCredentials();
    users.get("ann", name -> null).eraseCredentials();

    assertThat(users.get("ann", name -> null).getPassword()).isEqualTo("hash");
  }

  private static Object keyOf(ValueCases.Case sample) {
    return new SimpleKey(sample.name(), Model.Colour.GREEN, PageRequest.of(1, 2, Sort.by("title")));
  }

  private static Molt open(String url) {
    return Molt.builder("values")
        .redis(url)
        .readTimeout(Duration.ofSeconds(5))
        .writeTimeout(Duration.ofSeconds(10))
        .allowedPackages(Model.class.getName())
        .build();
  }
}
