package dev.molt.spring;

import static dev.molt.spring.Instance.eventually;
import static dev.molt.spring.Instance.fresh;
import static dev.molt.spring.Instance.redis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.testkit.FaultyProxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** An instance sees its own invalidations at once, on every path. */
class OwnInvalidationsTest {
  static class Pages {
    @Cacheable(cacheNames = "b", key = "#id")
    public String find(String id, String loaded) {
      return loaded;
    }

    @Cacheable(cacheNames = "b", key = "#id")
    @CacheTags("'tag'")
    public String findTagged(String id, String loaded) {
      return loaded;
    }

    @CacheEvict({"a", "b"})
    public void evict(String id) {}
  }

  @Test
  void anEvictOfTwoCachesOnAnEventLoopCoversTheSecondAtOnce() {
    try (FaultyProxy proxy = FaultyProxy.to(redis().port());
        Instance app =
            Instance.of(fresh()).molt(molt -> molt.redis(proxy.url())).start(Pages.class)) {
      Pages pages = app.bean(Pages.class);
      eventually(() -> pages.find("id", "old") != null && app.stored("b", "id") != null);
      proxy.delay(Duration.ofMillis(100));

      Mono.fromRunnable(() -> pages.evict("id")).subscribeOn(Schedulers.parallel()).block();

      assertThat(pages.find("id", "new")).isEqualTo("new");
    }
  }

  @Test
  void aTaggedReaderDoesNotGetTheNearCopyOfAnUntaggedOne() {
    try (Instance app = Instance.of(fresh()).start(Pages.class)) {
      Pages pages = app.bean(Pages.class);
      app.bringNear("b", () -> pages.find("id", "old"));

      app.manager().getMolt().invalidateTag("tag");

      assertThat(pages.findTagged("id", "new")).isEqualTo("new");
    }
  }
}
