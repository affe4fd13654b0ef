package dev.molt.spring.internal.boot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.testkit.RedisServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;

class ActuatorTest {
  private static final Path MONITORING = Path.of("../examples/monitoring");
  private static RedisServer redis;
  private static WebApp app;

  @BeforeAll
  static void start() {
    redis = RedisServer.start("--requirepass", "hunter2");
    app =
        WebApp.start(
            WebApplicationType.SERVLET,
            redis,
            "management.endpoints.web.exposure.include=*",
            "management.endpoint.configprops.show-values=always",
            "spring.data.redis.password=hunter2",
            "molt.key-secret=hunter2-hunter2-hunter2-hunter2-hunter2",
            "molt.redis.read-timeout=5s",
            "molt.redis.write-timeout=10s",
            "molt.caches.products.ttl=5m");
  }

  @AfterAll
  static void stop() {
    app.close();
    redis.close();
  }

  @Test
  void theEndpointShowsSettingsAndFiguresButNoSecret() {
    cachedProduct(1);

    String body = app.get("/actuator/molt").body();
    DocumentContext json = JsonPath.parse(body);
    assertThat(json.<String>read("$.caches.products.settings.ttl")).isEqualTo("PT5M");
    assertThat(json.<Integer>read("$.caches.products.events.hit")).isPositive();
    assertThat(json.<String>read("$.store.nodes[0].address")).isEqualTo(redis.address());
    assertThat(json.<List<String>>read("$.managers[?(@.cache == 'products')].layout"))
        .containsExactly("in-place");
    assertThat(body).doesNotContain("hunter2");
    assertThat(app.get("/actuator/health").body()).doesNotContain("hunter2");
    assertThat(app.get("/actuator/molt/products").body()).contains("PT5M");
    assertThat(app.get("/actuator/molt/unknown").statusCode()).isEqualTo(404);
  }

  @Test
  void theEndpointsEvictAndClear() {
    String two = cachedProduct(2);
    String three = cachedProduct(3);

    assertThat(app.send("DELETE", "/actuator/molt/products?key=2").statusCode()).isEqualTo(200);
    assertThat(cachedProduct(2)).isNotEqualTo(two);
    assertThat(cachedProduct(3)).isEqualTo(three);

    app.send("DELETE", "/actuator/molt/products");
    String reloaded = cachedProduct(3);
    assertThat(reloaded).isNotEqualTo(three);

    assertThat(app.get("/actuator/caches").body()).contains("products");
    assertThat(app.send("DELETE", "/actuator/caches/products").statusCode()).isEqualTo(204);
    assertThat(cachedProduct(3)).isNotEqualTo(reloaded);
    assertThat(app.send("DELETE", "/actuator/molt/unknown").statusCode()).isEqualTo(400);
  }

  @Test
  void theEndpointWarmsWithTheCachesLoader() {
    MoltCache<Long, String> prices =
        app.context()
            .getBean(Molt.class)
            .cache("prices", String.class, c -> c.loader(id -> "price " + (id + 1)));
    prices.put(1L, "present");

    String answer = app.send("POST", "/actuator/molt/prices?keys=1,2,3&keyType=long").body();

    assertThat(JsonPath.<Integer>read(answer, "$.loaded")).isEqualTo(2);
    assertThat(prices.getIfPresent(1L)).isEqualTo("present");
    assertThat(prices.getIfPresent(3L)).isEqualTo("price 4");
    assertThat(app.send("POST", "/actuator/molt/prices?keys=x&keyType=long").statusCode())
        .isEqualTo(400);
    assertThat(app.send("POST", "/actuator/molt/prices?keys=7").body())
        .contains("ClassCastException");
    assertThat(app.send("POST", "/actuator/molt/products?keys=1").statusCode()).isEqualTo(400);
  }

