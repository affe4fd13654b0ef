package dev.molt.shop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.molt.spi.CacheEvent;
import dev.molt.spring.MoltCacheManager;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.http.HttpMethod;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import org.springframework.web.context.WebApplicationContext;

class ShopTest {
  private static final RedisServer REDIS = RedisServer.start();
  private static final FaultyProxy NETWORK = FaultyProxy.to(REDIS.port());
  private static final ConfigurableApplicationContext SHOP =
      SpringApplication.run(
          ShopApplication.class,
          "--server.port=0",
          "--spring.profiles.active=extras,customers",
          "--spring.data.redis.url=" + NETWORK.url(),
          "--molt.redis.read-timeout=5s",
          "--molt.redis.write-timeout=10s",
          "--molt.key-secret=a secret that only this test uses, ever",
          "--molt.encryption-keys=" + "A".repeat(43) + "=");

  private final MockMvcTester http = MockMvcTester.from((WebApplicationContext) SHOP);

  @AfterAll
  static void stop() {
    SHOP.close();
    NETWORK.close();
    REDIS.close();
  }

  @Test
  void productIsCachedUntilItsPriceIsChanged() {
    int price = price(1);
    importPrice(1, 1);
    assertThat(price(1)).isEqualTo(price);
    assertThat(http.put().uri("/products/1/price?cents=2")).hasStatus(204);
    assertThat(price(1)).isEqualTo(2);
  }

  @Test
  void productLiesWhereTheShopsOwnManagerPutsItSoADeleteReachesIt() {
    assertThat(SHOP.getBean(CacheManager.class)).isExactlyInstanceOf(RedisCacheManager.class);
    price(7);
    importPrice(7, 1);
    assertThat(REDIS.commands().del("products::7")).isOne();
    assertThat(price(7)).isEqualTo(1);
  }

  @Test
  void reloadShowsAnImportInProductsAndLabels() {
    label(2, Locale.ENGLISH);
    importPrice(2, 150);
    assertThat(http.post().uri("/products/reload")).hasStatus(204);
    assertThat(price(2)).isEqualTo(150);
    assertThat(label(2, Locale.ENGLISH)).bodyText().contains("1.50");
  }

  @Test
  void listSharesItsEntriesWithTheProductPage() {
    int price = price(3);
    importPrice(3, 1);
    importPrice(4, 1);
    assertThat(get("/products?ids=3,4,99999"))
        .bodyJson()
        .extractingPath("$[*].priceCents")
        .asArray()
        .containsExactly(price, 1);
    importPrice(4, 2);
    assertThat(price(4)).isEqualTo(1);
  }

  @Test
  void newPriceReachesTheLabelInEveryLanguage() {
    label(5, Locale.ENGLISH);
    label(5, Locale.GERMAN);
    assertThat(http.put().uri("/products/5/price?cents=1250")).hasStatus(204);
    assertThat(label(5, Locale.ENGLISH)).bodyText().contains("12.50");
    assertThat(label(5, Locale.GERMAN)).bodyText().contains("12,50");
  }

  @ParameterizedTest
  @CsvSource({"/categories/toys, 75", "/search?name=Product, 9"})
  void pageWithNoEvictOfItsOwnIsCachedUntilAProductOnItChanges(String uri, long id) {
    String path = "$[?(@.id == " + id + ")].priceCents";
    Object cached = assertThat(get(uri)).bodyJson().extractingPath(path).actual();
    importPrice(id, 1);
    assertThat(http.put().uri("/products/500/price?cents=2")).hasStatus(204);
    assertThat(get(uri)).bodyJson().extractingPath(path).isEqualTo(cached);

    assertThat(http.put().uri("/products/" + id + "/price?cents=3")).hasStatus(204);

    assertThat(get(uri)).bodyJson().extractingPath(path).isEqualTo(List.of(3));
  }

  @Test
  void amountDueComesFromTheDatabase() {
    int cached = price(6);
    importPrice(6, 7);
    assertThat(get("/products/6/amount-due")).hasBodyTextEqualTo("7");
    assertThat(price(6)).isEqualTo(cached);
  }

  @Test
  void outageCostsTheRecommendationsButNotTheProduct() {
    assertThat(get("/products/20/recommendations"))
        .bodyJson()
        .extractingPath("$[*].id")
        .asArray()
        .containsExactly(16, 24, 12, 28);
    NETWORK.refuse();
    try {
      assertThat(get("/products/20/recommendations")).hasBodyTextEqualTo("[]");
      assertThat(get("/products/20")).hasStatusOk();
    } finally {
      NETWORK.heal();
      awaitHits();
    }
  }

  @Test
  void muchReadProductComesBackUnaskedAfterAnEmptyRestart() {
    for (int read = 0; read < 100; read++) {
      price(30);
    }
    REDIS.restart();
    awaitHits();
    await().atMost(Duration.ofSeconds(60)).until(() -> REDIS.keys().contains("products::30"));
  }

  @Test
  void redisHoldsNoCustomersAddressInKeyOrValue() {
    for (int read = 0; read < 2; read++) {
      assertThat(get("/customers/ada@example.com")).bodyText().contains("Sample Street");
    }
    assertThat(hits("customers")).isOne();
    assertThat(REDIS.keys())
        .noneMatch(key -> key.contains("example"))
        .filteredOn(key -> key.contains(":e:customers:"))
        .singleElement()
        .extracting(key -> new String(REDIS.binary().get(key.getBytes(ISO_8859_1)), ISO_8859_1))
        .asString()
        .doesNotContain("Sample", "example");
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /products/99999, 404",
    "GET, /products/99999/label, 404",
    "GET, /products/one, 400",
    "GET, '/products?ids=1,,2', 400",
    "PUT, /products/99999/price?cents=1, 404",
    "PUT, /products/1/price?cents=-1, 400"
  })
  void badRequestIsRefused(String method, String uri, int status) {
    assertThat(http.method(HttpMethod.valueOf(method)).uri(uri)).hasStatus(status);
  }

  private void awaitHits() {
    long before = hits("products");
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> price(10_000) > 0 && hits("products") > before);
  }

  private static long hits(String cache) {
    return SHOP.getBean(MoltCacheManager.class).getMoltCache(cache).stats().count(CacheEvent.HIT);
  }

  private MvcTestResult get(String uri) {
    return http.get().uri(uri).exchange();
  }

  private int price(long id) {
    return (int)
        assertThat(get("/products/" + id)).bodyJson().extractingPath("$.priceCents").actual();
  }

  private MvcTestResult label(long id, Locale locale) {
    return http.get()
        .uri("/products/{id}/label", id)
        .header("Accept-Language", locale.toLanguageTag())
        .exchange();
  }

  /** Writes past the shop, as an import does, so that an old answer proves a hit. */
  private static void importPrice(long id, long cents) {
    JdbcClient database = SHOP.getBean(JdbcClient.class);
    database.sql("update product set price_cents = ? where id = ?").params(cents, id).update();
  }
}
