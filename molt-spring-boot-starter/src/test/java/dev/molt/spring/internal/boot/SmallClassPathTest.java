package dev.molt.spring.internal.boot;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spring.MoltCacheManager;
import dev.molt.testkit.JavaProcess;
import dev.molt.testkit.RedisServer;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;

/** The starter needs none of its optional dependencies. */
class SmallClassPathTest {
  /** What the starter brings by itself, and JCache's API, which alone would tempt Boot. */
  private static final Pattern REQUIRED =
      Pattern.compile(
          "(test-)?classes|(molt|lettuce|netty|reactor-core|reactive-streams|caffeine|fory|janino"
              + "|commons-(compiler|logging)|slf4j|logback|jakarta.annotation|snakeyaml|redis-authx"
              + "|micrometer-(observation|commons)|cache-api|jspecify)-.*"
              + "|spring-(boot|boot-autoconfigure|boot-cache|core|jcl|beans|aop|context"
              + "|context-support|expression|tx)-\\d.*");

  @EnableAutoConfiguration
  @EnableCaching
  public static class Main {
    private int loads;

    @Cacheable("counts")
    public int count() {
      return ++loads;
    }

    public static void main(String[] arguments) {
      try (ConfigurableApplicationContext context = SpringApplication.run(Main.class, arguments)) {
        Main main = context.getBean(Main.class);
        var counts = context.getBean(MoltCacheManager.class).getMoltCache("counts");
        System.out.printf(
            "result: %s %s %s%n", main.count(), main.count(), counts.settings().ttl());
      }
    }
  }

  @Test
  void anApplicationWithNothingButTheStarterCachesInRedis() {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> REQUIRED.matcher(Path.of(entry).getFileName().toString()).matches())
            .collect(joining(File.pathSeparator));
    try (RedisServer redis = RedisServer.start();
        JavaProcess application =
            JavaProcess.start(
                List.of(
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    classPath,
                    Main.class.getName(),
                    "--spring.data.redis.url=" + redis.url(),
                    "--spring.cache.caffeine.spec=maximumSize=500,expireAfterWrite=45m",
                    "--molt.redis.read-timeout=5s",
                    "--molt.redis.write-timeout=10s"))) {
      assertThat(application.awaitLine("result:")).isEqualTo("result: 1 1 PT45M");
      assertThat(application.awaitExit()).isZero();
      assertThat(redis.keys())
          .anyMatch(key -> key.contains("SmallClassPathTest") && key.contains(":e:counts:"));
    }
  }
}
