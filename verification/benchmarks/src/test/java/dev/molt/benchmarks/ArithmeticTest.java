package dev.molt.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.molt.testkit.Zipf;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  private static Series series(
      Contender contender, Access access, Counts counts, long... operations) {
    Trial trial = Trial.of(contender, "unused", Value.RECORD, access, 64);
    return new Series(
        trial,
        LongStream.of(operations)
            .mapToObj(count -> new Sample(count, 2, 1, 1, 0.5, 0, counts))
            .toList(),
        0.3);
  }

  private static Series hits(long... operations) {
    return series(Contender.MOLT, Access.UNIFORM, new Counts(0, 0, 0), operations);
  }

  @Test
  void medianIsTheMiddleOrTheMeanOfTheTwoInTheMiddle() {
    assertThat(Spread.of(9, 1, 2)).isEqualTo(new Spread(2, 1, 9));
    assertThat(Spread.of(9, 1, 2, 4)).isEqualTo(new Spread(3, 1, 9));
  }

  @Test
  void ratiosAreTakenWithinEachRound() {
    assertThat(hits(100, 400, 900).over(hits(50, 400, 100))).isEqualTo(new Spread(2, 1, 9));
  }

  @Test
  void cpuIsDividedByAllOperations() {
    assertThat(hits(40_000, 60_000).clientMicros()).isCloseTo(10, within(1e-9));
    assertThat(hits(40_000, 60_000).redisMicros()).isCloseTo(3, within(1e-9));
  }

  @Test
  void theMedianDecidesTheVerdict() {
    assertThat(Target.atLeast(2).verdict(Spread.of(1, 2, 3), true)).isEqualTo("met");
    assertThat(Target.atLeast(2).verdict(Spread.of(1, 1.999, 9), true)).contains("missed");
    assertThat(Target.atMost(0.45).verdict(Spread.of(0.46), true)).contains("missed");
    assertThat(Target.atMost(0.45).verdict(Spread.of(0.44), true)).isEqualTo("met");
  }

  @Test
  void oneStrayLoadIsReportedAndManyVoidTheRatio() {
    Series few = series(Contender.MOLT, Access.UNIFORM, new Counts(1, 0, 0), 10_000);
    Series many = series(Contender.MOLT, Access.UNIFORM, new Counts(11, 0, 0), 10_000);
    Report report = new Report();
    report.ratio("few", few, hits(1_000), Target.atLeast(2));
    report.ratio("many", many, hits(1_000), Target.atLeast(2));

    assertThat(hits(10_000).doubt()).isEmpty();
    assertThat(few.doubt().orElseThrow()).contains("1 were not hits");
    assertThat(report.markdown(""))
        .contains("| few | 10 |  | ≥ 2 | met |", "| many | 10 |  | ≥ 2 | **invalid** |");
  }

  @Test
  void missesMustLoadAndNearHitsMustBeNear() {
    assertThat(series(Contender.MOLT, Access.MISS, new Counts(100, 0, 0), 100).valid()).isTrue();
    assertThat(series(Contender.MOLT, Access.MISS, new Counts(90, 0, 0), 100).valid()).isFalse();
    assertThat(series(Contender.MOLT, Access.MISS, new Counts(100, 5, 0), 100).valid()).isFalse();
    assertThat(series(Contender.NEAR, Access.UNIFORM, new Counts(0, 0, 100), 100).valid()).isTrue();
    assertThat(series(Contender.NEAR, Access.UNIFORM, new Counts(0, 0, 90), 100).valid()).isFalse();
  }

  @Test
  void zipfDrawsTheFirstRankAboutTenTimesAsOftenAsTheTenth() {
    Zipf zipf = new Zipf(100, 0.99);
    SplittableRandom random = new SplittableRandom(7);
    int[] drawn = new int[100];
    for (int i = 0; i < 200_000; i++) {
      drawn[zipf.next(random)]++;
    }
    assertThat((double) drawn[0] / drawn[9]).isCloseTo(9.77, within(0.5));
    assertThat(drawn[99]).isPositive();
  }

  @Test
  void numbersKeepThreeDigits() {
    assertThat(Stream.of(123_456.0, 12.345, 0.33333, 100.0, 0.0).map(Text::number))
        .containsExactly("123,000", "12.3", "0.333", "100", "0");
  }

  @Test
  void rewritingThePageTouchesOnlyTheFigures() {
    String page = "before\n" + Page.BEGIN + "\n\n%s\n\n" + Page.END + "\nafter\n";
    assertThat(Page.withFigures(page.formatted("old"), "new\n")).isEqualTo(page.formatted("new"));
    assertThatThrownBy(() -> Page.withFigures("no marks", "new")).hasMessageContaining(Page.BEGIN);
  }
}
