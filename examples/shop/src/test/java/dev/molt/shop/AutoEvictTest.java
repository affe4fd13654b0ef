package dev.molt.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.testkit.RedisServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** The shop on Boot's defaults, with a write that has no evict. */
class AutoEvictTest {
  private final HttpClient http = HttpClient.newHttpClient();
  private String base;

  private String call(String method, String path) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(base + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(path).isBetween(200, 204);
    return response.body();
  }

  @Test
  void anOfferShowsEverywhereAndActuatorSaysWhy() throws Exception {
    try (RedisServer redis = RedisServer.start();
        var shop =
            new SpringApplicationBuilder(ShopApplication.class)
                .profiles("extras", "auto-evict")
                .run(
                    "--server.port=0",
                    "--spring.data.redis.url=" + redis.url(),
                    "--spring.jpa.open-in-view=true",
                    "--molt.redis.read-timeout=5s",
                    "--molt.redis.write-timeout=10s")) {
      base = "http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port");
      List<String> pages =
          List.of("/products/3", "/categories/toys", "/products?ids=3,4", "/search?name=Product");
      for (int cents = 77_001; cents < 77_004; cents++) {
        for (String page : pages) {
          assertThat(call("GET", page)).isEqualTo(call("GET", page));
        }
        call("PUT", "/products/3/offer?cents=" + cents);
        for (String page : pages) {
          assertThat(call("GET", page)).as(page).contains("" + cents);
        }
      }
      assertThat(call("GET", "/actuator/molt/products"))
          .contains("product by id", "update product", "price_cents = ?")
          .doesNotContain("\"hit\":0,", "= 77003");
      assertThat(call("GET", "/actuator/molt"))
          .contains("statementsNotUnderstood", "create table if not exists product");
      assertThat(call("GET", "/actuator/metrics/jdbc.connections.idle"))
          .containsPattern("\"value\":[1-9]");
      assertThat(call("GET", "/actuator/health")).contains("UP");
    }
  }
}
