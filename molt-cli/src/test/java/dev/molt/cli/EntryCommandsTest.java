package dev.molt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.molt.Adapters;
import dev.molt.CacheBuilder;
import dev.molt.CurrentLoad;
import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.cli.terminal.Text;
import dev.molt.internal.format.Entries;
import dev.molt.internal.format.KeyDigest;
import dev.molt.internal.format.KeyText;
import dev.molt.internal.format.Namespace;
import dev.molt.internal.format.Payload;
import dev.molt.internal.format.Stripes;
import dev.molt.testkit.Ports;
import dev.molt.testkit.RedisServer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Inspect, evict, clear, tag and caches, against the entries of a running application. */
class EntryCommandsTest {
  private static final String SECRET = "a secret of enough length";
  private static final String AES = Base64.getEncoder().encodeToString(new byte[32]);
  private static RedisServer redis;

  private Molt molt;
  private Shell shell;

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
    molt = Shell.application("shop", redis.url()).build();
    shell = Shell.at(redis.url());
  }

  @AfterEach
  void stopApplication() {
    molt.close();
  }

  private MoltCache<Object, String> cache(
      String name, Consumer<CacheBuilder<Object, String>> settings) {
    return molt.cache(name, String.class, settings);
  }

  private void restartWithSecrets() {
    molt.close();
    molt = Shell.application("shop", redis.url()).keySecret(SECRET).encryptionKeys(AES).build();
  }

  private static boolean holds(MoltCache<Object, String> cache, Object key) {
    return !cache.get(key, unused -> "reloaded").equals("reloaded");
  }

  @Test
  void inspectDescribesAnEntryAndShowsItsValueOnlyWhenAsked() {
    cache("products", c -> c.ttl(Duration.ofMinutes(5)).version(3)).put(42L, "confidential");

    var text = shell.molt("inspect", "products", "42").expect(0, "State valid", "Version 3");
    var json = shell.molt("inspect", "products", "42", "--json").expect(0);

    assertThat(text.out() + json.out()).doesNotContain("confidential");
    JsonNode value = json.json().at("/values/0");
    assertThat(value.get("ageMillis").asLong() + value.get("ttlMillis").asLong())
        .isBetween(299_998L, 300_000L);
    assertThat(json.json().get("bytes").asLong())
        .isEqualTo(redis.commands().strlen(json.json().get("redisKey").asText()));
    shell.molt("inspect", "products", "42", "--value").expect(0, "confidential");
    shell.molt("inspect", "products", "43").expect(1, "missing", "look like this: 42");
  }

  @Test
  void inspectListsDependenciesAndNamesTheOneThatMadeTheEntryInvalid() {
    var products = cache("products", c -> {});
    var stock = new TextCache("stock::").openIn(molt);
    var pages = cache("pages", c -> {});
    Runnable load =
        () ->
            pages.get(
                "home",
                key -> {
                  CurrentLoad.dependOnTag("layout");
                  return products.get(1, id -> "one")
                      + products.get(2, id -> "two")
                      + stock.get(1, id -> "few");
                });
    Stream.of(products, stock, pages).forEach(cache -> Adapters.engineOf(cache).opened().join());
    load.run();
    shell
        .molt("inspect", "pages", "home")
        .expect(0, "the key '1' of the cache 'products' (current)", "the tag 'layout' (current)");

    Map<String, Runnable> causes =
        Map.of(
            "the key '2' of the cache 'products'",
                () -> shell.molt("evict", "products", "2").expect(0),
            "a clear of the cache 'products'", products::clear,
            "a key under the prefix 'stock::'", () -> stock.evict(1),
            "the tag 'layout'", () -> molt.invalidateTag("layout"));
    causes.forEach(
        (cause, invalidation) -> {
          load.run();
          invalidation.run();
          shell.molt("inspect", "pages", "home").expect(1, "invalid: it depends on " + cause);
          JsonNode listed =
              shell.molt("inspect", "pages", "home", "--json").json().get("dependencies");
          assertThat(listed.findValuesAsText("state"))
              .startsWith("changed")
              .containsOnlyOnce("changed");
        });
  }

  @Test
  void inspectSaysWhyAnEntryIsNotValid() {
    var products = cache("products", c -> {});
    products.put(1, "one");
    products.clear();
    shell.molt("inspect", "products", "1").expect(1, "invalid: the cache was cleared");

    products.put(1, "one");
    String key = shell.molt("inspect", "products", "1", "--json").json().get("redisKey").asText();
    byte[] entry = redis.binary().get(Text.bytes(key));
    Payload expired = Entries.payloads(entry).get(0).timed(0, 0);
    redis.binary().set(Text.bytes(key), Entries.write(Entries.stamp(entry), List.of(expired)));
    shell.molt("inspect", "products", "1").expect(1, "expired");

    redis.commands().setrange(key, 20, "damage");
    shell.molt("inspect", "products", "1").expect(1, "damaged");

    products.put(1, "one");
    molt.close();
    redis.call("DEBUG", "CHANGE-REPL-ID"); // as a backup does
    shell.molt("inspect", "products", "1").expect(0, "valid");
    redis.call("REPLICAOF", "127.0.0.1", Integer.toString(Ports.free()));
    redis.call("REPLICAOF", "NO", "ONE");
    shell.molt("inspect", "products", "1").expect(1, "before a restart or failover");
  }

  private record Email(String address) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Email email && address.equalsIgnoreCase(email.address);
    }

    @Override
    public int hashCode() {
      return address.length();
    }
  }

  @Test
  void inspectDoesNotCallAKeyWithSeveralSpellingsInvalid() {
    cache("users", c -> {}).get(new Email("Ann"), key -> "old");
    String text = new KeyText(Map.of()).of(new Email("Ann"));
    shell.molt("inspect", "users", text).expect(1, "unknown: valid unless an equal key");
  }

  @Test
  void inspectShowsAFingerprintApartFromTheValue() {
    var key = new LinkedHashSet<>(List.of(2, 1));
    cache("sets", c -> c.json()).put(key, "old");
    shell
        .molt("inspect", "sets", new KeyText(Map.of()).of(key), "--value")
        .expect(0, "Fingerprint", "\"old\"");
  }

  @Test
  void readingCommandsWorkForAUserWhoCannotWrite() {
    cache("products", c -> {}).put(1, "one");
    redis.call(
        "ACL",
        "SETUSER",
        "reader",
        "on",
        ">pw",
        "~*",
        "+@read",
        "+time",
        "+info",
        "+eval",
        "+slowlog|get",
        "+config|get");
    redis.call("ACL", "LOG", "RESET");
    shell.with("MOLT_REDIS_USER", "reader").with("MOLT_REDIS_PASSWORD", "pw");

    shell.molt("caches").expect(0, "products");
    shell.molt("inspect", "products", "1").expect(0);
    shell.molt("doctor").expect(1, "0 checks skipped");
    shell.molt("purge", "cache:").expect(1, "Kept");
    assertThat((List<?>) redis.call("ACL", "LOG")).isEmpty();

    shell.molt("evict", "products", "1").expect(4, "did not acknowledge", "NOPERM");
    shell.molt("clear", "products").expect(4, "did not acknowledge");
    shell.molt("tag", "any").expect(4, "did not acknowledge");
  }

  @Test
  void evictReachesEveryKindOfKeyAndNoOther() {
    var cache = cache("a:b *", c -> {});
    Map<String, Object> keys =
        Map.of(
            "42",
            42L,
            "-7",
            -7,
            "[x,y]",
            List.of("x", "y"),
            "[odd",
            "[odd",
            "#1",
            "#1",
            "@/etc/hostname",
            "@/etc/hostname",
            "",
            "",
            "é\n",
            "é\n",
            "k".repeat(300),
            "k".repeat(300));
    keys.values().forEach(key -> cache.put(key, "old"));
    cache.put("bystander", "old");

    keys.forEach(
        (typed, key) -> {
          shell.molt("evict", "a:b *", typed).expect(0, "Evicted");
          assertThat(holds(cache, key)).as(typed).isFalse();
        });

    assertThat(holds(cache, "bystander")).isTrue();
    shell.molt("evict", "a:b *", "never").expect(1, "Found no key");
    shell.molt("evict", "a:c", "42", "-s", "shop").expect(1, "does not have a cache named 'a:c'");
  }

  @Test
  void evictReachesALongKeyOfWhichTheScanSawNone() {
    var cache = cache("pages", c -> {});
    String key = "k".repeat(300);
    cache.put("short", "old");
    shell.molt("evict", "pages", key).expect(1, "Found no key");
    String generation =
        Namespace.of(null, "shop")
            .generation("pages")
            .in(Stripes.of("", new KeyDigest(null).of(key)));
    ByteBuffer token = ByteBuffer.wrap(redis.binary().get(Text.bytes(generation)));
    assertThat(token.getLong(24)).as("the evict's mark").isGreaterThan(token.getLong(16));
  }

  @Test
  void aUserWhoMayNotScanStillEvicts() {
    var cache = cache("products", c -> {});
    cache.put(1, "old");
    redis.call("ACL", "SETUSER", "noscan", "on", ">pw", "~*", "+@all", "-scan");
    shell
        .with("MOLT_REDIS_USER", "noscan")
        .with("MOLT_REDIS_PASSWORD", "pw")
        .with("MOLT_SERVICE", "shop");

    shell.molt("evict", "products", "1").expect(0);
    shell.molt("evict", "products", "1").expect(1, "refused SCAN");
    assertThat(holds(cache, 1)).isFalse();
  }

  @Test
  void evictStopsALoadThatIsUnderWay() {
    var cache = cache("products", c -> {});
    cache.get(
        1,
        key -> {
          shell.molt("inspect", "products", "1").expect(1, "under way");
          shell.molt("evict", "products", "1").expect(0);
          return "read before the evict";
        });
    assertThat(holds(cache, 1)).isFalse();
  }

  @Test
  void evictNeedsTheScopesInAnyOrderAndReachesAllVariants() {
    var cache = cache("prices", c -> c.scopes("tenant", "region").variants("locale"));
    BiFunction<String, String, MoltCache<Object, String>> view =
        (tenant, locale) ->
            cache.scoped("tenant", tenant).scoped("region", "eu").scoped("locale", locale);
    for (var one :
        List.of(view.apply("a&b", "de"), view.apply("a&b", "en"), view.apply("c", "en"))) {
      one.get(1, key -> "old");
      assertThat(holds(one, 1)).isTrue();
    }

    shell.molt("evict", "prices", "1").expect(2, "needs --scope tenant=VALUE --scope region=VALUE");
    shell
        .molt("evict", "prices", "1", "--scope", "tenat=c")
        .expect(2, "It has tenant, region, locale");
    shell
        .molt("inspect", "prices", "1", "--scope", "region=eu", "--scope", "tenant=c")
        .expect(2, "locale=VALUE");
    String[] inspect = {
      "inspect",
      "prices",
      "1",
      "--variant",
      "locale=en",
      "--scope",
      "region=eu",
      "--scope",
      "tenant=a&b"
    };
    shell.molt(inspect).expect(0);
    shell
        .molt("evict", "prices", "1", "--scope", "region=eu", "--scope", " Tenant=a&b")
        .expect(0, "all its variants");

    shell.molt(inspect).expect(1, "the key was evicted");
    assertThat(holds(view.apply("a&b", "de"), 1)).isFalse();
    assertThat(holds(view.apply("a&b", "en"), 1)).isFalse();
    assertThat(holds(view.apply("c", "en"), 1)).isTrue();
  }

  @Test
  void clearReachesOneScopeOrTheWholeCache() {
    var prices = cache("prices", c -> c.scopes("tenant"));
    var orders = cache("orders", c -> c.scopes("tenant"));
    for (String tenant : List.of("a", "b", "c")) {
      prices.scoped("tenant", tenant).put(1, "old");
      orders.scoped("tenant", tenant).put(1, "old");
    }

    shell.molt("clear", "prices", "--scope", "tenant=a").expect(0);
    shell.molt("clear", "--scope", "tenant=b").expect(0);
    shell.molt("clear", "prices", "--scope", "tenant=z").expect(1, "Found no entries");
    shell.molt("inspect", "orders", "1", "--scope", "tenant=b").expect(1, "cleared in every cache");
    assertThat(Stream.of("a", "b", "c").map(t -> holds(prices.scoped("tenant", t), 1)))
        .containsExactly(false, false, true);
    assertThat(Stream.of("a", "b", "c").map(t -> holds(orders.scoped("tenant", t), 1)))
        .containsExactly(true, false, true);

    shell.molt("clear", "prices").expect(0, "Cleared");
    assertThat(holds(prices.scoped("tenant", "c"), 1)).isFalse();
    assertThat(holds(orders.scoped("tenant", "c"), 1)).isTrue();

    shell.molt("clear", "pirces", "-s", "shop").expect(1, "does not have");
    assertThat(redis.keys()).noneMatch(key -> key.contains("pirces"));
  }

  @Test
  void tagInvalidatesItsEntriesAndInspectDoesNotGuessAboutTags() {
    var cache = cache("pages", c -> c.tags(key -> List.of("product:" + key, "all")));
    cache.put(1, "old");
    cache.put(2, "old");
    String[] inspect = {"inspect", "pages", "1", "--tag", "product:1", "--tag", "all"};
    shell.molt("inspect", "pages", "1").expect(1, "unknown", "It has 2 tags");
    shell.molt(inspect).expect(0);

    shell.molt("tag", "product:1").expect(0);
    shell.molt("tag", "product:9").expect(1, "Found no entries");

    shell.molt(inspect).expect(1, "invalid: 'product:1'");
    assertThat(holds(cache, 1)).isFalse();
    assertThat(holds(cache, 2)).isTrue();
  }

  @Test
  void hashedNamesNeedTheSecret() {
    restartWithSecrets();
    var users = cache("users", c -> c.hashKeys(true).tags(key -> List.of("user:" + key)));
    var prices = cache("prices", c -> c.scopes("tenant")).scoped("tenant", "acme");
    users.put("ann", "old");
    users.put("bob", "old");
    prices.put(1, "old");

    shell.molt("evict", "users", "ann").expect(2, "Set MOLT_KEY_SECRET");
    shell.molt("evict", "prices", "1", "--scope", "tenant=acme").expect(2, "Set MOLT_KEY_SECRET");
    shell.molt("tag", "user:bob").expect(1, "MOLT_KEY_SECRET");
    shell
        .with("MOLT_KEY_SECRET", "another secret, as long")
        .molt("evict", "users", "ann")
        .expect(1, "wrong MOLT_KEY_SECRET");

    shell.with("MOLT_KEY_SECRET", SECRET + "\n");
    shell.molt("evict", "users", "ann").expect(0);
    shell.molt("tag", "user:bob").expect(0);
    shell.molt("evict", "prices", "1", "--scope", "tenant=acme").expect(0);
    assertThat(List.of(holds(users, "ann"), holds(users, "bob"), holds(prices, 1)))
        .containsOnly(false);
  }

  @Test
  void anEncryptedValueIsShownOnlyWithItsKey() {
    restartWithSecrets();
    cache("cards", c -> c.json().encrypt(true).compressAbove(10)).put(1, "4111 ".repeat(50));

    shell.molt("inspect", "cards", "1").expect(0, "codec json, put, compressed, encrypted");
    shell.molt("inspect", "cards", "1", "--value").expect(2, "Set MOLT_ENCRYPTION_KEYS");
    String other = Base64.getEncoder().encodeToString(new byte[16]);
    shell
        .with("MOLT_ENCRYPTION_KEYS", other)
        .molt("inspect", "cards", "1", "--value")
        .expect(2, "No key");
    shell
        .with("MOLT_ENCRYPTION_KEYS", other + ", " + AES)
        .molt("inspect", "cards", "1", "--value")
        .expect(0, "4111 4111");
  }

  @Test
  void cachesListsAllServicesAndAnAmbiguousNameIsRefused() {
    var own = cache("products", c -> {});
    own.put(1, "old");
    try (Molt staging = Shell.application("shop", redis.url()).environment("stage 1").build()) {
      MoltCache<Object, String> theirs = staging.cache("products", String.class);
      theirs.put(1, "old");
      theirs.put(2, "old");
      redis.commands().set("cache:products::1", "not Molt's");

      JsonNode caches = shell.molt("caches", "--json").expect(0).json().get("caches");
      assertThat(caches.findValuesAsText("stored")).containsExactly("1", "2");
      assertThat(caches.at("/1/service/environment").asText()).isEqualTo("stage 1");

      shell.molt("clear", "products").expect(2, "Several services");
      shell.molt("clear", "products", "-s", "shop", "-e", "stage 1").expect(0);
      assertThat(holds(theirs, 1)).isFalse();
      assertThat(holds(own, 1)).isTrue();
    }
  }
}
