package dev.molt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.testkit.RedisServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands for whoever is on call. */
class OperatingTest {
  private static final String SECRET = "a secret of enough length";
  private static RedisServer redis;

  private final Shell shell = Shell.at(redis.url()).with("MOLT_SERVICE", "shop");
  private Molt molt;

  record Query(String text, int page) {}

  record Order(
      long id,
      String name,
      BigDecimal total,
      LocalDateTime at,
      DayOfWeek day,
      List<Integer> lines,
      Map<String, Boolean> flags,
      Object none)
      implements Serializable {}

  @BeforeAll
  static void startRedis() {
    redis = RedisServer.start();
  }

  @AfterAll
  static void stopRedis() {
    redis.close();
  }

  @BeforeEach
  void startApplication() {
    redis.call("FLUSHALL");
    molt = Shell.application("shop", redis.url()).keySecret(SECRET).build();
  }

  @AfterEach
  void stopApplication() {
    molt.close();
  }

  @Test
  void inspectTakesEveryKeyAsKeysListsIt() {
    List<Object> keys = List.of(42, -1, "it's #1", "#tag", "x".repeat(300), new Query("a lamp", 2));
    for (MoltCache<Object, String> cache :
        List.of(
            molt.<Object, String>cache("plain", String.class),
            molt.<Object, String>cache(
                    "scoped", String.class, own -> own.scopes("tenant").variants("locale"))
                .scoped("tenant", "a b")
                .scoped("locale", "de"),
            molt.<Object, String>cache("hashed", String.class, own -> own.hashKeys(true)))) {
      keys.forEach(key -> cache.put(key, "value"));
      keys.forEach(key -> cache.get(key, unused -> "value"));
      keys.forEach(key -> assertThat(cache.getIfPresent(key)).isEqualTo("value"));
      JsonNode listed = shell.molt("keys", cache.name(), "--json").json().get("keys");
      assertThat(listed).hasSameSizeAs(keys);
      for (JsonNode key : listed) {
        List<String> arguments = new ArrayList<>(List.of("inspect"));
        key.forEach(word -> arguments.add(word.asText()));
        shell.molt(arguments.toArray(String[]::new)).expect(0, "valid");
      }
    }
    shell.molt("keys", "plain", "--containing", "it").expect(0, "plain 'it'\\''s #1'");
    shell.molt("keys", "plain", "--limit", "2").expect(0, "There are more");
    shell.molt("keys", "plain", "--containing", "nothing").expect(1, "Found no keys");
  }

  @Test
  void javaSerializationIsSpelledOutWithoutItsClasses() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(
          new Order(
              7,
              "Lamp",
              new BigDecimal("19.90"),
              LocalDateTime.of(2027, 1, 2, 3, 4),
              DayOfWeek.MONDAY,
              List.of(1, 1),
              new HashMap<>(Map.of("paid", true)),
              null));
    }
    String write =
        "return redis.call('SET', KEYS[1], (ARGV[1]:gsub('..', function(h) return string.char(tonumber(h, 16)) end)))";
    String hex = HexFormat.of().formatHex(bytes.toByteArray());
    redis.call("EVAL", write, "1", "orders::7", hex);
    redis.call("EVAL", write, "1", "orders::8", hex.substring(0, 200));
    shell
        .molt("inspect", "--plain-key", "orders::7", "--value")
        .expect(
            1,
            "Order{id=7, at=2027-01-02T03:04, day=MONDAY, flags={\"paid\"=true}, lines=[1, 1], name=\"Lamp\", none=null, total=19.90}");
    shell
        .molt("inspect", "--plain-key", "orders::8", "--value")
        .expect(1, "(binary, with the texts:", "OperatingTest$Order");
  }

  @Test
  void purgeFreesWhatAClearHasLeftAndNothingElse() {
    MoltCache<Integer, String> orders =
        molt.cache("orders", String.class, own -> own.scopes("tenant"));
    for (int id = 0; id < 20; id++) {
      orders.scoped("tenant", "acme").put(id, "x".repeat(10_000));
      orders.scoped("tenant", "other").put(id, "kept");
    }
    assertThat(shell.molt("caches", "--json").json().at("/caches/0/bytes").asLong())
        .isBetween(200_000L, 300_000L);
    shell.molt("purge", "orders", "--cleared", "--yes").expect(1, "Removed 0 values", "kept 40");
    orders.scoped("tenant", "acme").clear();
    shell.molt("purge", "orders", "--cleared").expect(0, "Would remove 20 values", "--yes");
    shell.molt("purge", "orders", "--cleared", "--yes").expect(0, "Removed 20 values", "kept 20");
    assertThat(shell.molt("caches", "--json").json().at("/caches/0/bytes").asLong())
        .isLessThan(20_000L);
    assertThat(orders.scoped("tenant", "other").getIfPresent(3)).isEqualTo("kept");
  }

  @Test
  void overrideSwitchesACacheOffAndSaysWhatItReached() {
    MoltCache<Integer, String> products = molt.cache("products", String.class);
    products.put(1, "cached");
    shell
        .with("USER", "ada")
        .molt("override", "products", "enabled=false", "--for", "2h")
        .expect(1, "enabled=false", "ada", "No instance has confirmed it");
    assertThat(products.get(1, id -> "loaded")).isEqualTo("loaded");
    shell.molt("override").expect(0, "products", "enabled=false");

    var undo = CompletableFuture.supplyAsync(() -> shell.molt("override", "products", "--undo"));
    while (!undo.isDone()) {
      assertThat(products.get(1, id -> "loaded")).isNotNull();
      LockSupport.parkNanos(1_000_000);
    }
    undo.join().expect(0, "No override is in force", "Reached 1 instance");
    assertThat(products.get(1, id -> "loaded")).isEqualTo("cached");

    shell.molt("override", "products", "ttl=5").expect(2, "with its unit");
    Shell.at(redis.url()).molt("override", "products", "ttl=5s").expect(2, "--service");
  }
}