  @Test
  void theEndpointReachesOneScope() {
    MoltCache<String, String> carts =
        app.context().getBean(Molt.class).cache("carts", String.class, c -> c.scopes("tenant"));
    carts.scoped("tenant", "acme").put("k", "v");
    carts.scoped("tenant", "globex").put("k", "v");

    for (String mistake :
        List.of(
            "keys=7",
            "tenant=acme",
            "scope=",
            "scope=%20",
            "scope=,",
            "key=",
            "key=1&key=2&scope=tenant=acme")) {
      assertThat(app.send("DELETE", "/actuator/molt/carts?" + mistake).statusCode())
          .as(mistake)
          .isEqualTo(400);
    }
    assertThat(app.send("DELETE", "/actuator/molt/carts?key=k").statusCode()).isEqualTo(400);
    assertThat(app.send("DELETE", "/actuator/molt/carts?scope=acme").statusCode()).isEqualTo(400);
    assertThat(app.send("DELETE", "/actuator/molt/carts?scope=tenant=acme").statusCode())
        .isEqualTo(200);

    assertThat(carts.scoped("tenant", "acme").get("k", k -> "loaded")).isEqualTo("loaded");
    assertThat(carts.scoped("tenant", "globex").get("k", k -> "loaded")).isEqualTo("v");
  }

  @Test
  void theEndpointExistsOnlyWhenExposed() {
    Apps.app().run(context -> assertThat(context).doesNotHaveBean("moltEndpoint"));
  }

  @Test
  void theDashboardAndTheRulesUseOnlyWhatAScrapeHas() throws Exception {
    cachedProduct(4);
    String scrape = app.get("/actuator/prometheus").body();
    String queries =
        Files.readString(MONITORING.resolve("prometheus-rules.yml"))
            + String.join("\n", dashboardQueries());

    assertThat(matches("\\b(molt_\\w+)", queries))
        .hasSizeGreaterThan(20)
        .allSatisfy(name -> assertThat(scrape).containsPattern("(?m)^" + name + "[{ ]"));
    assertThat(
            matches("event=~?\"([^\"]+)\"", queries)
                .flatMap(events -> Stream.of(events.split("\\|"))))
        .hasSizeGreaterThan(20)
        .allSatisfy(event -> assertThat(scrape).contains("event=\"" + event + "\""));
    assertThat(matches("alert: (\\w+)", queries))
        .allSatisfy(
            alert -> assertThat(Path.of("../docs/guides/runbook.md")).content().contains(alert));
  }

  @Test
  void promtoolAcceptsTheRulesAndTheDashboardsQueries(@TempDir Path folder) throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(directory -> Files.isExecutable(Path.of(directory, "promtool"))),
        "promtool is not on the PATH");
    StringBuilder asRules = new StringBuilder("groups:\n- name: dashboard\n  rules:\n");
    for (String query : dashboardQueries()) {
      asRules.append(
          "  - {record: q, expr: '%s'}\n".formatted(query.replace("$__rate_interval", "5m")));
    }
    Path dashboard = Files.writeString(folder.resolve("dashboard.yml"), asRules);

    promtool("check", "rules", "--lint=none", dashboard.toString());
    promtool("check", "rules", MONITORING.resolve("prometheus-rules.yml").toString());
    promtool("test", "rules", MONITORING.resolve("prometheus-rules.test.yml").toString());
  }

  private static void promtool(String... arguments) throws Exception {
    List<String> command = Stream.concat(Stream.of("promtool"), Stream.of(arguments)).toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  private static List<String> dashboardQueries() throws Exception {
    return JsonPath.parse(MONITORING.resolve("grafana-dashboard.json").toFile()).read("$..expr");
  }

  private static Stream<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(found -> found.group(1));
  }

  /** Each load gives another value, so two equal answers show a hit. */
  private static String cachedProduct(int id) {
    String path = "/products/" + id;
    await().until(() -> app.get(path).body().equals(app.get(path).body()));
    return app.get(path).body();
  }
}
