package dev.molt.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.test.AutoConfigureMolt;
import dev.molt.test.CacheAssertions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;

/** The shop's caching, tested with no Redis. */
class CatalogTest {
  abstract static class Caching {
    @Autowired Catalog catalog;
    @Autowired CacheAssertions caches;

    @Test
    void aProductIsLoadedOnce() {
      assertThat(catalog.find(1)).isEqualTo(catalog.find(1));
      caches.entry("products", 1).wasCached().wasLoadedOnce();
    }

    @Test
    void aNewPriceEvictsOnlyItsProduct() {
      catalog.find(1);
      catalog.find(2);
      catalog.changePrice(1, 990);
      caches.entry("products", 1).wasEvicted();
      caches.entry("products", 2).wasCached();
    }
  }

  /** Each test runs in a transaction that rolls back. */
  @Nested
  @DataJpaTest(showSql = false)
  @AutoConfigureMolt
  @Import(Catalog.class)
  class InASlice extends Caching {}

  /** Molt takes the place of the shop's own {@code RedisCacheManager}. */
  @Nested
  @SpringBootTest
  @AutoConfigureMolt
  class InTheWholeShop extends Caching {}
}
