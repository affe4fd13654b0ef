package dev.molt.spring.moving;

import static dev.molt.spring.moving.Mode.COMPACT;
import static dev.molt.spring.moving.Mode.MOLT;
import static dev.molt.spring.moving.Mode.PLAIN;
import static dev.molt.spring.moving.Reads.warm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.molt.spring.moving.Keys.Colour;
import dev.molt.spring.moving.Keys.Customer;
import dev.molt.spring.moving.Keys.Email;
import dev.molt.spring.moving.Keys.PagedFilters;
import dev.molt.spring.moving.Keys.Report;
import dev.molt.spring.moving.Keys.Search;
import dev.molt.spring.moving.Keys.Sku;
import dev.molt.spring.moving.Keys.UserId;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Example;
import org.springframework.web.util.UriComponentsBuilder;

/** A read hits only an entry whose key is equal to its own and prints the same. */
class KeysTest {
  @RegisterExtension static final Fleet fleet = new Fleet();

  private static Instance instance(Mode mode) {
    return fleet.instance(App.in(mode).with(Braces.class));
  }

  static Stream<Arguments> equalKeysThatPrintDifferently() {
    return Stream.of(Mode.values())
        .flatMap(
            mode ->
                Stream.of(
                    arguments(mode, new Search("tea", 1), new Search("tea", 2)),
                    arguments(mode, new Customer(1, "en"), new Customer(1, "de")),
                    arguments(
                        mode,
                        new LinkedHashSet<>(List.of("name", "price")),
                        new LinkedHashSet<>(List.of("price", "name"))),
                    arguments(mode, new PagedFilters(1), new PagedFilters(2)),
                    arguments(mode, new Email("Bob@example.org"), new Email("bob@example.org"))));
  }

  @ParameterizedTest
  @MethodSource("equalKeysThatPrintDifferently")
  void equalKeysThatPrintDifferentlyGetSeparateAnswers(Mode mode, Object one, Object other) {
    assertSeparate(instance(mode).catalog(), one, other);
  }

  @ParameterizedTest
  @EnumSource(names = {"MOLT", "COMPACT"})
  void keysWithNoEqualsThatDoNotPrintTheirTenantGetSeparateAnswers(Mode mode) {
    assertSeparate(instance(mode).catalog(), new Report("a", "sales"), new Report("b", "sales"));
  }

  private static void assertSeparate(Catalog catalog, Object one, Object other) {
    warm(catalog::user, one, "one's");
    assertThat(catalog.user(other, () -> "other's")).isEqualTo("other's");
    warm(catalog::user, other, "other's");
    assertThat(catalog.user(one, () -> "one's")).isEqualTo("one's");
  }

  static Stream<Arguments> keysAndTheirText() {
    return Stream.of(PLAIN, MOLT)
        .flatMap(
            mode ->
                Stream.of(
                    arguments(mode, Colour.RED, "RED"),
                    arguments(mode, new UserId(42), "42"),
                    arguments(mode, Locale.CANADA_FRENCH, "fr_CA"),
                    arguments(mode, URI.create("urn:shop:7"), "urn:shop:7")));
  }

  @ParameterizedTest
  @MethodSource("keysAndTheirText")
  void inPlaceAnEvictWithAKeysTextArrives(Mode mode, Object key, String text) {
    Catalog catalog = instance(mode).catalog();
    warm(catalog::user, key, "old");

    catalog.evictUser(text);

    assertThat(catalog.user(key, () -> "new")).isEqualTo("new");
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "MOLT"})
  void inPlaceAnEvictWithAnIdReachesAKeyWrittenInBraces(Mode mode) {
    Instance instance = instance(mode);
    Braces braces = instance.bean(Braces.class);
    warm(braces::user, 7L, "old");

    instance.catalog().evictUser(7L);

    assertThat(braces.user(7L, () -> "new")).isEqualTo("new");
  }

  @Test
  void inTheCompactLayoutAnEvictReachesTheOtherSpellingOfAnEqualRecord() {
    Catalog catalog = instance(COMPACT).catalog();
    warm(catalog::user, new Email("Ann@Example.org"), "old");

    catalog.evictUser(new Email("ann@example.org"));

    assertThat(catalog.user(new Email("Ann@Example.org"), () -> "new")).isEqualTo("new");
  }

  static Stream<Arguments> keysWithPartsThatHaveNoValue() {
    List<Named<Supplier<Object>>> keys =
        List.of(
            Named.of("Example", () -> Example.of(new Sku("acme", 1))),
            Named.of(
                "UriComponents",
                () -> UriComponentsBuilder.fromPath("/shop/tea").queryParam("page", 2).build()),
            Named.of("a helper field", () -> new Term("tea")),
            Named.of("a helper field that equals compares", () -> new Phrase("tea", STRIP)));
    return Stream.of(Mode.values()).flatMap(mode -> keys.stream().map(key -> arguments(mode, key)));
  }

  @ParameterizedTest
  @MethodSource("keysWithPartsThatHaveNoValue")
  void aKeyThatPlainCanPrintHitsAndIsEvicted(Mode mode, Supplier<Object> key) {
    Catalog catalog = instance(mode).catalog();
    warm((unused, source) -> catalog.user(key.get(), source), key.get(), "old");

    catalog.evictUser(key.get());

    assertThat(catalog.user(key.get(), () -> "new")).isEqualTo("new");
  }

  static class Braces {
    @Cacheable(cacheNames = "user", key = "{#id}")
    public Object user(Object id, Supplier<?> source) {
      return source.get();
    }
  }

  private static final UnaryOperator<String> STRIP = String::strip;

  static final class Term {
    private final UnaryOperator<String> cleaner = STRIP;
    private final String text;

    Term(String text) {
      this.text = text;
    }

    @Override
    public String toString() {
      return "Term(text=" + cleaner.apply(text) + ")";
    }
  }

  record Phrase(String text, UnaryOperator<String> cleaner) {
    @Override
    public String toString() {
      return "Phrase(text=" + cleaner.apply(text) + ")";
    }
  }
}
