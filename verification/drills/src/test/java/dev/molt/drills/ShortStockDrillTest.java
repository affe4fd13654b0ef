package dev.molt.drills;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShortStockDrillTest {
  @Test
  void moltFailsNoCallOfTheStockApplication() throws Exception {
    Pace brief = new Pace(0, 0, 10, Duration.ZERO, Duration.ZERO, List.of());

    List<Figure> figures =
        StockDrills.run(List.of(Contender.MOLT), List.of(8), brief).get(0).figures();

    assertThat(figures).filteredOn(Figure::isTimed).hasSize(11);
    assertThat(figures)
        .filteredOn(figure -> !figure.isTimed())
        .hasSize(11)
        .allMatch(Figure::passes);
  }
}
