package dev.molt.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.format.KeyTextTest.Email;
import dev.molt.internal.format.KeyTextTest.Query;
import dev.molt.internal.format.KeyTextTest.UserId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.Example;

class SharedTextTest {
  private final KeyText text = new KeyText(Map.of());

  record Code(String value) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Code that && value.strip().equalsIgnoreCase(that.value.strip());
    }

    @Override
    public int hashCode() {
      return value.strip().length();
    }
  }

  /** Its constructor rejects blanks, and its equals is final like a generated one. */
  record Price(String currency, BigDecimal amount, String note, Thread asker) {
    Price {
      Objects.requireNonNull(amount);
      Objects.requireNonNull(note);
      Objects.requireNonNull(asker);
      if (!currency.matches("[A-Za-z]{3}")) {
        throw new IllegalArgumentException();
      }
    }

    @Override
    public final boolean equals(Object other) {
      return other instanceof Price that
          && currency.equals(that.currency)
          && amount.compareTo(that.amount) == 0;
    }

    @Override
    public int hashCode() {
      return currency.hashCode();
    }
  }

  @Test
  void allSpellingsOfARecordShareATextAndKeepTheirOwn() {
    assertShared(new Code("abc"), new Code("ABC"), new Code(" aBc "));
    assertShared(new Code("ΟΔΟΣ"), new Code("οδος"), new Code("οδοσ"));
    assertThat(text.sharedText(new Code("abc"))).isNotEqualTo(text.sharedText(new Code("abd")));
    assertThat(text.of(new Code("ABC"))).isEqualTo("[" + Code.class.getName() + "|ABC]");
  }

  @Test
  void ignoredComponentsAreFoundThoughTheConstructorChecksThem() {
    assertShared(price("EUR", "1.50", "a"), price("EUR", "1.5", "b"));
    assertThat(
            Stream.of(price("EUR", "2", "a"), price("eur", "2", "a"), price("EUR", "3", "a"))
                .map(text::sharedText))
        .doesNotHaveDuplicates();
  }

  @Test
  void keyThatContainsSuchARecordHasASharedText() {
    for (Function<Object, Object> around :
        List.<Function<Object, Object>>of(
            List::of,
            Set::of,
            UserId::new,
            Example::of,
            code -> new SimpleKey(1, code),
            code -> Map.of("a", code),
            code -> new Query("t", code))) {
      assertShared(around.apply(new Code("abc")), around.apply(new Code("ABC")));
    }
  }

  @Test
  void otherKeysHaveNone() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    for (Object key : List.of("a", 1, new UserId("a"), new Email("A"), new Object(), cycle)) {
      assertThat(text.sharedText(key)).isEmpty();
    }
    assertThat(new KeyText(Map.of(Code.class, Object::toString)).sharedText(new Code("a")))
        .isEmpty();
  }

  private static Price price(String currency, String amount, String note) {
    return new Price(currency, new BigDecimal(amount), note, new Thread(note));
  }

  private void assertShared(Object... keys) {
    assertThat(text.sharedText(keys[0])).isPresent();
    assertThat(Stream.of(keys).map(text::sharedText).distinct()).hasSize(1);
  }
}
