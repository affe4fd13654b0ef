package dev.molt.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CountingSourceTest {
  @Test
  void heldLoadReturnsWhatItReadBeforeTheUpdate() {
    try (CountingSource source = new CountingSource()) {
      CountingSource.Gate gate = source.holdNextLoad();
      CompletableFuture<String> slow = CompletableFuture.supplyAsync(() -> source.load("a"));
      gate.awaitHeld();
      source.update("a");
      assertThat(source.load("a")).isEqualTo("a:v2");
      gate.release();
      assertThat(slow.join()).isEqualTo("a:v1");
      assertThat(source.loads("a")).isEqualTo(2);
      assertThat(source.maxConcurrentLoads()).isEqualTo(2);
    }
  }
}
