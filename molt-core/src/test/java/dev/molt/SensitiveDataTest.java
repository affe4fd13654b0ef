package dev.molt;

import static dev.molt.Fleet.count;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.Entries;
import dev.molt.internal.format.Payload;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.RedisServer;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SensitiveDataTest {
  private static final String OLD_KEY = key('a');
  private static final String NEW_KEY = key('b');

  private final RedisServer redis = Backend.standalone();

  private static String key(char filler) {
    return Base64.getEncoder()
        .encodeToString(String.valueOf(filler).repeat(32).getBytes(ISO_8859_1));
  }

  private static MoltCache<Object, String> encrypted(Fleet fleet, String... keys) {
    return Fleet.open(
        fleet.instance(fleet.service, b -> b.encryptionKeys(keys)),
        "items",
        c -> c.encrypt(true).compressAbove(100));
  }

  @Test
  void noKeyScopeTagOrValueShowsInRedis() {
    try (Fleet fleet =
        new Fleet(Backend.STANDALONE)
            .with(b -> b.keySecret("a secret of some length").encryptionKeys(OLD_KEY))) {
      Molt molt = fleet.instance();
      var cache =
          Fleet.open(
                  molt,
                  "users",
                  c ->
                      c.hashKeys(true)
                          .encrypt(true)
                          .scopes("owner")
                          .tags(key -> Set.of("user:" + key)))
              .scoped("owner", "boss@example.com");
      cache.put("ann@example.com", "lives in example street");
      assertThat(cache.getIfPresent("ann@example.com")).isEqualTo("lives in example street");
      assertThat(redis.keys())
          .filteredOn(key -> key.contains(fleet.service))
          .anyMatch(key -> key.contains(":e:"))
          .noneMatch(
              key -> key.contains("example") || redis.commands().get(key).contains("example"));
      molt.invalidateTag("user:ann@example.com");
      assertThat(cache.getIfPresent("ann@example.com")).isNull();
    }
  }

  @ParameterizedTest
  @EnumSource
  void keysRotateWithoutMisses(Backend backend) {
    try (Fleet fleet = new Fleet(backend)) {
      encrypted(fleet, OLD_KEY).put("old", "v".repeat(1000));
      var both = encrypted(fleet, NEW_KEY, OLD_KEY);
      both.put("new", "v");
      assertThat(both.getIfPresent("old")).isEqualTo("v".repeat(1000));
      var after = encrypted(fleet, NEW_KEY);
      assertThat(after.getIfPresent("new")).isEqualTo("v");
      assertThat(after.getIfPresent("old")).isNull();
      assertThat(count(CacheEvent.UNDECODABLE, after)).isEqualTo(1);
    }
  }

  @Test
  void aTamperedMovedOrPlainValueIsAMissEvenWithAGoodChecksum() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = encrypted(fleet, OLD_KEY);
      cache.put("admin", "all rights");
      cache.put("guest", "no rights");
      byte[] guest = redis.binary().get(Fleet.entryKey(cache, "guest"));
      Payload moved = Entries.payloads(redis.binary().get(Fleet.entryKey(cache, "admin"))).get(0);
      Payload tampered = Entries.payloads(guest.clone()).get(0);
      tampered.bytes()[tampered.offset() + tampered.length() - 1] ^= 1;
      for (Payload forged : List.of(moved, tampered)) {
        redis
            .binary()
            .set(
                Fleet.entryKey(cache, "guest"),
                Entries.write(Entries.stamp(guest), List.of(forged)));
        assertThat(cache.getIfPresent("guest")).isNull();
      }
      fleet.cache().put("guest", "all rights, in plain text");
      assertThat(cache.get("guest", key -> "no rights")).isEqualTo("no rights");
      Fleet.settle(cache, "guest");
      assertThat(redis.commands().get(Fleet.address(cache, "guest").entryKey()))
          .doesNotContain("plain text");
    }
  }

  @Test
  void largeValuesAreCompressedAndNotInflatedPastTheSizeLimit() {
    try (Fleet fleet = new Fleet(Backend.STANDALONE)) {
      var cache = fleet.cache(c -> c.compressAbove(1000));
      String large = "abc".repeat(100_000);
      cache.put("k", large);
      assertThat(redis.binary().strlen(Fleet.entryKey(cache, "k"))).isLessThan(5000);
      assertThat(fleet.cache().getIfPresent("k")).isEqualTo(large);
      assertThat(fleet.cache(c -> c.maxValueSize(10_000)).getIfPresent("k")).isNull();
    }
  }
}
