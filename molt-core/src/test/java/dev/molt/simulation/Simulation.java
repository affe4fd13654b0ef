package dev.molt.simulation;

import static dev.molt.simulation.Timeline.MICRO;
import static dev.molt.simulation.Timeline.MILLI;
import static dev.molt.simulation.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.internal.write.DefaultTransaction;
import dev.molt.spi.CacheEvent;
import java.util.ArrayList;
import java.util.List;

/** Three instances that read and write three keys while things fail, all decided by one seed. */
final class Simulation {
  private static final int CALLS = 300;

  final Timeline time;

  private final Setup setup;
  private final Server server;
  private final Readers readers;
  private final Writers writers;
  private final List<Instance> running = new ArrayList<>();
  private final List<Instance> all = new ArrayList<>();
  private final double writes;
  private final double faults;

  Simulation(Setup profile, long seed, boolean tracing) {
    time = new Timeline(seed, tracing);
    setup = profile.over(1 + time.below(2), time.oneOf(List.of(0.0, 0.003, 0.02)));
    writes = time.oneOf(List.of(0.03, 0.1, 0.3));
    faults = time.oneOf(List.of(0.0, 0.02, 0.08));
    server = new Server(time, setup.removed());
    Source source = new Source(time);
    readers = new Readers(time, source);
    writers = new Writers(time, source);
    while (running.size() < 3) {
      start();
    }
  }

  private void start() {
    Instance instance = new Instance("app" + all.size(), time, server, setup);
    running.add(instance);
    all.add(instance);
  }

  void run() {
    long at = 100 * MILLI;
    for (int i = 0; i < CALLS; i++) {
      at +=
          time.chance(0.06)
              ? time.between(50 * MILLI, 3 * SECOND)
              : time.between(MICRO, 20 * MILLI);
      time.after(at, this::act);
    }
    time.run();
    for (Instance instance : running) {
      assertThat(instance.callsUnderWay()).as("calls that never ended").isZero();
      assertThat(instance.hasEmptyJournal()).as("the journal has drained").isTrue();
      for (int i = 0; i < Instance.DEGRADED_LOADS; i++) {
        assertThat(instance.limit.tryAcquire(false)).as("every permit came back").isTrue();
      }
      assertThat(instance.limit.tryAcquire(false)).as("a permit came back twice").isFalse();
    }
  }

  long count(CacheEvent event) {
    return all.stream()
        .mapToLong(
            instance ->
                instance.stats().count(event) + instance.pages.reads().cache.report.countOf(event))
        .sum();
  }

  private void act() {
    Instance at = time.oneOf(running);
    int key = time.below(Source.KEYS);
    if (time.chance(faults)) {
      fail(at);
    } else if (time.chance(0.015)) {
      hotSpell(at, key);
    } else if (time.chance(writes)) {
      at.threads.after(0, () -> write(at, key));
    } else {
      at.threads.after(0, () -> read(at, key));
    }
  }

  /**
   * One instance reads a key often enough to hold it. Then its replies stall while two others write
   * the key, and the records of holds may be lost.
   */
  private void hotSpell(Instance reader, int key) {
    Readers.Page page =
        viewsAreExact() && time.chance(0.4) ? time.oneOf(List.of(Readers.Page.values())) : null;
    for (int i = 0; i < 50; i++) {
      boolean view = i > 30 && time.chance(0.5) && viewsAreExact();
      reader.threads.after(
          i * 2L * MILLI,
          () -> {
            if (page != null) {
              readers.page(reader, key, page);
            } else if (view) {
              readers.view(reader, key);
            } else {
              readers.plain(reader, key);
            }
          });
    }
    time.after(
        60 * MILLI,
        () -> {
          reader.store.stall(time.between(10 * MILLI, 60 * MILLI));
          if (time.chance(0.3)) {
            server.holds.lose(record -> true);
          }
          for (int i = 0; i < 2; i++) {
            Instance writer = time.oneOf(running);
            writer.threads.after(0, () -> write(writer, key));
          }
        });
  }

  private void read(Instance at, int key) {
    int kind = time.below(14);
    if (kind == 0) {
      readers.inTransaction(at, key, DefaultTransaction.Kind.READ_ONLY);
    } else if (kind == 1) {
      readers.inTransaction(at, key, DefaultTransaction.Kind.READ_WRITE);
    } else if (kind >= 10 && viewsAreExact()) {
      readers.page(at, key, time.oneOf(List.of(Readers.Page.values())));
    } else if (kind < 5 && viewsAreExact()) {
      readers.view(at, key);
    } else {
      readers.plain(at, key);
    }
  }

  /** A view that is built from a lagging source inherits its staleness. */
  private boolean viewsAreExact() {
    return setup.rows().settings().sourceLag().isZero();
  }

  private void write(Instance at, int key) {
    switch (time.below(12)) {
      case 10, 11 -> writers.namedTag(at, key);
      case 0, 1, 2 -> writers.evict(at, key);
      case 3, 4 -> writers.put(at, key);
      case 5 -> writers.putAfterwards(at, key);
      case 6 -> writers.rolledBackPut(at, key);
      case 7 -> writers.silent(key);
      default -> writers.clear(at, key);
    }
  }

  private void fail(Instance at) {
    long nanos = time.between(MILLI, 5 * SECOND);
    switch (time.below(12)) {
      case 10 -> server.lose(key -> key.contains("}:m:"));
      case 11 -> server.lose(key -> key.startsWith("anchor:") || key.contains("}:t:::row"));
      case 0, 1, 2 -> at.store.breakFor(nanos, /* silently= */ false);
      case 3 -> at.store.breakFor(nanos, /* silently= */ true);
      case 4, 5 -> server.lose(key -> time.chance(0.3));
      case 6 -> server.lose(key -> true);
      case 7 -> server.runOutOfMemory(nanos);
      case 8 -> {
        time.note(at.name, "pauses for", nanos / MILLI, "ms");
        at.threads.pause(nanos);
      }
      default -> {
        time.note(at.name, "is killed");
        at.threads.close();
        running.remove(at);
        start();
      }
    }
  }
}
