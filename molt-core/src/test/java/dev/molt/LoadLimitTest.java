package dev.molt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.guard.LoadLimit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadLimitTest {
  private static final long HOUR = Duration.ofHours(1).toNanos();

  @Test
  void aQueueIsSwampedOnlyWhileItIsBothLongAndStanding() {
    try (ShiftedScheduler clock = new ShiftedScheduler()) {
      LoadLimit limit = new LoadLimit(2, clock);
      assertThat(List.of(limit.tryAcquire(), limit.tryAcquire())).containsOnly(true);
      var first = limit.acquire(HOUR);
      clock.advance(Duration.ofSeconds(1));
      assertThat(limit.isSwamped()).isFalse();
      var second = limit.acquire(HOUR);
      assertThat(limit.isSwamped()).isTrue();
      assertThat(limit.acquire(0)).isCompletedWithValue(false);

      limit.release();
      assertThat(first).isCompletedWithValue(true);
      assertThat(second).isNotDone();
      assertThat(limit.isSwamped()).isFalse();
      limit.release();
      assertThat(limit.tryAcquire()).isFalse();
    }
  }
}
