package dev.molt.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spi.UncacheableException;
import dev.molt.testkit.JavaProcess;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

class KeyTextTest {
  private static final String HERE = KeyTextTest.class.getName();

  private final KeyText text = new KeyText(Map.of());

  record UserId(Object id) {}

  record OrderId(Object id) {}

  enum Unit {
    DAYS
  }

  /** Its toString leaves out the tenant, and its equals the rest. */
  static final class Query {
    final String tenant;
    final Object term;
    final Object requestedBy = new Object();
    int hash;

    Query(String tenant, Object term) {
      this.tenant = tenant;
      this.term = term;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Query that
          && that.tenant.equals(tenant)
          && Objects.equals(term, that.term);
    }

    @Override
    public int hashCode() {
      hash = Objects.hash(tenant, term);
      return hash;
    }

    @Override
    public String toString() {
      return "Query " + term;
    }
  }

  static final class Email {
    final String address;

    Email(String address) {
      this.address = address;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Email that && address.equalsIgnoreCase(that.address);
    }

    @Override
    public int hashCode() {
      return toString().hashCode();
    }

    @Override
    public String toString() {
      return address.toLowerCase(Locale.ROOT);
    }
  }

  /** As Lombok's ToString writes it, with no equals. */
  static final class Listed {
    final Object a;
    final Object b;

    Listed(Object a, Object b) {
      this.a = a;
      this.b = b;
    }

    @Override
    public String toString() {
      return "Listed(a=" + a + ", b=" + b + ")";
    }
  }

  static class Printed {
    final Object content;

    Printed(Object content) {
      this.content = content;
    }

    @Override
    public String toString() {
      return "<" + content + ">";
    }
  }

  /** These texts are in Redis: changing one makes a release miss the evicts of the one before. */
  private static List<Map.Entry<Object, String>> samples() {
    Sort sort = Sort.by(Sort.Order.desc("title").ignoreCase());
    String sortText = "[sort|[order|title,DESC,true,NATIVE]]";
    return List.of(
        Map.entry(42L, "42"),
        Map.entry("ann+1@example.org", "ann+1@example.org"),
        Map.entry("a,b|c[d] é😀", "a,b|c[d] é😀"),
        Map.entry("", "\\e"),
        Map.entry("[a]\\", "\\[a]\\\\"),
        Map.entry("\ud800", "\\ud800"),
        Map.entry("\t", "\\u0009"),
        Map.entry(Double.valueOf("2e23"), "2E+23"),
        Map.entry(100.0, "100.0"),
        Map.entry(0.1f, "0.1"),
        Map.entry(new BigDecimal("1.50"), "1.50"),
        Map.entry(LocalDate.of(2024, 2, 29), "2024-02-29"),
        Map.entry(Date.from(Instant.ofEpochMilli(5)), "[date|5,0]"),
        Map.entry(Locale.forLanguageTag("zh-Hant-TW"), "[locale|zh-Hant-TW,zh_TW_#Hant,\\e]"),
        Map.entry(TimeUnit.DAYS, "[java.util.concurrent.TimeUnit|DAYS]"),
        Map.entry(URI.create("a:b"), "[java.net.URI|[text|a:b]]"),
        Map.entry(Arrays.asList("a,b", null), "[a\\,b,\\0]"),
        Map.entry(new int[] {1, 2}, "[1,2]"),
        Map.entry(new byte[] {1, -1}, "[bytes|01ff]"),
        Map.entry(Set.of("c", "a", "b"), "[set|a,b,c]"),
        Map.entry(Map.of("b", 1, "a", 2), "[map|[a,2],[b,1]]"),
        Map.entry(SimpleKey.EMPTY, "[args|]"),
        Map.entry(new SimpleKey("x,y", "z"), "[args|x\\,y,z]"),
        Map.entry(new SimpleKey("x", "y,z"), "[args|x,y\\,z]"),
        Map.entry(sort, sortText),
        Map.entry(PageRequest.of(2, 20, sort), "[page|2,20," + sortText + "]"),
        Map.entry(Pageable.unpaged(), "[unpaged|[sort|]]"),
        Map.entry(Pageable.unpaged(sort), "[unpaged|" + sortText + "]"),
        Map.entry(Limit.of(3), "[limit|3]"),
        Map.entry(new kotlin.Pair<>(1, "a"), "[kotlin.Pair|[first|1],[second|a]]"),
        Map.entry(new UserId(1), "[" + HERE + "$UserId|1]"),
        Map.entry(new Query("t", 1), "[" + HERE + "$Query|[tenant|t],[term|1]]"),
        Map.entry(new Printed("bob@abcd.de"), "[" + HERE + "$Printed|[text|<bob@abcd.de>]]"));
  }

