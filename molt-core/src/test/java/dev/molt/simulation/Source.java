package dev.molt.simulation;

import java.util.ArrayList;
import java.util.List;

/** The source of truth, with every version that it ever held and what readers are owed. */
final class Source {
  static final int KEYS = 3;

  /** The newest version of each key whose invalidation was acknowledged, for either cache. */
  final int[] rowFloor = new int[KEYS];

  final int[] viewFloor = new int[KEYS];
  final int[] tagFloor = new int[KEYS];

  private final Timeline time;
  private final List<List<Version>> versions = new ArrayList<>();

  private static final class Version {
    final long committedAt;
    long putAt = Long.MIN_VALUE;

    Version(long committedAt) {
      this.committedAt = committedAt;
    }
  }

  Source(Timeline time) {
    this.time = time;
    for (int key = 0; key < KEYS; key++) {
      versions.add(new ArrayList<>(List.of(new Version(Long.MIN_VALUE))));
    }
  }

  Row commit(int key) {
    versions.get(key).add(new Version(time.now()));
    Row row = asOf(key, time.now());
    time.note("source commits", row);
    return row;
  }

  Row asOf(int key, long nanos) {
    List<Version> all = versions.get(key);
    int version = all.size() - 1;
    while (all.get(version).committedAt > nanos) {
      version--;
    }
    return new Row(key, version, false);
  }

  /** A put's TTL starts when its value is handed over. */
  void wasPut(Row row) {
    versions.get(row.key()).get(row.version()).putAt = time.now();
  }

  /** Returns the latest time from which the row's TTL can have been counted. */
  long lastGood(Row row) {
    List<Version> all = versions.get(row.key());
    return row.version() + 1 == all.size()
        ? time.now()
        : Math.max(all.get(row.version() + 1).committedAt, all.get(row.version()).putAt);
  }
}
