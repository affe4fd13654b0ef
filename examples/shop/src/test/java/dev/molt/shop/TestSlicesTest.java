package dev.molt.shop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.autoconfigure.core.AutoConfigureCache;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.CacheManager;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.ActiveProfiles;

/** An application's own tests get no caching and need no Redis, as without Molt. */
class TestSlicesTest {

  private static void assertNothingIsCached(ApplicationContext context) {
    assertThat(context.getBean(CacheManager.class)).isInstanceOf(NoOpCacheManager.class);
    assertThat(context.getBean(Catalog.class).find(1)).isPresent();
    assertThat(((ConfigurableApplicationContext) context).getBeanFactory().getSingletonNames())
        .doesNotContain("molt");
  }

  @Nested
  @DataJpaTest(showSql = false)
  @Import(Catalog.class)
  class Slice {
    @Test
    void cachesNothing(ApplicationContext context) {
      assertNothingIsCached(context);
    }
  }

  @Nested
  @SpringBootTest
  @AutoConfigureCache
  @ActiveProfiles("in-process") // Boot does not replace a manager that the application declares.
  class WholeApplicationWithAutoConfigureCache {
    @Test
    void cachesNothing(ApplicationContext context) {
      assertNothingIsCached(context);
    }
  }
}