  public static void main(String[] args) {
    samples().forEach(sample -> System.out.println(new KeyText(Map.of()).of(sample.getKey())));
  }

  @Test
  void textIsTheSameHereAndInAJvmWithAnotherZoneAndLocale() {
    try (JavaProcess other =
        JavaProcess.start(
            KeyTextTest.class, List.of("-Duser.timezone=Pacific/Chatham", "-Duser.language=tr"))) {
      for (Map.Entry<Object, String> sample : samples()) {
        assertThat(text.of(sample.getKey()))
            .isEqualTo(sample.getValue())
            .isEqualTo(other.readLine());
      }
    }
  }

  @Test
  void keysThatMeanTheSameShareAText() {
    UUID id = new UUID(1, 2);
    Query hashed = new Query("t", Set.of(1, 2));
    assertThat(new HashSet<>(List.of(hashed))).hasSize(1);

    assertOneText(1, 1L, "1", (short) 1, BigInteger.ONE);
    assertOneText(id, id.toString());
    assertOneText(new Email("Ann@example.org"), new Email("ann@EXAMPLE.org"));
    assertOneText(new SimpleKey(1, new long[] {2}), new SimpleKey("1", List.of(2)));
    assertOneText(new LinkedHashSet<>(List.of(1, 2)), new LinkedHashSet<>(List.of(2L, 1L)));
    assertOneText(Date.from(Instant.ofEpochMilli(1500)), new Timestamp(1500));
    assertOneText(hashed, new Query("t", new LinkedHashSet<>(List.of(2, 1))));
  }

  @Test
  void keysThatPrintAlikeDoNot() {
    Sort name = Sort.by("name");
    assertThat(
            Stream.of(
                    "null",
                    Collections.singletonList(null),
                    List.of("null"),
                    List.of(),
                    List.of(""),
                    List.of(List.of()),
                    "[]",
                    Set.of(),
                    Map.of(),
                    Optional.empty(),
                    "\\e",
                    "",
                    List.of("a,b"),
                    List.of("a", "b"),
                    new SimpleKey("a", "b"),
                    Set.of("a", "b"),
                    new UserId(1),
                    new OrderId(1),
                    Unit.DAYS,
                    TimeUnit.DAYS,
                    0.0,
                    -0.0,
                    0.1,
                    Math.nextUp(0.1),
                    new Query("t", 1),
                    new Query("u", 1),
                    new Query("T", 1),
                    new Query("t ", 1),
                    new Listed("x, b=y", "z"),
                    new Listed("x", "y, b=z"),
                    name,
                    Sort.by(Sort.Order.asc("name").nullsLast()),
                    PageRequest.of(0, 1),
                    PageRequest.of(0, 1, name),
                    ByteBuffer.wrap(new byte[] {1}),
                    ByteBuffer.wrap(new byte[] {2}),
                    Timestamp.from(Instant.ofEpochSecond(0, 1)),
                    Timestamp.from(Instant.ofEpochSecond(0, 2)),
                    "\ud800",
                    "\ud801",
                    "?")
                .map(text::of))
        .doesNotHaveDuplicates();
  }

