package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;
import static dev.molt.simulation.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.Molt;
import dev.molt.adapter.SourceCall;
import dev.molt.internal.guard.Journal;
import dev.molt.internal.read.RunningCall;
import dev.molt.internal.store.Fetched;
import dev.molt.internal.write.DefaultTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Counts loads and times waits exactly, which only a simulated clock allows. */
class WaitingTest {
  private static final int SEEDS = 50;
  private static final Row ROW = new Row(0, 0, false);

  private static Setup setup;

  @BeforeAll
  static void specify() {
    try (Molt molt = Molt.builder("simulation").build()) {
      setup = Setup.Profile.DEFAULTS.on(molt);
    }
  }

  @Test
  void callersOfAColdKeyCauseOneLoad() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Crowd crowd = new Crowd(seed, (at, load) -> fill(load));
      assertThat(crowd.loads).as("seed %d", seed).isEqualTo(1);
      assertThat(crowd.longestWait).isLessThan(400 * MILLI);
    }
  }

  @Test
  void aHolderThatFailsIsFollowedByOneOtherAtOnce() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Crowd crowd = new Crowd(seed, (at, load) -> load.threw(new IllegalStateException()));
      assertThat(crowd.loads).as("seed %d", seed).isEqualTo(2);
      assertThat(crowd.longestWait).isLessThan(800 * MILLI);
    }
  }

  @Test
  void aHolderThatDiesCostsOneDeadlineAndOneLoad() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Crowd crowd = new Crowd(seed, (at, load) -> at.threads.close());
      assertThat(crowd.loads).as("seed %d", seed).isEqualTo(2);
      assertThat(crowd.longestWait).isBetween(3 * SECOND, 3 * SECOND + 500 * MILLI);
    }
  }

  @Test
  void aJournalThatOverflowsStillEndsTheOldValue() {
    Timeline time = new Timeline(1, false);
    Server server = new Server(time, null);
    Instance writer = new Instance("writer", time, server, setup);
    Instance reader = new Instance("reader", time, server, setup);
    SourceCall call = reader.readRow(0, DefaultTransaction.NONE, RunningCall.NONE);
    reader.when(call.lookUpAsync(), (miss, never) -> fill(call));
    time.run();
    assertThat(server.read(reader.rowKey(0).address())).isInstanceOf(Fetched.Found.class);

    writer.store.breakFor(SECOND, /* silently= */ false);
    for (int key = 0; key < Journal.CAPACITY + 100; key++) {
      DefaultTransaction.NONE.submit(
          List.of(
              writer.rows.eviction(writer.rows.key(key, Map.of("tenant", "tenant0"), List.of()))));
    }
    assertThat(writer.parts.stats().journalDepth()).isBetween(1, 101);
    time.run();

    assertThat(writer.hasEmptyJournal()).isTrue();
    assertThat(server.read(reader.rowKey(0).address())).isEqualTo(Fetched.Missing.NONE);
  }

  private static void fill(SourceCall call) {
    var unused = call.returned(ROW, true);
  }

  /** Forty callers on four instances miss one key. Every load takes 200 ms. */
  private static final class Crowd {
    int loads;
    long longestWait;

    Crowd(long seed, BiConsumer<Instance, SourceCall> endOfFirstLoad) {
      Timeline time = new Timeline(seed, false);
      Server server = new Server(time, null);
      List<Instance> instances = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        instances.add(new Instance("app" + i, time, server, setup));
      }
      for (int i = 0; i < 40; i++) {
        Instance at = time.oneOf(instances);
        at.threads.after(time.between(MICRO, 50 * MILLI), () -> call(time, at, endOfFirstLoad));
      }
      time.run();
      assertThat(instances).allMatch(at -> at.threads.isKilled() || at.callsUnderWay() == 0);
    }

    private void call(Timeline time, Instance at, BiConsumer<Instance, SourceCall> endOfFirstLoad) {
      long start = time.now();
      SourceCall load = at.readRow(0, DefaultTransaction.NONE, RunningCall.NONE);
      at.when(
          load.lookUpAsync(),
          (hit, failure) -> {
            assertThat(failure).isNull();
            longestWait = Math.max(longestWait, time.now() - start);
            if (hit.isEmpty()) {
              boolean first = load.run(() -> ++loads) == 1;
              at.threads.after(
                  200 * MILLI, first ? () -> endOfFirstLoad.accept(at, load) : () -> fill(load));
            }
          });
    }
  }
}
