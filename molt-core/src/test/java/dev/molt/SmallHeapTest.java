package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.CacheEvent;
import dev.molt.testkit.JavaProcess;
import dev.molt.testkit.RedisServer;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Jobs of a million, in a JVM of 256 MB. */
class SmallHeapTest {
  private static final int MILLION = 1_000_000;

  record Row(int id, String name) {}

  /** Its hook sends it to JDK serialization. */
  record Hooked(int id) implements Serializable {
    private Object readResolve() {
      return this;
    }
  }

  @Test
  void eachJobWorksOrWidens() {
    try (RedisServer redis = RedisServer.start();
        JavaProcess jvm =
            JavaProcess.start(
                SmallHeapTest.class,
                List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"),
                redis.url())) {
      assertThat(jvm.awaitLine("results", Duration.ofMinutes(5)))
          .endsWith("[null, 1000000, 100000, v, null, 1000000, 1000000, 2]");
    }
  }

  private static List<Integer> range(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  private static Map<Integer, String> load(Set<Integer> keys) {
    return keys.stream().collect(Collectors.toMap(key -> key, key -> "v"));
  }

  public static void main(String[] url) {
    List<Object> results = new ArrayList<>();
    try (Molt molt =
        Molt.builder("jobs")
            .redis(url[0])
            .readTimeout(Fleet.PATIENT)
            .writeTimeout(Fleet.PATIENT)
            .build()) {
      MoltCache<Integer, String> cache = molt.cache("items", String.class);
      cache.put(MILLION - 1, "old");
      try (UnitOfWork work = UnitOfWork.begin()) {
        IntStream.range(0, MILLION).forEach(cache::evict);
        work.committed();
      }
      results.add(cache.getIfPresent(MILLION - 1));

      results.add(cache.getAll(range(MILLION), SmallHeapTest::load).size());
      results.add(cache.getAll(range(100_000), SmallHeapTest::load).size());
      results.add(cache.getIfPresent(99_999));
      cache.evictAll(range(MILLION));
      results.add(cache.getIfPresent(99_999));

      MoltCache<Integer, List<?>> lists = molt.cache("lists", (Type) List.class, c -> {});
      results.add(
          lists
              .get(
                  1,
                  key ->
                      IntStream.range(0, MILLION).mapToObj(id -> new Row(id, "row " + id)).toList())
              .size());
      results.add(
          lists.get(2, key -> IntStream.range(0, MILLION).mapToObj(Hooked::new).toList()).size());
      results.add(lists.stats().count(CacheEvent.OVERSIZED));
    }
    System.out.println("results " + results);
  }
}
