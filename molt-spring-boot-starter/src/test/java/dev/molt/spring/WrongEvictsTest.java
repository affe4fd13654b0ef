package dev.molt.spring;

import static dev.molt.spring.Instance.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.molt.spi.CacheEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.annotation.Transactional;

/** What Molt says about evicts that are wrong or missing, and about each call. */
@ExtendWith(OutputCaptureExtension.class)
class WrongEvictsTest implements Instance.InPlace {
  record Product(long id, String name) {}

  static class Table {
    final Map<Long, String> rows = new ConcurrentHashMap<>();

    public void save(long id) {
      rows.put(id, "lamp");
    }
  }

  static class Products {
    private final Table table;

    Products(Table table) {
      this.table = table;
    }

    @Cacheable(cacheNames = "products", unless = "#result == null", condition = "#id > 0")
    public String find(long id) {
      return table.rows.get(id);
    }

    @Cacheable(cacheNames = "lists", unless = "#result.isEmpty()")
    public List<String> list(long id) {
      return new ArrayList<>(Stream.ofNullable(table.rows.get(id)).toList());
    }

    @Cacheable("required")
    public String require(long id) {
      if (table.rows.containsKey(-1L)) {
        throw new IllegalStateException("The database is down");
      }
      return Optional.ofNullable(table.rows.get(id)).orElseThrow();
    }

    @Cacheable("present")
    public String findUnlessAbsent(long id) {
      return table.rows.get(id);
    }

    @CacheEvict("products")
    public void wrongWithNoArguments() {
      table.save(1);
    }

    @CacheEvict("products")
    public void wrongWithTwoArguments(long id, String name) {
      table.save(id);
    }

    @CacheEvict("products")
    public void wrongWithTheEntity(Product product) {
      table.save(product.id());
    }

    @CacheEvict(cacheNames = "products", beforeInvocation = true)
    public void wrongBeforeItsWrite(long id) {
      table.save(id);
    }

    @Transactional
    @CacheEvict(cacheNames = "products", beforeInvocation = true)
    public void rightInATransaction(long id) {
      table.save(id);
    }

    @CacheEvict(cacheNames = "products", key = "#product.id")
    public void rightWithAKey(Product product) {
      table.save(product.id());
    }

    @CacheEvict(cacheNames = "products", allEntries = true)
    public void rightForAll() {}

    @CacheEvict("products")
    public void forget(Long id) {}
  }

  static class Admin {
    private final Products products;
    private final Table table;

    Admin(Products products, Table table) {
      this.products = products;
      this.table = table;
    }

    public void wrongOrder() {
      products.forget(1L);
      table.save(1);
    }

    public void rightOrder() {
      table.save(1);
      products.forget(1L);
    }

    public void rightTwice() {
      products.forget(1L);
      table.save(1);
      products.forget(1L);
    }
  }

  private Instance start(Consumer<Instance.Builder> more) {
    Instance.Builder builder = Instance.of(Instance.fresh()).laidOutFor(this);
    more.accept(builder);
    return builder.start(Table.class, Products.class, Admin.class);
  }

  @Test
  void startUpNamesEachWrongEvictAndNoRightOne(CapturedOutput log) {
    start(builder -> {}).close();
    assertThat(log.getAll())
        .containsPattern(
            "wrongWithNoArguments evicts nothing from the cache 'products'.*no arguments.*Products.find")
        .contains(
            "wrongWithTwoArguments evicts nothing",
            "wrongWithTheEntity evicts nothing",
            "wrongBeforeItsWrite evicts before it runs",
            "wrongOrder calls forget, which evicts, before save")
        .doesNotContain(".right", "Products.forget");
  }

  @Test
  void theAuditEvictsADeletedRowHoweverTheMethodSaysSoButNotWhenTheSourceIsDown() {
    try (Instance app =
        start(
            builder ->
                builder
                    .property("molt.defaults.audit", "1")
                    .property("molt.caches.present.cache-absent", "false"))) {
      Products products = app.bean(Products.class);
      Table table = app.bean(Table.class);
      table.save(1);
      table.save(2);
      Runnable readAll =
          () -> {
            products.find(1);
            products.list(1);
            products.require(1);
            products.findUnlessAbsent(1);
          };
      readAll.run();
      products.require(2);
      table.save(-1);
      assertThat(products.require(2)).isEqualTo("lamp");
      table.rows.keySet().removeAll(List.of(-1L, 1L));
      readAll.run();

      for (String cache : List.of("products", "lists", "required", "present")) {
        eventually(
            () -> app.count(cache, CacheEvent.AUDIT_STALE) > 0 && app.stored(cache, 1L) == null);
      }
      assertThat(app.stored("required", 2L)).isEqualTo("lamp");
    }
  }

  @Test
  void debugGivesOneLineForEachCall(CapturedOutput log) {
    Logger calls = (Logger) LoggerFactory.getLogger("dev.molt.calls.products");
    try (Instance app = start(builder -> builder.property("molt.defaults.near.max-size", "off"))) {
      Products products = app.bean(Products.class);
      app.bean(Table.class).save(1);
      calls.setLevel(Level.DEBUG);
      products.find(1);
      products.find(1);
      products.forget(1L);
      products.find(1);
      products.find(2);
      products.find(0);
      products.forget(9L);
      Supplier<List<String>> lines =
          () ->
              log.getAll()
                  .lines()
                  .filter(line -> line.contains("Cache 'products'"))
                  .map(
                      line ->
                          line.replaceFirst(".*Cache 'products'(, key \\S*products::)?", "")
                              .replaceAll("\\d+ ms", "N ms"))
                  .toList();
      eventually(() -> lines.get().size() >= 7);
      assertThat(lines.get())
          .containsExactlyInAnyOrder(
              "1: miss (a key that this instance has not seen), loaded in N ms, stored",
              "1: hit (in the store)",
              "1: evict (done)",
              "1: miss (it was evicted), loaded in N ms, stored",
              "2: miss (a key that this instance has not seen), loaded in N ms, not stored: 'unless' held, or its call rolled back or used an old value",
              ": not used (its condition is false)",
              "9: evict (there was no such entry)");
    } finally {
      calls.setLevel(null);
    }
  }
}
