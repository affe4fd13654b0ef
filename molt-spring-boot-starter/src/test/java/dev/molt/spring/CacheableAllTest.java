package dev.molt.spring;

import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.ttlMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.springframework.cache.annotation.Cacheable;

/** Bulk reads through {@link CacheableAll}. */
class CacheableAllTest {
  private final Instance app = Instance.sharedBy(this, 1, Shop.class).get(0);

  private final Shop shop = app.bean(Shop.class);
  private final String id = fresh();
  private final List<Collection<String>> asked = new ArrayList<>();

  static class Shop {
    @Cacheable(cacheNames = "products", key = "#id")
    public Optional<String> find(String id, String value) {
      return Optional.ofNullable(value);
    }

    @CacheableAll(value = "products", key = "#id")
    @CacheTtl("2h")
    public Map<String, String> findAll(
        Collection<String> ids, Function<Collection<String>, Map<String, String>> body) {
      return body.apply(ids);
    }

    @Cacheable("numbers")
    public String number(long id) {
      return fresh();
    }

    @CacheableAll("numbers")
    public Map<Long, String> numbers(Set<Long> ids) {
      return ids.stream().collect(Collectors.toMap(one -> one, one -> fresh()));
    }

    @CacheableAll(value = "pages", key = "#id")
    @CacheTags("'product:' + #id")
    public Map<String, String> pages(List<String> ids, String value) {
      return ids.stream().collect(Collectors.toMap(one -> one, one -> value));
    }

    @InvalidateTags("'product:' + #id")
    public void update(String id) {}
  }

  @AfterAll
  static void stop(TestInfo test) {
    Instance.closeShared(test);
  }

  private Map<String, String> findAll(String... ids) {
    return shop.findAll(
        List.of(ids),
        missing -> {
          asked.add(missing);
          return missing.stream()
              .filter(one -> !one.startsWith("none"))
              .collect(Collectors.toMap(one -> one, one -> "bulk"));
        });
  }

  @Test
  void aBulkMethodLoadsOnlyTheMissesAndSharesEntriesWithTheSingleOne() {
    String cached = fresh();
    String absent = "none" + fresh();
    shop.find(cached, "single");
    assertThat(findAll(id, absent, cached, id))
        .containsExactly(Map.entry(id, "bulk"), Map.entry(cached, "single"));
    assertThat(findAll(absent, id)).containsOnlyKeys(id);
    assertThat(findAll()).isEmpty();
    assertThat(asked)
        .singleElement()
        .satisfies(ids -> assertThat(ids).containsExactlyInAnyOrder(id, absent));
    assertThat(shop.find(id, "miss")).contains("bulk");
    assertThat(shop.find(absent, "miss")).isEmpty();
    assertThat(ttlMillis(id)).isGreaterThan(3_600_000L);
  }

  @Test
  void aBulkMethodsDefaultKeyIsThatOfASingleArgument() {
    String one = shop.number(1);
    Map<Long, String> numbers = shop.numbers(Set.of(1L, 2L));
    assertThat(numbers).containsEntry(1L, one).containsEntry(2L, shop.number(2));
  }

  @Test
  void aBulkMethodTagsEachEntryAndKeepsItsException() {
    String other = fresh();
    shop.pages(List.of(id, other), "old");
    shop.update(id);
    assertThat(shop.pages(List.of(id, other), "new"))
        .containsExactly(Map.entry(id, "new"), Map.entry(other, "old"));
    IllegalStateException failure = new IllegalStateException();
    assertThatThrownBy(
            () ->
                shop.findAll(
                    List.of(id),
                    ids -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(app.hasToWait("products", id)).isFalse();
  }
}
