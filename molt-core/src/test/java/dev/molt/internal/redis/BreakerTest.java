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
    breaker.connected("first");
    assertThat(breaker.forReads()).isEqualTo("first");
    assertThat(breaker.isRecovering()).isFalse();
  }

  @Test
  void aConnectionThatReplacesAWorkingOneIsNoOutage() {
    breaker.connected("first");
    breaker.connected("second");
    assertThat(breaker.forReads()).isEqualTo("second");
    assertThat(breaker.outageSince()).isEmpty();
  }

  @Test
  void anOpenBreakerLetsNothingThrough() {
    breaker.connected("first");
    assertThat(breaker.failed()).isTrue();
    assertThat(breaker.forReads()).isNull();
    assertThat(breaker.forWrites()).isNull();
  }

  @Test
  void afterAnOutageInvalidationsGoFirstAndReadsTwoSecondsLater() {
    breaker.failed();
    breaker.connected("second");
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
    breaker.failed();
    breaker.connected("second");
    now += Breaker.REJOIN_NANOS - 1;

    assertThat(breaker.failed()).isFalse();
    breaker.connected("third");
    now++;

    assertThat(breaker.rejoin()).isFalse();
    assertThat(breaker.outageSince()).hasValue(began);
  }

  @Test
  void aNodeThatTakesOverRejoinsWithoutAnOutageOfItsOwn() {
    Breaker<String> successor = new Breaker<>(() -> now, true);
    successor.connected("first");
    assertThat(successor.state()).isInstanceOf(Breaker.Rejoining.class);
    assertThat(successor.outageSince()).isEmpty();
  }

  @Test
  void aRetiredBreakerStaysRetired() {
    breaker.retire();
    breaker.connected("late");
    assertThat(breaker.failed()).isFalse();
    assertThat(breaker.state()).isInstanceOf(Breaker.Retired.class);
    assertThat(breaker.forWrites()).isNull();
  }
}
