package dev.molt.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.molt.cli.Main;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Plants each cause of {@code docs/guides/runbook.md} in the shop, and follows the page's steps.
 */
@ExtendWith(OutputCaptureExtension.class)
class RunbookTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static RedisServer redis;
  private static ConfigurableApplicationContext shop;

  record Search(String text, long sentAt) {}

  static class Planted {
    @Cacheable("searches")
    public String search(Search search) {
      return "lamps";
    }

    @Cacheable("brief")
    public String brief(int id) {
      return "lamp";
    }

    @Cacheable("lists")
    public String list(int id) {
      return "lamps";
    }

    @CacheEvict(cacheNames = "lists", allEntries = true)
    public void changeAnyList() {}

    @Cacheable("reports")
    public String report(int id) {
      return "x".repeat(50_000);
    }

    @CacheEvict(cacheNames = "reports", allEntries = true)
    public void dropReports() {}

    @Cacheable("crowded")
    public String crowded(int id) {
      return "lamp";
    }
  }

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    shop =
        new SpringApplicationBuilder(ShopApplication.class, Planted.class)
            .run(
                "--server.port=0",
                "--spring.data.redis.url=" + redis.url(),
                "--molt.redis.read-timeout=5s",
                "--molt.redis.write-timeout=10s",
                "--molt.caches.brief.ttl=80ms",
                "--management.endpoints.web.exposure.include=molt,loggers");
  }

  @AfterAll
  static void stop() {
    shop.close();
    redis.close();
  }

  private static String http(String method, String path, String body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://127.0.0.1:"
                        + shop.getEnvironment().getProperty("local.server.port")
                        + path))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    return HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  private static String molt(String arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(arguments.strip().split(" ")));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    builder
        .environment()
        .putAll(Map.of("MOLT_REDIS_URL", redis.url(), "MOLT_SERVICE", "shop", "USER", "ada"));
    try (var output = builder.start().inputReader(UTF_8)) {
      return output
          .lines()
          .filter(line -> !line.matches("\\d\\d:\\d\\d:.*"))
          .collect(Collectors.joining("\n"));
    }
  }

  private static String commonestCause(String cache) throws Exception {
    return JsonPath.read(http("GET", "/actuator/molt/" + cache, ""), "$.whyItMisses[0].advice");
  }

  @Test
  void aStaleValue(CapturedOutput log) throws Exception {
    Catalog catalog = shop.getBean(Catalog.class);
    catalog.changePrice(7, 1234);
    catalog.find(7);
    shop.getBean(JdbcTemplate.class).update("update product set price_cents = 99 where id = 7");

    String key = molt("keys products --containing 7");
    assertThat(molt("inspect " + key + " --value")).contains("valid", "1234");

    http("POST", "/actuator/loggers/dev.molt.calls.products", "{\"configuredLevel\": \"DEBUG\"}");
    assertThat(
            http(
                "POST",
                "/actuator/molt/products/overrides",
                "{\"audit\": 1, \"duration\": \"10m\"}"))
        .contains("pid ");
    catalog.find(7);
    await()
        .untilAsserted(
            () ->
                assertThat(log.getAll())
                    .containsPattern(
                        "differs from the source, under the key \\S*products::7, and has evicted"));
    assertThat(log.getAll()).containsPattern("products::7: hit \\(audited\\)");
    assertThat(catalog.find(7).orElseThrow().priceCents()).isEqualTo(99);

    assertThat(molt("override")).contains("audit=1");
    assertThat(http("DELETE", "/actuator/molt/products/overrides", ""))
        .contains("\"overrides\":[]");
    assertThat(molt("evict " + key)).contains("Evicted");
    await()
        .untilAsserted(
            () -> {
              catalog.find(8);
              assertThat(log.getAll())
                  .contains("ada ran 'molt evict'", "it reached entries of the cache 'products'");
            });
  }

  @Test
  void fewHits() throws Exception {
    Planted planted = shop.getBean(Planted.class);
    for (int i = 0; i < 30; i++) {
      planted.search(new Search("secret", 1000 + i));
      planted.list(i % 3);
      planted.changeAnyList();
    }
    await()
        .untilAsserted(
            () -> {
              planted.brief(1);
              assertThat(commonestCause("brief")).contains("Raise the TTL");
            });
    assertThat(commonestCause("searches"))
        .contains("do not repeat", "text=_, sentAt=<differs>")
        .doesNotContain("secret");
    assertThat(commonestCause("lists")).contains("cleared too often");
  }

  @Test
  void redisIsFull() throws Exception {
    Planted planted = shop.getBean(Planted.class);
    IntStream.range(0, 100).forEach(planted::report);
    planted.crowded(0);
    redis.call("CONFIG", "SET", "maxmemory-policy", "noeviction", "maxmemory", "3mb");
    try {
      AtomicInteger id = new AtomicInteger();
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () -> {
                IntStream.range(0, 10)
                    .forEach(again -> planted.crowded(id.incrementAndGet() % 5 + 1));
                assertThat(commonestCause("crowded")).contains("Redis is full", "molt caches");
              });
      assertThat(molt("caches")).containsPattern("reports::\\s+in-place\\s+100\\s+[4-6]\\.\\d MB");

      planted.dropReports();
      assertThat(molt("purge reports --cleared --yes")).contains("Removed 100 values");
      assertThat(Long.parseLong(redis.info("memory").get("used_memory"))).isLessThan(3 << 20);
    } finally {
      redis.call("CONFIG", "SET", "maxmemory", "0");
    }
  }
}
