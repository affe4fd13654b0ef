package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MILLI;
import static dev.molt.simulation.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.molt.Molt;
import org.junit.jupiter.api.Test;

/** A view is built from a row on another shard, and the writer loses one shard for a moment. */
class JournalOrderTest {
  @Test
  void aViewThatWasRebuiltFromTheOldRowIsEvictedAgain() {
    try (Molt molt = Molt.builder("simulation").build()) {
      Setup setup = Setup.Profile.DEFAULTS.on(molt);
      for (long seed = 0; seed < 300; seed++) {
        Timeline time = new Timeline(seed, true);
        assertThatCode(() -> run(time, setup))
            .as(() -> String.join("\n", time.trace()))
            .doesNotThrowAnyException();
      }
    }
  }

  private static void run(Timeline time, Setup setup) {
    Server server = new Server(time, null);
    Source source = new Source(time);
    Instance writer = new Instance("writer", time, server, setup.over(2, 0.3));
    Instance reader = new Instance("reader", time, server, setup.over(2, 0));
    Readers readers = new Readers(time, source);
    int key = time.below(Source.KEYS);
    readers.view(reader, key);
    time.run();

    writer.store.breakFor(time.between(10 * MILLI, 200 * MILLI), /* silently= */ false);
    new Writers(time, source).evict(writer, key);
    for (int i = 0; i < 10; i++) {
      time.after(time.between(MILLI, SECOND), () -> readers.view(reader, key));
    }
    time.run();

    readers.view(reader, key);
    time.run();
  }
}
