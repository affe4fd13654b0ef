package dev.molt.drills;

import static dev.molt.drills.Figure.Unit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FigureTest {
  @Test
  void targetIncludesItsBoundAndNothingBeyond() {
    assertThat(Figure.count("", 16).atMost(16).passes()).isTrue();
    assertThat(Figure.count("", 17).atMost(16).passes()).isFalse();
    assertThat(Figure.count("", 0).exactly(1).passes()).isFalse();
  }

  @Test
  void whatNeverHappenedOrWasNotMeasuredMeetsNoTarget() {
    assertThat(Figure.of("", Double.POSITIVE_INFINITY, SECONDS).atMost(5).passes()).isFalse();
    assertThat(Figure.of("", Double.NaN, SECONDS).atLeast(0).passes()).isFalse();
  }
}
