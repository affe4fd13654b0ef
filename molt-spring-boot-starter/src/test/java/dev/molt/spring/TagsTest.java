package dev.molt.spring;

import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.runElsewhere;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;

/** {@link CacheTags} and {@link InvalidateTags}. */
class TagsTest {
  private final Instance app = Instance.sharedBy(this, 1, Shop.class).get(0);

  private final Shop shop = app.bean(Shop.class);
  private final String id = fresh();

  static class Shop {
    @Cacheable(cacheNames = "pages", key = "#id")
    @CacheTags("'product:' + #id")
    public String page(String id, Supplier<String> body) {
      return body.get();
    }

    @CachePut(cacheNames = "pages", key = "#id")
    @CacheTags("'product:' + #id")
    public String savePage(String id, String value) {
      return value;
    }

    @Cacheable(cacheNames = "bundles", key = "#ids")
    @CacheTags("#ids.![ 'product:' + #this ]")
    public String bundle(List<String> ids, String value) {
      return value;
    }

    @Cacheable(cacheNames = "pages", key = "#id")
    @CacheTags("'product:' + #typo")
    public String mistyped(String id) {
      return id;
    }

    @InvalidateTags("'product:' + #id")
    public void update(String id) {}

    @InvalidateTags("'product:' + #result")
    public Mono<String> updateMono(String id) {
      return Mono.just(id);
    }
  }

  @AfterAll
  static void stop(TestInfo test) {
    Instance.closeShared(test);
  }

  @Test
  void aTagReachesItsEntriesInEveryCacheAndNoOthers() {
    String other = fresh();
    shop.page(id, () -> "draft");
    shop.savePage(id, "page");
    shop.page(other, () -> "other");
    shop.bundle(List.of(other, id), "bundle");
    assertThat(shop.page(id, Catalog::never)).isEqualTo("page");
    assertThat(shop.bundle(List.of(other, id), "miss")).isEqualTo("bundle");
    shop.update(id);
    assertThat(shop.page(id, () -> "miss")).isEqualTo("miss");
    assertThat(shop.bundle(List.of(other, id), "miss")).isEqualTo("miss");
    assertThat(shop.page(other, Catalog::never)).isEqualTo("other");
    shop.updateMono(other).block();
    assertThat(shop.page(other, () -> "miss")).isEqualTo("miss");
  }

  @Test
  void aSlowReaderCannotRestoreAValueWhoseTagWasInvalidated() {
    shop.page(
        id,
        () -> {
          runElsewhere(() -> app.manager().invalidateTag("product:" + id));
          return "old";
        });
    assertThat(shop.page(id, () -> "new")).isEqualTo("new");
  }

  @Test
  void aTagWithAnUnknownVariableIsAnError() {
    assertThatThrownBy(() -> shop.mistyped(id)).hasMessageContaining("mistyped has no #typo");
  }
}
