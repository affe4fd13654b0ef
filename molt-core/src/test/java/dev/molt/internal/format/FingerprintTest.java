package dev.molt.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import dev.molt.internal.format.KeyTextTest.Printed;
import dev.molt.internal.format.KeyTextTest.Query;
import dev.molt.internal.format.KeyTextTest.UserId;
import dev.molt.internal.format.SharedTextTest.Code;
import dev.molt.spi.UncacheableException;
import dev.molt.testkit.JavaProcess;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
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
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.LoggerFactory;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.Example;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.web.util.UriComponentsBuilder;

class FingerprintTest {
  private final KeyText text = new KeyText(Map.of());

  static class Paged {
    int page;
  }

  /** Its equals is as Lombok writes it without callSuper. */
  static final class Search extends Paged {
    final String term;
    final boolean printsPage;

    Search(String term, int page, boolean printsPage) {
      this.term = term;
      this.page = page;
      this.printsPage = printsPage;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Search that && Objects.equals(term, that.term);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(term);
    }

    @Override
    public String toString() {
      return "Search(term=" + term + (printsPage ? ", page=" + page : "") + ")";
    }
  }

  /** Its equals looks only at the id, and it prints only the name. */
  static final class Entity {
    final Object id;
    final String name;

    Entity(Object id, String name) {
      this.id = id;
      this.name = name;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Entity that && Objects.equals(id, that.id);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(id);
    }

    @Override
    public String toString() {
      return "Entity " + name;
    }
  }

  /** It has no equals and does not print what it holds. */
  static final class Holder {
    transient Object held;

    Holder(Object held) {
      this.held = held;
    }

    @Override
    public String toString() {
      return "Holder";
    }
  }

  static final class Tenant {
    final String name;

    Tenant(String name) {
      this.name = name;
    }
  }

  static final class Stateless {}

  static final class Lazy {
    final TimeUnit unit = TimeUnit.DAYS;
    int hash;
    String printed;

    @Override
    public int hashCode() {
      if (hash == 0) {
        hash = unit.hashCode();
      }
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return super.equals(other);
    }

    @Override
    public String toString() {
      if (printed == null) {
        printed = "Lazy " + unit;
      }
      return printed;
    }
  }

  @SuppressWarnings("serial")
  static final class TenantMap extends HashMap<String, String> {
    final String tenant;

    TenantMap(String tenant) {
      this.tenant = tenant;
    }
  }

  @SuppressWarnings("serial")
  static final class TenantList extends ArrayList<String> {
    final String tenant;

    TenantList(String tenant) {
      this.tenant = tenant;
    }
  }

  private static List<Object> stableKeys() {
    return List.of(
        Set.of("a", "b", "c", TimeUnit.DAYS),
        new SimpleKey(1, new Timestamp(5), PageRequest.of(1, 2)),
        new Search("tea", 2, false),
        new Lazy(),
        new Holder(new Tenant("a")),
        new Holder(Pattern.compile("a+")),
        new Holder(LoggerFactory.getLogger("keys")),
        Example.of(new Entity(1, "a")),
        uri("/a"));
  }

  public static void main(String[] args) {
    stableKeys().forEach(key -> System.out.println(new KeyText(Map.of()).fingerprint(key)));
  }

  @Test
  void fingerprintIsTheSameInAnotherJvm() {
    try (JavaProcess other =
        JavaProcess.start(
            FingerprintTest.class,
            List.of("-Duser.timezone=Pacific/Chatham", "-Duser.language=tr"))) {
      for (Object key : stableKeys()) {
        assertThat(text.fingerprint(key)).as("%s", key).hasToString(other.readLine());
      }
    }
  }

  @Test
  void scalarsShareOneConstantAlsoAfterAConverter() {
    KeyText converting = new KeyText(Map.of(UserId.class, key -> ((UserId) key).id()));

    assertThat(text.fingerprint("a")).isEqualTo(new Fingerprint(0, false));
    for (Object key : List.of(42, 42L, 0.5, new UUID(1, 2), Instant.EPOCH, new UserId(7))) {
      assertThat(converting.fingerprint(key)).isSameAs(text.fingerprint("a"));
    }
    assertThat(converting.fingerprint(List.of(new UserId(7))))
        .isEqualTo(text.fingerprint(List.of(7)));
  }

  @Test
  void keysThatTheTextUnitesOnPurposeStayUnited() {
    assertSame(List.of(42), new long[] {42}, new String[] {"42"}, ImmutableList.of(42));
    assertSame(Date.from(Instant.ofEpochMilli(1500)), new Timestamp(1500));
    assertSame(new SimpleKey(1, 2), new SimpleKey("1", 2L));
    assertSame(Set.of(1, 2), new HashSet<>(List.of(2, 1)));
    assertSame(Map.of(1, 2), new LinkedHashMap<>(Map.of(1, 2)));
  }

