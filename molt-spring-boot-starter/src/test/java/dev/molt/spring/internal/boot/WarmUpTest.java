package dev.molt.spring.internal.boot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.spring.MoltCustomizer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.DefaultApplicationArguments;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;

/** Boot reports readiness when its runners have returned. */
@ExtendWith(OutputCaptureExtension.class)
class WarmUpTest {
  @TempDir Path folder;
  private final CompletableFuture<Void> source = new CompletableFuture<>();
  private final Set<Object> loaded = ConcurrentHashMap.newKeySet();

  @BeforeEach
  void anEarlierInstanceReadsAHotKey() {
    loadingWith(key -> "v")
        .run(
            context -> {
              for (int i = 0; i < 5_000; i++) {
                Apps.moltCache(context, "products").get(42L);
              }
            });
  }

  @Test
  void readinessWaitsForTheHotSet() {
    loadingWith(this::slowly)
        .run(
            context -> {
              CompletableFuture<Set<Object>> whenReady =
                  CompletableFuture.supplyAsync(
                      () -> {
                        runRunners(context);
                        return Set.copyOf(loaded);
                      });
              assertThat(whenReady).failsWithin(Duration.ofMillis(300));
              source.complete(null);
              assertThat(whenReady.join()).containsExactly(42L);
            });
  }

  @Test
  void aSlowSourceHoldsReadinessBackOnlyForTheTimeout(CapturedOutput output) {
    loadingWith(this::slowly)
        .withPropertyValues("molt.warm-up-timeout=50ms")
        .run(
            context -> {
              runRunners(context);
              assertThat(loaded).isEmpty();
              assertThat(output).contains("has not ended within molt.warm-up-timeout");
              source.complete(null);
            });
  }

  private Object slowly(Object key) {
    source.join();
    loaded.add(key);
    return "v";
  }

  static void runRunners(ApplicationContext context) {
    try {
      context.getBean(ApplicationRunner.class).run(new DefaultApplicationArguments());
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private ApplicationContextRunner loadingWith(Function<Object, Object> loader) {
    return Apps.app()
        .withPropertyValues(
            "molt.service=warm",
            "spring.cache.cache-names=products",
            "molt.caches.products.hot-set.size=10",
            "molt.caches.products.hot-set.file=" + folder.resolve("hot"))
        .withBean(MoltCustomizer.class, () -> (name, cache) -> cache.loader(loader));
  }
}
