package dev.molt.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.molt.spring.CacheTags;
import dev.molt.spring.CacheableAll;
import dev.molt.spring.InvalidateTags;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** A plain Spring test, with no Boot application. */
@SpringJUnitConfig({AutoConfigureMoltTest.Catalog.class, AutoConfigureMoltTest.OwnManager.class})
@AutoConfigureMolt
class AutoConfigureMoltTest {
  @Autowired Catalog catalog;
  @Autowired CacheAssertions caches;

  static class OwnManager {
    @Bean
    CacheManager own() {
      return new NoOpCacheManager();
    }
  }

  static class Catalog {
    @Cacheable(cacheNames = "products", cacheManager = "own", unless = "#id < 0")
    public String find(long id) {
      return "product " + id;
    }

    @Cacheable("labels")
    @CacheTags("'product:' + #id")
    public String label(long id, String locale) {
      return id + locale;
    }

    @CacheableAll("products")
    public Map<Long, String> findAll(Collection<Long> ids) {
      return ids.stream().collect(Collectors.toMap(id -> id, id -> "product " + id));
    }

    @CacheEvict("products")
    public void change(long id) {}

    @InvalidateTags("'product:' + #id")
    public void relabel(long id) {}
  }

  @RepeatedTest(2)
  void eachTestStartsEmptyAndLoadsOnce() {
    caches.entry("products", 42).wasNotCached();
    catalog.find(42);
    catalog.find(42);
    catalog.findAll(List.of(42L, 43L));
    caches.entry("products", 42).wasCached().wasLoadedOnce();
    caches.entry("products", 43).wasCached().wasLoadedOnce();
  }

  @Test
  void anEvictAndATagBothCount() {
    catalog.find(42);
    catalog.label(42, "de");
    caches.entry("labels", 42L, "de").wasCached();
    catalog.change(42);
    catalog.relabel(42);
    caches.entry("products", 42).wasEvicted();
    caches.entry("labels", 42L, "de").wasEvicted();
  }

  @Test
  void eachAssertionCanFailAndSaysWhatTheCacheHasSeen() {
    catalog.find(42);
    catalog.change(7);
    catalog.find(-1);
    catalog.find(-1);
    assertThatThrownBy(caches.entry("products", 42)::wasEvicted)
        .hasMessageContainingAll("42", "'products' is still cached", "evict 7");
    assertThatThrownBy(caches.entry("products", 42)::wasNotCached)
        .hasMessageContaining("is cached");
    assertThatThrownBy(caches.entry("products", -1)::wasCached)
        .hasMessageContaining("is not cached");
    assertThatThrownBy(caches.entry("products", -1)::wasEvicted)
        .hasMessageContaining("was never cached");
    assertThatThrownBy(caches.entry("products", -1)::wasLoadedOnce)
        .hasMessageContaining("2 times, not 1");
    assertThatThrownBy(() -> caches.entry("prodcts", 42))
        .hasMessageContaining("[labels, products]");
  }

  @SpringJUnitConfig(Catalog.class)
  static class Forgetful {}

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void aTestWithoutTheAnnotationIsToldWhatIsIgnored(CapturedOutput log) {
    var unused = new TestContextManager(Forgetful.class).getTestContext().getApplicationContext();
    assertThat(log.getAll())
        .contains("have no effect", "Catalog.findAll", "Catalog.relabel", "@AutoConfigureMolt");
  }
}
