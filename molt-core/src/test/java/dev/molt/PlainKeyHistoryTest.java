package dev.molt;

import static dev.molt.Fleet.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.PlainCache;
import dev.molt.testkit.ClusterSet;
import dev.molt.testkit.RedisServer;
import io.lettuce.core.cluster.SlotHash;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** On Cluster, a plain key's server can go back in time while its voucher's does not. */
class PlainKeyHistoryTest {
  @Test
  void bytesThatARestartBringsBackAfterAnotherClientsDeleteAreAMiss() {
    try (ClusterSet cluster = ClusterSet.start(0);
        Molt molt = Molt.builder("shop").redis(cluster.url()).build()) {
      MoltCache<Object, String> cache = molt.cache("c", String.class, c -> c.plain(new Texts()));
      RedisServer node = cluster.primaries().get(0);
      int[] keys =
          IntStream.range(0, 1000)
              .filter(key -> node.equals(owner(cluster, "c::" + key)))
              .filter(key -> !node.equals(owner(cluster, Fleet.address(cache, key).entryKey())))
              .toArray();
      awaitHit(cache, keys[0], "old");

      node.call("SAVE");
      node.call("DEL", "c::" + keys[0]);
      node.kill();
      node.restart();
      cluster.awaitHealthy();
      awaitHit(cache, keys[1], "the node answers again");

      assertThat(node.call("GET", "c::" + keys[0])).isEqualTo("old");
      assertThat(cache.get(keys[0], key -> "new")).isEqualTo("new");
      awaitHit(cache, keys[0], "new");
    }
  }

  private static RedisServer owner(ClusterSet cluster, String key) {
    return cluster.ownerOf(SlotHash.getSlot(key));
  }

  private static void awaitHit(MoltCache<Object, String> cache, int key, String value) {
    until(
        () -> {
          boolean[] loaded = {false};
          String found =
              cache.get(
                  key,
                  unused -> {
                    loaded[0] = true;
                    return value;
                  });
          return !loaded[0] && value.equals(found);
        });
  }

  private static final class Texts implements PlainCache {
    @Override
    public byte[] key(Object key) {
      return ("c::" + key).getBytes(UTF_8);
    }

    @Override
    public byte[] pattern() {
      return key("*");
    }

    @Override
    public void delete(byte[] pattern) {
      throw new UnsupportedOperationException();
    }

    @Override
    public byte[] write(@Nullable Object value) {
      return String.valueOf(value).getBytes(UTF_8);
    }

    @Override
    public Object read(byte[] bytes, Type type) {
      return new String(bytes, UTF_8);
    }

    @Override
    public Duration ttl(Object key, @Nullable Object value) {
      return Duration.ofMinutes(10);
    }
  }
}
