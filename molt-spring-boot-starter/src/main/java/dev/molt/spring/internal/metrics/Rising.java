package dev.molt.spring.internal.metrics;

import dev.molt.spi.StoreStats.Node;
import dev.molt.spring.internal.actuator.MoltInUse;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * Adds up a counter of all primaries so that the total never falls. A plain sum would fall when one
 * of them restarts or leaves, and Prometheus would then count all the rest again.
 */
final class Rising implements ToDoubleFunction<MoltInUse> {
  private final ToLongFunction<Node> counter;
  private Map<String, Long> last = Map.of();
  private long total;

  Rising(ToLongFunction<Node> counter) {
    this.counter = counter;
  }

  @Override
  public synchronized double applyAsDouble(MoltInUse molt) {
    Map<String, Long> now = new HashMap<>();
    for (Node node : molt.stats().nodes()) {
      long before = last.getOrDefault(node.address(), 0L);
      long value = counter.applyAsLong(node);
      if (value >= 0) {
        total += value >= before ? value - before : value;
      }
      now.put(node.address(), value >= 0 ? value : before);
    }
    last = now;
    return (double) total;
  }
}
