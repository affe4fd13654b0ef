package dev.molt.simulation;

import dev.molt.internal.format.Name;
import dev.molt.internal.store.Address;
import dev.molt.internal.store.Window;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What {@code holds.lua} does: each stripe's record of what near caches hold. */
final class HoldRecords {
  /** Far shorter than in Redis, so that a simulation sees many eras. */
  private static final long ERA = 200 * Timeline.MILLI;

  private static final class Holds {
    final Set<Integer> names = new HashSet<>();
    long since;
    long quietAt;
    long window;
  }

  private final Timeline time;
  private final Safeguard removed;
  private final Consumer<String> alarms;
  private final Map<String, Holds> records = new TreeMap<>();

  HoldRecords(Timeline time, Safeguard removed, Consumer<String> alarms) {
    this.time = time;
    this.removed = removed;
    this.alarms = alarms;
  }

  void hold(Address address, long window, Collection<Integer> names) {
    Holds record = records.get(address.entry().holds().in(address.stripe()));
    record =
        record == null ? restart(address.entry(), address.stripe(), Window.LONGEST_NANOS) : record;
    record.window = Math.max(record.window, window);
    record.names.addAll(names);
  }

  long waitFor(Name name, int stripe) {
    Holds record = records.get(name.holds().in(stripe));
    if (record == null) {
      long wait = removed == Safeguard.LOST_RECORD ? 0 : Window.LONGEST_NANOS;
      restart(name, stripe, wait);
      return wait;
    }
    boolean held = record.names.contains(name.hash());
    if (held && time.now() - record.since > ERA) {
      restart(name, stripe, record.window);
    }
    long left = removed == Safeguard.YOUNG_RECORD ? 0 : record.quietAt - time.now();
    return Math.max(left, held ? record.window : 0);
  }

  void lose(Predicate<String> which) {
    records.keySet().removeIf(which);
  }

  private Holds restart(Name name, int stripe, long window) {
    if (removed != Safeguard.ALARM) {
      alarms.accept(name.alarm().in(stripe));
    }
    Holds record = new Holds();
    record.since = time.now();
    record.quietAt = time.now() + window;
    records.put(name.holds().in(stripe), record);
    return record;
  }
}
