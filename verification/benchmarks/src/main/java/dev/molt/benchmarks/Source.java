package dev.molt.benchmarks;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** The source of truth. It answers at once, and counts its loads. */
final class Source {
  private final Value value;
  private final LongAdder loads = new LongAdder();

  /** Only the usual keys ever change. */
  private final AtomicIntegerArray versions;

  Source(Value value) {
    this.value = value;
    this.versions = new AtomicIntegerArray(value.usualKeys);
  }

  Object load(Long key) {
    loads.increment();
    return value.of(key, key < versions.length() ? versions.get(key.intValue()) : 0);
  }

  /** Changes a key's value, and returns its new version. */
  int change(int key) {
    return versions.incrementAndGet(key);
  }

  Map<Long, Object> loadAll(Set<Long> keys) {
    return keys.stream().collect(Collectors.toMap(key -> key, this::load));
  }

  long loads() {
    return loads.sum();
  }
}
