package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.RedisEndpoint;
import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.RedisServer;
import dev.molt.testkit.SentinelSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class ConnectingTest {

  /** Creates the user exactly as the manual says, for the service "catalog". */
  private static void createUser(List<RedisServer> servers, String user) throws IOException {
    String line =
        Files.readAllLines(Path.of("../docs/reference/topologies.md")).stream()
            .filter(text -> text.startsWith("ACL SETUSER " + user + " "))
            .findFirst()
            .orElseThrow();
    servers.forEach(server -> server.call(line.split(" ")));
  }

  private static void assertEverythingWorks(RedisEndpoint endpoint, List<RedisServer> servers) {
    try (Fleet fleet = new Fleet(Backend.IN_PROCESS);
        Molt molt =
            Molt.builder("catalog")
                .redis(endpoint)
                .readTimeout(Fleet.PATIENT)
                .writeTimeout(Fleet.PATIENT)
                .build()) {
      var cache =
          Fleet.open(
              molt,
              "items",
              c -> c.nearMaxSize(10).tags(key -> Set.of("t")).ttl(Duration.ofDays(1)));
      NearCacheTest.bringNear(fleet, cache, "k");
      cache.evict("k");
      cache.put("k", "v");
      assertThat(cache.getIfPresent("k")).isEqualTo("v");
      molt.invalidateTag("t");
      cache.clear();
      cache.get("k", key -> (String) null);
      cache
          .getAsync(
              "failing",
              key -> {
                throw new IllegalStateException();
              })
          .exceptionally(e -> "")
          .join();
      Fleet.settle(cache, "failing");
      var inPlace =
          Fleet.open(molt, "products", c -> c.plain(new TextCache("products::")).nearMaxSize(10));
      inPlace.clear();
      Fleet.store(molt).swept().join();
      NearCacheTest.bringNear(fleet, inPlace, "k");
      inPlace.evict("k");
      inPlace.put("k", "v");
      assertThat(inPlace.getIfPresent("k")).isEqualTo("v");
      assertThat(molt.stats().healthy()).isTrue();
      assertThat(molt.stats().journalDepth()).isZero();
      assertThat(molt.stats().toString()).doesNotContain("secret");
      assertThat(servers)
          .allSatisfy(server -> assertThat((List<?>) server.call("ACL", "LOG")).isEmpty());
    }
  }

  private static List<String> addresses(List<RedisServer> servers) {
    return servers.stream().map(RedisServer::address).toList();
  }

  @Test
  void standaloneWorksWithMutualTlsADatabaseAndTheManualsAcl() throws IOException {
    try (RedisServer redis = RedisServer.startWithTls("--tls-auth-clients", "yes")) {
      createUser(List.of(redis), "molt");
      assertEverythingWorks(
          RedisEndpoint.parse("rediss://molt:secret@localhost:" + redis.port() + "/3")
              .withTls(redis.keyManagers(), redis.trustManagers())
              .withClientName("catalog"),
          List.of(redis));
      assertThat(redis.info("keyspace")).containsOnlyKeys("db3");
    }
  }

  @Test
  void sentinelWorksWithTlsAndTheManualsAcls() throws IOException {
    try (SentinelSet set = SentinelSet.startWithTls()) {
      createUser(set.nodes(), "molt");
      createUser(set.sentinels(), "molt-sentinel");
      assertEverythingWorks(
          RedisEndpoint.sentinel(set.masterName(), addresses(set.sentinels()))
              .withCredentials("molt", "secret")
              .withSentinelCredentials("molt-sentinel", "secret")
              .withTls(null, set.trustManagers()),
          Stream.concat(set.nodes().stream(), set.sentinels().stream()).toList());
    }
  }

  @Test
  void clusterWorksWithTlsAndTheManualsAcl() throws IOException {
    try (ClusterSet cluster = ClusterSet.startWithTls(0)) {
      createUser(cluster.nodes(), "molt");
      assertEverythingWorks(
          RedisEndpoint.cluster(addresses(cluster.nodes()).subList(0, 1))
              .withCredentials("molt", "secret")
              .withTls(null, cluster.trustManagers()),
          cluster.nodes());
    }
  }

  private static void assertExplained(String url, String address, String... words) {
    try (Logs logs = new Logs();
        Molt molt = Molt.builder("catalog").redis(url).readTimeout(Fleet.PATIENT).build()) {
      assertThat(molt.cache("items", String.class).get("k", key -> "v")).isEqualTo("v");
      assertThat(molt.stats().healthy()).isFalse();
      assertThat(logs.containing(address))
          .anyMatch(line -> Arrays.stream(words).allMatch(line::contains))
          .noneMatch(line -> line.contains("hunter2"));
    }
  }

  @Test
  void whatKeepsMoltOutIsExplainedWithoutThePassword() {
    try (RedisServer redis = RedisServer.start("--requirepass", "right")) {
      String at = redis.address();
      assertExplained("redis://:hunter2@" + at, at, "rejected the user name or password");
      assertExplained("redis://nobody:hunter2@" + at, at, "rejected the user name or password");
      assertExplained("redis://" + at, at, "requires a password");
      redis.call("ACL", "SETUSER", "reader", "on", ">hunter2", "~*", "+@read");
      assertExplained("redis://reader:hunter2@" + at, at, "lacks a permission");
      redis.call("ACL", "SETUSER", "setless", "on", ">hunter2", "~*", "+@all", "-set");
      assertExplained("redis://setless:hunter2@" + at, at, "lacks a permission");
      assertExplained("redis-cluster://:right@" + at, at, "cluster support disabled");
    }
    try (RedisServer redis = RedisServer.startWithTls()) {
      assertExplained(redis.url(), redis.address(), "certification path");
    }
  }

  @Test
  void aPermissionThatOnlySomeCommandsLackIsLoggedToo() {
    try (RedisServer redis = RedisServer.start();
        Fleet fleet = new Fleet(redis.url());
        Logs logs = new Logs()) {
      Molt molt = fleet.instance();
      redis.call("ACL", "SETUSER", "default", "-set");
      assertThat(molt.cache("items", String.class).get("k", key -> "v")).isEqualTo("v");
      Fleet.until(() -> !logs.containing(redis.address() + " is up, but").isEmpty());
      assertThat(molt.stats().nodes().get(0).problem()).contains("lacks a permission");
      assertThat(logs.containing(redis.address() + " is up"))
          .singleElement()
          .asString()
          .contains("lacks a permission");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"+info", "-info"})
  void aUserWithOnlyItsServicesKeysCachesAndEmptiesNothingAsItStarts(String info) {
    try (RedisServer redis = RedisServer.start();
        Fleet fleet = new Fleet("redis://molt:secret@" + redis.address())) {
      String rules =
          " +mget +eval +evalsha +set +del +unlink +getrange +pttl +pexpire +time " + info;
      redis.call(("ACL SETUSER molt on >secret ~cache:" + fleet.service + ":*" + rules).split(" "));

      String value = fleet.read(fleet.cache(), "k");

      assertThat(fleet.cache().getIfPresent("k")).isEqualTo(value);
    }
  }

  @Test
  void aWrongTopologyIsExplained() {
    String node = RedisEndpoint.parse(Backend.CLUSTER.url()).hosts().get(0).toString();
    assertExplained("redis://" + node, node, "redis-cluster://");
    String sentinel = RedisEndpoint.parse(Backend.SENTINEL.url()).hosts().get(0).toString();
    assertExplained(
        "redis-sentinel://" + sentinel + "#typo",
        sentinel,
        "no sentinel knows a primary named typo");
  }
}
