package dev.molt.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.Molt;
import dev.molt.MoltCache;
import dev.molt.spi.RedisEndpoint;
import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.Ports;
import dev.molt.testkit.RedisServer;
import dev.molt.testkit.SentinelSet;
import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionTest {
  private static final String PASSWORD = "hunter2 @/%";
  private static RedisServer redis;

  @BeforeAll
  static void startRedis() {
    redis = RedisServer.start("--requirepass", PASSWORD);
  }

  @AfterAll
  static void stopRedis() {
    redis.close();
  }

  /** Runs every command against a running application. */
  private static void exercise(Shell shell, RedisEndpoint endpoint) {
    try (Molt molt = Shell.application("shop", endpoint).build()) {
      MoltCache<Integer, String> cache =
          molt.cache("products", String.class, c -> c.tags(key -> List.of("t" + key % 2)));
      IntStream.range(0, 40).forEach(key -> cache.put(key, "old"));
      Supplier<Long> held =
          () ->
              IntStream.range(0, 40)
                  .filter(key -> cache.get(key, unused -> "new").equals("old"))
                  .count();

      assertThat(shell.molt("caches", "--json").expect(0).json().at("/caches/0/stored").asInt())
          .isEqualTo(40);
      shell.molt("inspect", "products", "2", "--tag", "t0").expect(0);
      shell.molt("evict", "products", "2").expect(0);
      assertThat(held.get()).isEqualTo(39);
      shell.molt("tag", "t1").expect(0);
      assertThat(held.get()).isEqualTo(19);
      shell.molt("clear", "products").expect(0);
      assertThat(held.get()).isZero();
    }
  }

  @Test
  void worksOnACluster() {
    try (ClusterSet cluster = ClusterSet.start(0)) {
      Shell shell = Shell.at(cluster.url().replace("://", "://127.0.0.1:" + Ports.free() + ","));
      exercise(Shell.at(cluster.url()), RedisEndpoint.parse(cluster.url()));

      IntStream.range(0, 30)
          .mapToObj(i -> "old::" + i)
          .forEach(key -> cluster.ownerOf(SlotHash.getSlot(key)).call("SET", key, "x"));
      shell.molt("purge", "old::", "--yes").expect(0, "Removed 30 keys");
      assertThat(shell.molt("doctor", "--json").json().get("servers")).hasSize(3);
      Shell.at(cluster.nodes().get(0).url()).molt("caches").expect(2, "Use redis-cluster://");

      String[] inspect = {"inspect", "products", "2", "--json"};
      int slot = SlotHash.getSlot(shell.molt(inspect).json().get("redisKey").asText());
      RedisServer owner = cluster.ownerOf(slot);
      cluster.beginMigration(
          slot,
          cluster.primaries().stream()
              .filter(node -> !node.equals(owner))
              .findFirst()
              .orElseThrow());
      cluster.moveKeys(slot, 1000);
      shell.molt(inspect).expect(1, "unknown");
    }
  }

  @Test
  void worksThroughSentinels() {
    try (SentinelSet set = SentinelSet.start()) {
      exercise(Shell.at(set.url()), RedisEndpoint.parse(set.url()));
      Shell.at(set.url() + "typo").molt("caches").expect(3, "No Sentinel knows");
      Shell.at(set.sentinels().get(0).url()).molt("caches").expect(2, "is a Sentinel");
      set.primary().commands().waitForReplication(1, 10_000);
      Shell.at(set.replica().url())
          .molt("clear", "products")
          .expect(4, "did not acknowledge", "READONLY");
    }
  }

  @Test
  void worksOverTlsWithAClientCertificate() {
    try (RedisServer tls = RedisServer.startWithTls()) {
      String pem = tls.certificateFile().toString();
      try (Molt molt =
          Shell.application(
                  "shop", RedisEndpoint.parse(tls.url()).withTls(null, tls.trustManagers()))
              .build()) {
        molt.cache("products", String.class).put(1, "old");
      }
      Shell shell = Shell.at(tls.url());
      shell.molt("caches").expect(3, "--cacert");
      shell.molt("caches", "--cacert", tls.keyFile().toString()).expect(2, "no certificate");
      Shell.at("redis://" + tls.address()).molt("caches").expect(3, "rediss");

      tls.call("CONFIG", "SET", "tls-auth-clients", "yes");
      shell.molt("caches", "--cacert", pem).expect(3);
      shell
          .molt(
              "evict",
              "products",
              "1",
              "--cacert",
              pem,
              "--cert",
              pem,
              "--key",
              tls.keyFile().toString())
          .expect(0);
    }
  }

  @Test
  void worksAsAnAclUserInAnotherDatabase() {
    redis.call("ACL", "SETUSER", "ops", "on", ">pw", "~cache:shop:*", "+@all", "-@dangerous");
    exercise(
        Shell.at("redis://ops:@" + redis.address() + "/3").with("MOLT_REDIS_PASSWORD", "pw"),
        RedisEndpoint.parse(redis.url()).withDatabase(3));
  }

  @Test
  void takesThePasswordFromTheEnvironmentOrAPrompt() {
    Shell.at(redis.address()).molt("caches").expect(3, "Set MOLT_REDIS_PASSWORD");
    Shell.at(" REDIS://" + redis.address() + "/ ")
        .with("MOLT_REDIS_PASSWORD", PASSWORD)
        .molt("caches")
        .expect(0);

    Shell person = Shell.at(redis.address()).typing(PASSWORD);
    person.molt("tag", "unused", "-s", "shop").expect(1, "Found no entries");
    assertThat(person.questions()).containsExactly("Password for " + redis.address() + ": ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "3; refused the login; doctor redis://:hunter3@HOST",
        "2; not a Redis address; doctor redis://HOST?password=hunter3",
        "2; MOLT_REDIS_PASSWORD; doctor HOST --password hunter3",
        "2; MOLT_REDIS_PASSWORD; doctor HOST -ahunter3",
        "2; no option --pw; doctor HOST --pw=hunter3",
        "2; too many arguments; evict products 1 redis://:hunter3@HOST",
        "2; The commands are; redis://:hunter3@HOST",
        "2; --timeout; caches --timeout --url=redis://:hunter3@HOST",
        "2; whole number; purge a --rate 0",
        "2; NAME=VALUE; clear a --scope tenant",
        "2; Name a cache; clear",
        "2; MOLT_REDIS_URL; caches",
        "2; LC_ALL; evict products caf\uFFFD"
      })
  void mistakesAreNamedWithoutShowingAPassword(int exit, String message, String line) {
    var result =
        new Shell()
            .molt((line.replace("HOST", redis.address()) + " --json").split(" "))
            .expect(exit, message);
    assertThat(result.out() + result.err()).doesNotContain("hunter");
    assertThat(result.json().get("exitCode").asInt()).isEqualTo(exit);
  }

  @Test
  void givesUpOnASilentOrAbsentServer() {
    try (FaultyProxy proxy = FaultyProxy.to(redis.port())) {
      proxy.blackHole();
      Shell.at(proxy.url()).molt("doctor", "--timeout", "200 MS").expect(3);
      proxy.refuse();
      Shell.at(proxy.url()).molt("doctor").expect(3, "127.0.0.1:" + proxy.port());
    }
  }

  @Test
  void everyCommandHasHelp() {
    for (String command :
        List.of("doctor", "caches", "inspect", "evict", "clear", "tag", "purge")) {
      new Shell().molt(command, "--help").expect(0, "Usage: molt " + command, "--url", "--json");
    }
  }
}
