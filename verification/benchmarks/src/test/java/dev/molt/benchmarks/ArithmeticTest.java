package dev.molt.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.molt.testkit.Zipf;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.concurrent.ConcurrentMapCache;

class ArithmeticTest {
  private static Series series(
      Contender contender, Access access, Counts counts, long... operations) {
    Trial trial = Trial.of(contender, "unused", Value.RECORD, access, 64);
    return new Series(
        trial,
        LongStream.of(operations)
            .mapToObj(count -> new Sample(count, 2, 1, 1, 0.5, 0, 0, 0, 0, counts))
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
  void missesMustLoad() {
    assertThat(series(Contender.MOLT, Access.MISS, new Counts(100, 0, 0), 100).valid()).isTrue();
    assertThat(series(Contender.MOLT, Access.MISS, new Counts(90, 0, 0), 100).valid()).isFalse();
    assertThat(series(Contender.MOLT, Access.MISS, new Counts(100, 5, 0), 100).valid()).isFalse();
  }

  @Test
  void oneNearHitVoidsAContenderWhoseNearCacheIsOff() {
    Counts one = new Counts(0, 0, 1);
    Series off = series(Contender.IN_PLACE, Access.UNIFORM, one, 1_000_000);

    assertThat(off.valid()).isFalse();
    assertThat(off.doubt().orElseThrow()).contains("near hits");
    assertThat(series(Contender.DEFAULTS, Access.UNIFORM, one, 1_000_000).valid()).isTrue();
  }

  @Test
  void changingKeysNeedTheirEvictsWhichExcuseOneLoadForEachThread() {
    assertThat(changing(20, 320).valid()).isTrue();
    assertThat(changing(20, 400).valid()).isFalse();
    assertThat(changing(10, 0).valid()).isFalse();
  }

  private static Series changing(long evicts, long loads) {
    return new Series(
        Trial.of(Contender.DEFAULTS, "unused", Value.RECORD, Access.CHANGING, 16),
        List.of(new Sample(10_000, 1, 1, 1, 0, 0, 0, evicts, 0, new Counts(loads, 0, 0))),
        0);
  }

  @Test
  void aReadIsStaleOnlyIfItBeganAfterTheEvictReturned() {
    for (Value value : Value.values()) {
      Source source = new Source(value);
      StaleReads stale = new StaleReads(10);
      Cache cache = new ConcurrentMapCache("items");
      Client client = new SpringClient(cache, source, () -> {});
      stale.read(client, 7);
      int version = source.change(7);
      stale.read(client, 7);
      assertThat(stale.count()).isZero();

      stale.evicted(7, version);
      stale.read(client, 7);
      assertThat(stale.count()).isOne();

      cache.evict(7L);
      stale.read(client, 7);
      assertThat(stale.count()).isOne();
    }
  }

  @Test
  void evictsOfUnheldKeysNeedAReaderThatKeepsItsPaceAndHoldsItsKeys() {
    UnheldEvicts holding = new UnheldEvicts(1, 2_000, new Counts(0, 0, 1_900), 0);
    UnheldEvicts notHolding = new UnheldEvicts(1, 2_000, new Counts(0, 0, 0), 0);
    UnheldEvicts slow = new UnheldEvicts(2, 2_000, new Counts(0, 0, 0), 0);

    assertThat(holding.asIntendedFor(Contender.DEFAULTS)).isTrue();
    assertThat(holding.asIntendedFor(Contender.IN_PLACE)).isFalse();
    assertThat(notHolding.asIntendedFor(Contender.DEFAULTS)).isFalse();
    assertThat(notHolding.asIntendedFor(Contender.IN_PLACE)).isTrue();
    assertThat(slow.asIntendedFor(Contender.IN_PLACE)).isFalse();
  }

  @Test
  void aThreadThatEndedTakesNothingOffTheAllocatedBytes() {
    Allocated before = new Allocated(Map.of(1L, 100L, 2L, 5_000L));
    assertThat(new Allocated(Map.of(1L, 130L, 3L, 7L)).since(before)).isEqualTo(37);
  }

  @Test
  void theHeadlineAndItsChartComeFirst() {
    Report report = new Report();
    report.ratio("other", hits(200), hits(100), Target.NONE);
    report.headline.ratio("first", hits(400), hits(100), Target.atLeast(50));
    report.bars.add("first", hits(400), hits(100));

    assertThat(report.markdown("conditions"))
        .startsWith("| Measure")
        .containsSubsequence(
            "| first | 4x |  | ≥ 50x | **missed** |",
            Page.DEFAULTS_CHART,
            "conditions",
            "| other |");
    assertThat(report.charts().get(Page.DEFAULTS_CHART)).contains(">4x<");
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