  @Test
  void keysThatTheTextDescribesFullyNeedNoStoredFingerprint() {
    for (Object key :
        List.of(
            TimeUnit.DAYS,
            List.of(1, List.of("a")),
            new byte[] {1},
            new SimpleKey(1, Locale.UK, URI.create("a:b"), Optional.of(1)),
            PageRequest.of(1, 2, Sort.by("name")),
            new UserId(new UserId(new int[] {1})),
            Set.of(1, 2, 3),
            Map.of(1, 2, 3, 4),
            new HashMap<>(Map.of(1, 2, 3, 4)),
            new LinkedHashSet<>(List.of(1)))) {
      Fingerprint fingerprint = text.fingerprint(key);
      assertThat(fingerprint.beyondText()).as("%s", key).isFalse();
      assertThat(fingerprint.value()).isNotZero();
      assertThat(fingerprint.value()).isNotZero();
    }
  }

  @Test
  void equalKeysDifferByWhatTheyPrintOrInherit() {
    assertApart(new Search("tea", 1, true), new Search("tea", 2, true));
    assertApart(new Search("tea", 1, false), new Search("tea", 2, false));
    assertApart(new Entity(1, "a"), new Entity(1, "b"));
    assertApart(new Code("ABC"), new Code("abc"));
  }

  @Test
  void collectionsDifferByOrderAndByFieldsOfTheirOwn() {
    Set<Integer> up = new LinkedHashSet<>(List.of(1, 2));
    Set<Integer> down = new LinkedHashSet<>(List.of(2, 1));

    assertApart(up, down);
    assertApart(new UserId(up), new UserId(down));
    assertApart(Collections.unmodifiableSet(up), Collections.unmodifiableSet(down));
    assertApart(mapOf(up), mapOf(down));
    assertApart(new TenantMap("a"), new TenantMap("b"));
    assertApart(new TenantList("a"), new TenantList("b"));
    assertThat(text.fingerprint(List.of("a,b"))).isNotEqualTo(text.fingerprint(List.of("a", "b")));
  }

  @Test
  void keysWithoutEqualsDifferByFieldsThatTheyDoNotPrint() {
    assertApart(new Holder("a"), new Holder("b"));
    assertApart(new Holder(new Tenant("a")), new Holder(new Tenant("b")));
    assertApart(new Holder(new AtomicReference<>("a")), new Holder(new AtomicReference<>("b")));
    assertApart(new Holder(capturing("a")), new Holder(capturing("b")));
    assertApart(new Holder((Supplier<?>) () -> "a"), new Holder((Supplier<?>) () -> "b"));
    assertApart(new Entity(new Object(), "a"), new Entity(new Object(), "a"));
  }

  @Test
  void helperFieldsDoNotKeepKeysApart() {
    Lazy used = new Lazy();
    assertThat(used.toString() + used.hashCode()).isNotEmpty();
    assertSame(used, new Lazy());
    for (Supplier<Object> helper :
        List.<Supplier<Object>>of(
            () -> Pattern.compile("a+"),
            () -> DateTimeFormatter.ofPattern("yyyy"),
            () -> LoggerFactory.getLogger("keys"),
            () -> java.util.logging.Logger.getLogger("keys"),
            Stateless::new,
            Object::new,
            ReentrantLock::new,
            Lazy::new,
            () -> capturing("a"),
            () -> (Supplier<?>) () -> "a")) {
      assertSame(new Holder(helper.get()), new Holder(helper.get()));
    }
  }

  @Test
  void largeServiceCountsAsItselfInThisProcessOnly() throws Exception {
    ObjectMapper mapper = new ObjectMapper();
    Supplier<Object> key = () -> List.of(new Holder(mapper), new Entity(mapper, "a"));
    Fingerprint before = text.fingerprint(key.get());

    assertThat(mapper.readValue(mapper.writeValueAsString(Map.of("a", 1)), Object.class))
        .isNotNull();

    assertThat(text.fingerprint(key.get())).isEqualTo(before);
    assertThat(new KeyText(Map.of()).fingerprint(key.get())).isNotEqualTo(before);
    assertApart(new Holder(mapper), new Holder(new ObjectMapper()));
  }

