package dev.molt.benchmarks;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** The source of truth. It answers at once, and counts its loads. */
final class Source {
  private final Value value;
  private final LongAdder loads = new LongAdder();

  Source(Value value) {
    this.value = value;
  }

  Object load(Long key) {
    loads.increment();
    return value.of(key);
  }

  Map<Long, Object> loadAll(Set<Long> keys) {
    return keys.stream().collect(Collectors.toMap(key -> key, this::load));
  }

  long loads() {
    return loads.sum();
  }
}
