package dev.molt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.molt.internal.format.Namespace;
import dev.molt.testkit.RedisServer;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PurgeTest {
  private static RedisServer redis;

  private final Shell shell = Shell.at(redis.url());

  @BeforeAll
  static void startRedis() {
    redis = RedisServer.start();
  }

  @AfterAll
  static void stopRedis() {
    redis.close();
  }

  @BeforeEach
  void empty() {
    redis.call("FLUSHALL");
    redis.call("CONFIG", "RESETSTAT");
  }

  @Test
  void removesNothingUntilConfirmed() {
    redis.call("DEBUG", "POPULATE", "1200", "products:");
    redis.commands().set("orders::1", "kept");

    shell.molt("purge", "products::").expect(0, "Would remove 1,200 keys", "--yes");
    assertThat(redis.commands().dbsize()).isEqualTo(1201);

    shell.molt("purge", "products::", "--yes").expect(0, "Removed 1,200 keys");
    assertThat(redis.keys()).containsExactly("orders::1");
    assertThat(redis.commandCounts()).doesNotContainKeys("keys", "del");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "a?", "[a-z]", "\\a", "é "})
  void takesThePrefixLiterally(String prefix) {
    redis.commands().mset(Map.of(prefix + "1", "gone", "ab1", "kept"));
    shell.molt("purge", prefix, "-y").expect(0, "Removed 1 key ");
    assertThat(redis.keys()).containsExactly("ab1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "  "})
  void refusesAnEmptyPrefix(String prefix) {
    shell.molt("purge", prefix, "--yes").expect(2, "empty");
  }

  @Test
  void keepsMoltsKeysAndOtherTypes() {
    String token = Namespace.of(null, "shop").generation("products").in(5);
    redis.commands().mset(Map.of(token, "kept", "cache:products::1", "gone"));
    redis.commands().hset("cache:session", "kept", "yes");

    JsonNode report = shell.molt("purge", "cache:", "--yes", "--json").expect(0).json();

    assertThat(redis.keys()).containsExactlyInAnyOrder(token, "cache:session");
    assertThat(
            Stream.of("removed", "keptMolt", "keptOtherTypes")
                .map(name -> report.get(name).asInt()))
        .containsOnly(1);
  }

  @Test
  void escapesHostileNamesAndRemovesBinaryOnes() {
    String hostile = "old:\033[2J\r\n\u009b\u202e\177";
    redis.commands().set(hostile, "x");
    redis.binary().set(new byte[] {'o', 'l', 'd', ':', (byte) 0xac, (byte) 0xed}, new byte[1]);

    shell
        .molt("purge", "old:")
        .expect(0, "old:\\x1b[2J\\x0d\\x0a\\x9b\\u202e\\x7f", "old:\\xac\\xed");
    var json = shell.molt("purge", "old:", "--json", "--yes").expect(0);

    assertThat(json.out()).matches("[ -~\\r\\n]+");
    assertThat(json.json().get("examples")).map(JsonNode::asText).contains(hostile);
    assertThat(redis.keys()).isEmpty();
  }

  @Test
  void keepsToItsRateAndShowsProgressToAPerson() {
    redis.populate(1000);
    long start = System.nanoTime();
    var result = shell.typing("").molt("purge", "key:", "--rate", "2k").expect(0);
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofMillis(375));
    assertThat(result.err()).contains("Scanning [#", "% of 1,000 keys");
  }
}
