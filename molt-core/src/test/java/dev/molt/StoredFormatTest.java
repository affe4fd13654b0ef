package dev.molt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.read.Load;
import dev.molt.internal.read.Read;
import dev.molt.internal.read.Role;
import dev.molt.spi.CacheEvent;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Loads everything that a released format left in Redis, and reads it back. Each file has a line
 * for each key: the key, a tab, its bytes in hex. {@link #main} writes the file of a new format.
 * The entries in a file expire ten years after it was written.
 */
class StoredFormatTest {
  private static final Path FOLDER = Path.of("src/test/resources/stored");

  enum Size {
    SMALL,
    LARGE
  }

  record Product(
      long id, String name, BigDecimal price, LocalDate since, Size size, List<String> labels) {}

  private static final Product PRODUCT =
      new Product(
          42,
          "Teapot",
          new BigDecimal("19.90"),
          LocalDate.of(2020, 2, 29),
          Size.LARGE,
          List.of("a", "b"));

  private static final String BUILT = "built from others";

  private record Sample(MoltCache<Object, Object> cache, Object key, Object value) {}

  private static Molt open(RedisServer redis) {
    return Molt.builder("catalog")
        .environment("prod")
        .redis(redis.url())
        .readTimeout(Fleet.PATIENT)
        .trustFailover(true)
        .keySecret("the secret of the stored files")
        .encryptionKeys("AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=")
        .defaults(c -> c.ttl(Duration.ofDays(3650)).absentTtl(Duration.ofDays(3650)).jitter(0))
        .build();
  }

  private static List<Sample> samples(Molt molt, Path file) {
    int format = Integer.parseInt(file.getFileName().toString().replaceAll("\\D", ""));
    return Stream.of(ofFormat1(molt), ofFormat2(molt), ofFormat3(molt))
        .limit(format)
        .flatMap(List::stream)
        .toList();
  }

  private static List<Sample> ofFormat3(Molt molt) {
    MoltCache<Object, Object> inPlace =
        molt.cache(
            "built in place",
            Object.class,
            c -> c.plain(new TextCache("built::")).ttl(Duration.ofDays(3649)));
    return List.of(
        new Sample(molt.cache("built", Object.class), 1, BUILT), new Sample(inPlace, 1, BUILT));
  }

  /** Reads entries of both layouts, names a tag, and has a tag's marks written. */
  private static Object build(Molt molt) {
    ofFormat2(molt).forEach(part -> part.cache.getIfPresent(part.key));
    CurrentLoad.dependOnTag("layout");
    molt.invalidateTag("another");
    return BUILT;
  }

  private static List<Sample> ofFormat2(Molt molt) {
    MoltCache<Object, Object> inPlace =
        molt.cache(
            "in place",
            Object.class,
            c -> c.plain(new TextCache("shop:items::")).ttl(Duration.ofDays(3649)));
    return List.of(
        new Sample(inPlace, 42, "Teapot"),
        new Sample(inPlace, new InPlaceTest.Query("tea", 1), "page 1"),
        new Sample(inPlace, "not text", PRODUCT),
        new Sample(
            molt.cache("plain", Object.class),
            new LinkedHashSet<>(List.of(2, 1)),
            "in this order"));
  }

  private static List<Sample> ofFormat1(Molt molt) {
    MoltCache<Object, Object> plain = molt.cache("plain", Object.class);
    MoltCache<Object, Object> scoped =
        molt.cache(
            "scoped: ä",
            Object.class,
            c -> c.scopes("tenant").variants("locale").tags(key -> Set.of("product:" + key)));
    return List.of(
        new Sample(plain, 42, PRODUCT),
        new Sample(
            plain,
            List.of("a,b", Size.SMALL),
            new EnumMap<>(Map.of(Size.SMALL, "JDK serialization"))),
        new Sample(plain, "long key ".repeat(50), List.of(PRODUCT, PRODUCT)),
        new Sample(plain, "absent", null),
        new Sample(scoped.scoped("tenant", "acme").scoped("locale", "de"), 42, "Teekanne"),
        new Sample(molt.cache("json", (Type) String.class, CacheBuilder::json), 1, "text"),
        new Sample(
            molt.cache(
                "secret", Object.class, c -> c.hashKeys(true).encrypt(true).compressAbove(10)),
            "ann@example.com",
            "x".repeat(500)));
  }

  static Stream<Path> formats() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files.filter(file -> file.toString().endsWith(".tsv")).toList().stream();
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void whatAReleaseStoredOpensWholeAndItsInvalidationsStillReachIt(Path file) throws IOException {
    try (RedisServer redis = RedisServer.start()) {
      for (String line : Files.readAllLines(file)) {
        String[] fields = line.split("\t", 2);
        redis.binary().set(fields[0].getBytes(UTF_8), HexFormat.of().parseHex(fields[1]));
      }
      try (Molt molt = open(redis)) {
        for (Sample sample : samples(molt, file)) {
          assertThat(sample.cache.get(sample.key, key -> "a miss")).isEqualTo(sample.value);
        }
        molt.cache("in place", Object.class).evict(42);
        assertThat(samples(molt, file))
            .filteredOn(sample -> BUILT.equals(sample.value))
            .allMatch(sample -> sample.cache.getIfPresent(sample.key) == null);
        for (Sample sample : samples(molt, file)) {
          sample.cache.evict(sample.key);
          assertThat(sample.cache.get(sample.key, key -> "a miss")).isEqualTo("a miss");
        }
        MoltCache<Object, Object> plain = molt.cache("plain", Object.class);
        assertThat(holdLease(plain).fence()).hasValue(leaseIdIn(file));
        assertThat(plain.stats().count(CacheEvent.UNDECODABLE)).isZero();
      }
    }
  }

  private static Load holdLease(MoltCache<Object, Object> plain) {
    Read read = Fleet.read(plain, "leased", Role.BARE);
    read.lookUp();
    return read.load();
  }

  private static long leaseIdIn(Path file) throws IOException {
    String line =
        Files.readAllLines(file).stream()
            .filter(text -> text.contains(":l:") && text.contains("leased"))
            .findFirst()
            .orElseThrow();
    return HexFormat.fromHexDigitsToLong(line.split("\t", 2)[1], 0, 16);
  }

  /** Writes the file that is named by the one argument. */
  public static void main(String[] args) throws IOException {
    try (RedisServer redis = RedisServer.start();
        Molt molt = open(redis)) {
      samples(molt, Path.of(args[0]))
          .forEach(
              sample ->
                  sample.cache.get(
                      sample.key, key -> BUILT.equals(sample.value) ? build(molt) : sample.value));
      holdLease(molt.cache("plain", Object.class));
      List<String> keys = redis.keys();
      List<String> lines = new ArrayList<>();
      for (String key : keys) {
        String stripe = key.substring(0, key.indexOf('}') + 1);
        if (keys.stream()
            .anyMatch(other -> other.startsWith(stripe) && !other.matches(".*}:(t:.*:|n:)"))) {
          lines.add(key + '\t' + HexFormat.of().formatHex(redis.binary().get(key.getBytes(UTF_8))));
        }
      }
      Files.write(Files.createDirectories(FOLDER).resolve(args[0]), lines);
    }
  }
}
