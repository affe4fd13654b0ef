package dev.molt.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BreakerTest {
  /** The clock may have any value, and may wrap around. */
  private long now = Long.MAX_VALUE - 1;

  private final Breaker<String> breaker = new Breaker<>(() -> now, false);

  @Test
  void theFirstConnectionIsUsedAtOnce() {
    assertThat(breaker.forWrites()).isNull();
    breaker.connected("first", false);
    assertThat(breaker.forReads()).isEqualTo("first");
  }

  @Test
  void aConnectionThatReplacesAWorkingOneIsNoOutage() {
    breaker.connected("first", false);
    breaker.connected("second", false);
    assertThat(breaker.forReads()).isEqualTo("second");
    assertThat(breaker.outageSince()).isEmpty();
  }

  @Test
  void anOpenBreakerLetsNothingThrough() {
    breaker.connected("first", false);
    assertThat(breaker.failed(now)).isTrue();
    assertThat(breaker.forReads()).isNull();
    assertThat(breaker.forWrites()).isNull();
  }

  @Test
  void afterAnOutageInvalidationsGoFirstAndReadsTwoSecondsLater() {
    breaker.failed(now);
    breaker.connected("second", false);
    assertThat(breaker.forWrites()).isEqualTo("second");

    now += Breaker.REJOIN_NANOS - 1;
    assertThat(breaker.rejoin()).isFalse();
    assertThat(breaker.forReads()).isNull();

    now++;
    assertThat(breaker.rejoin()).isTrue();
    assertThat(breaker.forReads()).isEqualTo("second");
    assertThat(breaker.outageSince()).isEmpty();
  }

  @Test
  void aFailureWhileRejoiningIsTheSameOutageAndStartsTheWaitAgain() {
    long began = now;
    breaker.failed(now);
    breaker.connected("second", false);
    now += Breaker.REJOIN_NANOS - 1;

    assertThat(breaker.failed(now)).isFalse();
    breaker.connected("third", false);
    now++;

    assertThat(breaker.rejoin()).isFalse();
    assertThat(breaker.outageSince()).hasValue(began);
  }

  @Test
  void aNodeThatTakesOverRejoinsWithoutAnOutageOfItsOwn() {
    Breaker<String> successor = new Breaker<>(() -> now, true);
    successor.connected("first", false);
    assertThat(successor.state()).isInstanceOf(Breaker.Rejoining.class);
    assertThat(successor.outageSince()).isEmpty();
  }

  @Test
  void aRetiredBreakerStaysRetired() {
    breaker.retire();
    breaker.connected("late", false);
    assertThat(breaker.failed(now)).isFalse();
    assertThat(breaker.state()).isInstanceOf(Breaker.Retired.class);
    assertThat(breaker.forWrites()).isNull();
  }

  @Test
  void aServerThatHasLostItsEntriesIsReadAtOnce() {
    breaker.failed(now);
    breaker.connected("restarted", true);
    assertThat(breaker.rejoin()).isTrue();
    assertThat(breaker.forReads()).isEqualTo("restarted");
  }

  @Test
  void redisIsDownOnlyAfterLongerThanAStallAndUntilItAnswers() {
    breaker.failed(now);
    now += Breaker.STALL_NANOS;
    assertThat(breaker.isDown()).isFalse();
    now++;
    assertThat(breaker.isDown()).isTrue();
    breaker.connected("second", false);
    assertThat(breaker.isDown()).isFalse();
  }
}