  @Test
  void keysThatPrintAValueAreCachedThoughAPartHasNoText() {
    assertSame(Example.of(new Entity(1, "a")), Example.of(new Entity(1, "a")));
    assertSame(Example.of(new Holder("a")), Example.of(new Holder("a")));
    assertApart(Example.of(new Entity(1, "a")), Example.of(new Entity(2, "a")));
    assertSame(uri("/a"), uri("/a"));
    assertApart(uri("/a"), uri("/b"));
    assertThat(text.of(List.of(new Entity(new Stateless(), "a"))))
        .isEqualTo("[[" + Entity.class.getName() + "|[text|Entity a]]]");
    assertThatThrownBy(() -> text.of(new Entity(new Stateless(), new Object().toString())))
        .isInstanceOf(UncacheableException.class);
  }

  @Test
  void keyThatThrowsMatchesNothing() {
    Object key =
        new Printed(null) {
          @Override
          public String toString() {
            throw new IllegalStateException();
          }
        };

    assertApart(key, key);
  }

  @Test
  @Timeout(30)
  void longDeepAndCyclicKeysAreBounded() {
    Supplier<Object> ids = () -> IntStream.range(0, 10_000).mapToObj(UserId::new).toList();
    Holder cycle = new Holder(null);
    cycle.held = List.of(cycle, cycle);
    Object wide = "a";
    Object deep = "a";
    for (int i = 0; i < 50; i++) {
      wide = List.of(wide, wide);
      deep = List.of(List.of(List.of(deep)));
    }

    assertSame(ids.get(), ids.get());
    assertSame(new Holder(ids.get()), new Holder(ids.get()));
    assertSame(cycle, cycle);
    assertApart(wide, wide);
    assertApart(deep, deep);
    assertThat(text.sharedText(wide)).isEmpty();
  }

  @Test
  void generatedKeysShareAFingerprintOnlyIfEqualAndPrintedAlike() {
    Random random = new Random(20261231);
    Map<Long, Object> keys = new HashMap<>();
    Map<String, Long> impliedByText = new HashMap<>();
    for (int i = 0; i < 30_000; i++) {
      Object key = List.of(generate(random, random.nextInt(4)));
      Fingerprint fingerprint = text.fingerprint(key);
      Object first = keys.computeIfAbsent(fingerprint.value(), value -> key);
      assertThat(first).isEqualTo(key).hasToString(key.toString());
      if (!fingerprint.beyondText()) {
        assertThat(impliedByText.computeIfAbsent(text.of(key), t -> fingerprint.value()))
            .isEqualTo(fingerprint.value());
      }
    }
    assertThat(keys).hasSizeBetween(5_000, 28_000);
  }

  /** Strings are made of the description's own syntax, so that an ambiguity soon collides. */
  private static Object generate(Random random, int depth) {
    List<String> pieces = List.of("[", "]", "s1:", "0", "a", "A", ",", "\ud83d", "\ud83e");
    String word =
        String.join(
            "", random.ints(random.nextInt(3), 0, pieces.size()).mapToObj(pieces::get).toList());
    if (depth == 0) {
      return word;
    }
    List<Object> parts =
        Stream.generate(() -> generate(random, random.nextInt(depth)))
            .limit(1 + random.nextInt(2))
            .toList();
    return switch (random.nextInt(9)) {
      case 0 -> parts;
      case 1 -> new LinkedHashSet<>(parts);
      case 2 -> mapOf(new LinkedHashSet<>(parts));
      case 3 -> new SimpleKey(parts.toArray());
      case 4 -> new UserId(parts.get(0));
      case 5 -> new Code(word);
      case 6 -> new Entity(parts.get(0), word);
      case 7 -> new Query(word, parts.get(0));
      default -> new Search(word, random.nextInt(3), random.nextBoolean());
    };
  }

  private static Object uri(String path) {
    return UriComponentsBuilder.fromUriString("https://example.org" + path + "?q=1&r=2").build();
  }

  private static Supplier<String> capturing(String tenant) {
    return () -> tenant;
  }

  private static Map<Object, Object> mapOf(Set<?> names) {
    Map<Object, Object> map = new LinkedHashMap<>();
    names.forEach(name -> map.put(name, "v"));
    return map;
  }

  private void assertSame(Object... keys) {
    assertThat(Stream.of(keys).map(text::fingerprint).distinct()).hasSize(1);
    assertThat(Stream.of(keys).map(text::of).distinct()).hasSize(1);
  }

  private void assertApart(Object one, Object other) {
    assertThat(text.fingerprint(one).value()).isNotEqualTo(text.fingerprint(other).value());
    assertThat(text.fingerprint(one).beyondText()).isTrue();
    assertThat(text.fingerprint(other).beyondText()).isTrue();
  }
}
