package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spi.OnOutage;
import dev.molt.testkit.FaultyProxy;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opens the hot set's file as each format wrote it. {@link #main} writes the file of a new one. */
@Execution(ExecutionMode.CONCURRENT)
class StoredHotSetTest {
  private static final List<Object> KEYS = List.of(42L, "tea", List.of("a", 1));

  private static Molt open(String url) {
    return Molt.builder("catalog").redis(url).readTimeout(Fleet.PATIENT).build();
  }

  private static MoltCache<Object, String> cache(Molt molt, Path file, String loaded) {
    return Fleet.open(
        molt,
        "items",
        c ->
            c.hotSetSize(10)
                .hotSetFile(file)
                .loader(key -> loaded + key)
                .outageCopy(Duration.ofDays(3650))
                .onOutage(OnOutage.COPY));
  }

  @ParameterizedTest
  @ValueSource(strings = "hot-set-1.bin")
  void itsKeysAreWarmedAndItsEntriesAreServedInAnOutage(String name, @TempDir Path folder)
      throws IOException {
    Path stored = Path.of("src/test/resources/stored", name);
    try (RedisServer redis = RedisServer.start()) {
      try (Molt molt = open(redis.url())) {
        var cache = cache(molt, Files.copy(stored, folder.resolve("up")), "warmed ");
        cache.ready().join();
        assertThat(KEYS)
            .allSatisfy(key -> assertThat(cache.getIfPresent(key)).isEqualTo("warmed " + key));
      }
      try (FaultyProxy down = FaultyProxy.to(redis.port())) {
        down.refuse();
        try (Molt molt = open(down.url())) {
          var cache = cache(molt, Files.copy(stored, folder.resolve("down")), "loaded ");
          assertThat(KEYS).allSatisfy(key -> assertThat(cache.get(key)).isEqualTo("stored " + key));
          // Closing saves the hot set, and would wait for Redis.
          down.heal();
        }
      }
    }
  }

  /** Writes the file that is named by the one argument. */
  public static void main(String[] args) {
    try (RedisServer redis = RedisServer.start();
        Molt molt = open(redis.url())) {
      var cache = cache(molt, Path.of(args[0]), "stored ");
      for (int read = 0; read < 100; read++) {
        KEYS.forEach(cache::get);
      }
    }
  }
}
