package dev.molt.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.molt.Molt;
import dev.molt.simulation.Setup.Profile;
import dev.molt.spi.CacheEvent;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dsimulation.seeds=100000} runs more seeds, and {@code -Dsimulation.from} other ones. */
class InterleavingsTest {
  private static final long FROM = Long.getLong("simulation.from", 0);
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 100);
  private static final int TRACE_LINES = Integer.getInteger("simulation.trace", 150);

  private static Molt molt;

  @BeforeAll
  static void open() {
    molt = Molt.builder("simulation").build();
  }

  @AfterAll
  static void close() {
    molt.close();
  }

  @ParameterizedTest
  @EnumSource
  void everyInterleavingKeepsThePromises(Profile profile) {
    Setup setup = profile.on(molt);
    for (long seed = FROM; seed < FROM + SEEDS; seed++) {
      run(setup, seed);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aMissingSafeguardIsNoticed(Safeguard safeguard) {
    Setup setup = Profile.DEFAULTS.on(molt).without(safeguard);
    assertThatThrownBy(
            () -> {
              for (long seed = 0; seed < 1000; seed++) {
                run(setup, seed);
              }
            })
        .hasMessageContaining("P2: ");
  }

  @Test
  void theSeedsReachEveryBranchOfTheReadPath() {
    Set<CacheEvent> unseen =
        EnumSet.of(
            CacheEvent.HIT,
            CacheEvent.ERROR,
            CacheEvent.NEAR_HIT,
            CacheEvent.LOAD_FAILURE,
            CacheEvent.DEGRADED_LOAD,
            CacheEvent.REFRESH,
            CacheEvent.WAIT,
            CacheEvent.REFUSAL,
            CacheEvent.OUTAGE_COPY,
            CacheEvent.FENCED_FILL,
            CacheEvent.OUTDATED);
    for (long seed = 0; seed < 100 && !unseen.isEmpty(); seed++) {
      for (Profile profile : List.of(Profile.REFRESH, Profile.OUTAGE_COPY)) {
        Simulation simulation = run(profile.on(molt), seed);
        unseen.removeIf(event -> simulation.count(event) > 0);
      }
    }
    assertThat(unseen).isEmpty();
  }

  @Test
  void aSeedAlwaysGivesTheSameRun() {
    Simulation first = new Simulation(Profile.DEFAULTS.on(molt), 7, true);
    Simulation second = new Simulation(Profile.DEFAULTS.on(molt), 7, true);
    first.run();
    second.run();
    assertThat(first.time.trace()).hasSizeGreaterThan(500).isEqualTo(second.time.trace());
  }

  private static Simulation run(Setup setup, long seed) {
    Simulation simulation = new Simulation(setup, seed, false);
    Throwable failure = catchThrowable(simulation::run);
    if (failure == null) {
      return simulation;
    }
    Simulation again = new Simulation(setup, seed, true);
    assertThatThrownBy(again::run).as("seed %d, repeated", seed).hasMessage(failure.getMessage());
    List<String> trace = again.time.trace();
    String end =
        String.join("\n", trace.subList(Math.max(0, trace.size() - TRACE_LINES), trace.size()));
    throw new AssertionError("Seed %d: %s%n%s".formatted(seed, failure.getMessage(), end), failure);
  }
}
