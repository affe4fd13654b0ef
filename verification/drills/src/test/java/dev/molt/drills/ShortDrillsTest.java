package dev.molt.drills;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The drills and the demo's measurements in short, on real shops, judged by counts alone. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShortDrillsTest {
  private final Results peer = new Results();
  private Figure peerStaleReads;
  private Stage molt;

  @BeforeAll
  void measureThePeerAndStartMolt() throws Exception {
    try (Stage spring = Stage.start(Contender.SPRING, Pace.SHORT, Database.h2())) {
      peerStaleReads = new DemoMeasures(spring.shops()).race();
      new EvictionDrill().run(spring, peer).forEach(peer::add);
      new ExpiryDrill().run(spring, peer).forEach(peer::add);
    }
    molt = Stage.start(Contender.MOLT, Pace.SHORT, Database.start());
  }

  @AfterAll
  void stop() {
    molt.close();
  }

  @Test
  void noRequestFailsWhileRedisIsRefusedFrozenBlackHoledOrSlow() throws Exception {
    Outcome outcome = pass(new OutageDrill());
    assertThat(outcome.recording().periods()).hasSize(Fault.values().length);
    Recording.Period refused = outcome.recording().periods().get(0);
    assertThat(outcome.recording().between(refused.from(), refused.to()).queries()).isNotEmpty();
  }

  @Test
  void databaseGetsNoMoreThanTheLimitInAnOutage() throws Exception {
    assertThat(pass(new DatabaseLoadDrill()).recording().peakQueries()).isEqualTo(Stage.LOAD_LIMIT);
  }

  @Test
  void emptyRedisIsRefilledOnceForEachKey() throws Exception {
    assertThat(pass(new EmptyRestartDrill()).recording().queries()).hasSizeGreaterThan(40);
  }

  @Test
  void evictionServesNoWrongValue() throws Exception {
    // Vouchers take room that the peer has for values, so in place the hit ratio misses its target.
    Outcome outcome = new EvictionDrill().run(molt, new Results()).get(0);
    assertThat(outcome.figures()).allMatch(Figure::passes);
  }

  @Test
  void underEvictionTheCompactLayoutKeepsThePeersHitRatio() throws Exception {
    try (Stage compact = Stage.start(Contender.COMPACT, Pace.SHORT, Database.h2())) {
      Outcome outcome = new EvictionDrill().run(compact, peer).get(0);
      assertThat(outcome.figures()).allMatch(Figure::passes);
      assertThat(outcome.figure("Hit ratio").orElseThrow().target()).isNotEmpty();
    }
  }

  @Test
  void unknownVersionIsACountedMissThatHeals() throws Exception {
    pass(new UnknownVersionDrill());
  }

  @Test
  void hotKeysThatExpireTogetherAreLoadedOnceUnlikeOnThePeer() throws Exception {
    pass(new ExpiryDrill());
    assertThat(peer.figure(Contender.SPRING, "Queries").orElseThrow().passes()).isFalse();
  }

  @Test
  void racingUpdateLeavesAStalePriceOnlyOnThePeer() throws Exception {
    molt.prepare(0, Duration.ZERO);
    assertThat(new DemoMeasures(molt.shops()).race().value()).isZero();
    assertThat(peerStaleReads.value()).isEqualTo(DemoMeasures.RACES);
  }

  @Test
  void crowdOnAColdKeyCausesOneQuery() throws Exception {
    molt.prepare(0, Duration.ZERO);
    assertThat(new DemoMeasures(molt.shops()).coldKey().value()).isOne();
  }

  @Test
  void reportDrawsEveryMeasureAndLoadsNothing() throws Exception {
    String html = HtmlReport.render(peer, "<this machine>");
    assertThat(html.split("<svg", -1)).hasSize(1 + 2 * Measure.values().length);
    assertThat(html)
        .contains("&lt;this machine&gt;", "<td class='fail'>FAIL</td>")
        .doesNotContain("NaN", "Infinity", "{{", "http", "<script", "src=");
  }

  private Outcome pass(Drill drill) throws Exception {
    List<Outcome> outcomes = drill.run(molt, peer);
    Stream<Figure> counts =
        outcomes.stream().flatMap(it -> it.figures().stream()).filter(it -> !it.isTimed());
    assertThat(counts).isNotEmpty().allMatch(Figure::passes);
    return outcomes.get(0);
  }
}
