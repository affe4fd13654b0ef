package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.guard.LoadLimit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LoadLimitTest {

  @Test
  void aQueueIsSwampedOnlyWhileItIsBothLongAndStanding() {
    try (ShiftedScheduler clock = new ShiftedScheduler()) {
      LoadLimit limit = new LoadLimit(2, clock);
      assertThat(List.of(limit.tryAcquire(false), limit.tryAcquire(false))).containsOnly(true);
      var first = limit.acquire(new CompletableFuture<>());
      clock.advance(Duration.ofSeconds(1));
      assertThat(limit.isSwamped()).isFalse();
      var second = limit.acquire(new CompletableFuture<>());
      assertThat(limit.isSwamped()).isTrue();
      assertThat(limit.acquire(CompletableFuture.completedFuture(null)))
          .isCompletedWithValue(false);

      limit.release();
      assertThat(first).isCompletedWithValue(true);
      assertThat(second).isNotDone();
      assertThat(limit.isSwamped()).isFalse();
      limit.release();
      assertThat(limit.tryAcquire(false)).isFalse();
    }
  }
}
