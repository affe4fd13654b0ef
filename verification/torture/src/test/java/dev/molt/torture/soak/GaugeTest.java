package dev.molt.torture.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GaugeTest {
  @Test
  void aWarmUpAndASpikeAreFlat() {
    assertThat(Gauge.HEAP.isFlat(samples(i -> Math.min(i, 15) * 2000))).isTrue();
    assertThat(Gauge.HEAP.isFlat(samples(i -> i == 55 ? 90_000 : 30_000))).isTrue();
  }

  @Test
  void aSteadyLeakIsNot() {
    assertThat(Gauge.HEAP.isFlat(samples(i -> 20_000 + i * 100))).isFalse();
    assertThat(Gauge.REDIS_MEMORY.isFlat(samples(i -> 40_000 + i * 150))).isFalse();
    // One for each time that the connections are dropped.
    assertThat(Gauge.THREADS.isFlat(samples(i -> 670 + i / 3))).isFalse();
    assertThat(Gauge.CONNECTIONS.isFlat(samples(i -> 1 + i / 3))).isFalse();
  }

  private static List<Long> samples(LongUnaryOperator curve) {
    return LongStream.range(0, 60).map(curve).boxed().toList();
  }
}