  @Test
  void keyWithoutAStableValueIsRefusedWithTheFixAndNoData() {
    List<Object> cycle = new ArrayList<>(List.of("secret"));
    cycle.add(cycle);
    Object throwing =
        new Printed(null) {
          @Override
          public String toString() {
            throw new IllegalStateException("secret");
          }
        };
    for (Object key :
        List.of(
            new Object(),
            new SimpleKey("secret", new Object()),
            new UserId(new Object()),
            new Printed(new Object()),
            new Printed(new byte[1]),
            new Listed("secret", new Object()),
            new Query("secret", new Object()),
            new AtomicReference<>("secret"),
            (Supplier<String>) () -> "secret",
            cycle,
            throwing,
            Collections.nCopies(100_000, Collections.nCopies(1000, "secret")))) {
      assertThatThrownBy(() -> text.of(key))
          .isInstanceOf(UncacheableException.class)
          .hasMessageContainingAll("no stable value", "record")
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void mostSpecificConverterAppliesAtAnyDepth() {
    Map<Class<?>, Function<Object, Object>> converters =
        Map.of(
            Record.class,
            key -> "some record",
            UserId.class,
            key -> ((UserId) key).id(),
            String.class,
            key -> ((String) key).strip());
    KeyText converted = new KeyText(converters);

    assertThat(converted.of(new UserId(7))).isEqualTo("7");
    assertThat(converted.of(List.of(new UserId(7), new OrderId(7), " a ")))
        .isEqualTo("[7,some record,a]");
  }

  @Test
  void generatedKeysShareATextExactlyWhenTheyAreEqual() {
    Random random = new Random(20240607);
    Map<String, Object> keysByText = new HashMap<>();
    Map<Object, String> textsByKey = new HashMap<>();
    for (int i = 0; i < 60_000; i++) {
      Object key = generate(random, random.nextInt(4));
      String own = text.of(key);
      assertThat(keysByText.computeIfAbsent(own, t -> key)).isEqualTo(key);
      assertThat(textsByKey.computeIfAbsent(key, k -> own)).isEqualTo(own);
      assertThat(new String(own.getBytes(UTF_8), UTF_8)).isEqualTo(own).isNotEmpty();
      assertThat(own.chars().anyMatch(Character::isISOControl)).isFalse();
    }
    assertThat(keysByText).hasSizeBetween(20_000, 55_000);
  }

  /** Strings are made of the text's own syntax, so that a missing escape soon gives a collision. */
  private static Object generate(Random random, int depth) {
    if (depth == 0) {
      List<String> pieces =
          List.of(
              "[", "]", ",", "|", "\\", "e", "0", "set", "args", "u000a", "\n", "\ud83d", "\ude00");
      return String.join(
          "", random.ints(random.nextInt(4), 0, pieces.size()).mapToObj(pieces::get).toList());
    }
    List<Object> parts =
        Stream.generate(
                () -> random.nextInt(9) == 0 ? null : generate(random, random.nextInt(depth)))
            .limit(random.nextInt(3))
            .toList();
    Object first = parts.isEmpty() ? null : parts.get(0);
    return switch (random.nextInt(9)) {
      case 0 -> parts;
      case 1 -> new LinkedHashSet<>(parts);
      case 2 -> new SimpleKey(parts.toArray());
      case 3 -> new UserId(first);
      case 4 -> new OrderId(first);
      case 5 -> Optional.ofNullable(first);
      case 6 -> new AbstractMap.SimpleEntry<>(first, generate(random, 0));
      case 7 -> new Query((String) generate(random, 0), first);
      default -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        parts.forEach(part -> map.put(part, generate(random, 0)));
        yield map;
      }
    };
  }

  private void assertOneText(Object... keys) {
    assertThat(Stream.of(keys).map(text::of).distinct()).hasSize(1);
  }
}
