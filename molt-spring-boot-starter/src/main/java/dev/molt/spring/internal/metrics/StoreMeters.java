package dev.molt.spring.internal.metrics;

import dev.molt.spi.StoreStats.Node;
import dev.molt.spring.internal.actuator.MoltInUse;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The store's meters, over all primaries. There is no tag per node, because addresses change
 * without bound; {@code /actuator/molt} shows the single nodes.
 */
record StoreMeters(MoltInUse molt) implements MeterBinder {

  @Override
  public void bindTo(MeterRegistry registry) {
    gauge(
            "molt.healthy",
            "1 if every key can be read from the store",
            m -> m.stats().healthy() ? 1 : 0)
        .register(registry);
    gauge("molt.journal.depth", "Invalidations that wait for Redis", m -> m.stats().journalDepth())
        .register(registry);
    gauge(
            "molt.redis.breakers.open",
            "Primaries that reads go past",
            m -> (double) nodes(m).filter(Node::breakerOpen).count())
        .register(registry);
    gauge("molt.redis.memory.used", "Memory that the primaries use", m -> sum(m, Node::usedMemory))
        .baseUnit(BaseUnits.BYTES)
        .register(registry);
    gauge("molt.redis.memory.max", "Their memory limit, or 0", m -> sum(m, Node::maxMemory))
        .baseUnit(BaseUnits.BYTES)
        .register(registry);
    FunctionCounter.builder("molt.redis.evicted.keys", molt, new Rising(Node::evictedKeys))
        .description("Keys that Redis evicted for lack of memory")
        .register(registry);
    Rising commands = new Rising(Node::commands);
    FunctionTimer.builder(
            "molt.redis.commands",
            molt,
            m -> (long) commands.applyAsDouble(m),
            new Rising(node -> node.commandTime().toNanos()),
            TimeUnit.NANOSECONDS)
        .description("Commands that Redis answered, and their round trips")
        .register(registry);
  }

  private Gauge.Builder<MoltInUse> gauge(
      String name, String description, ToDoubleFunction<MoltInUse> value) {
    return Gauge.builder(name, molt, value).description(description);
  }

  private static Stream<Node> nodes(MoltInUse molt) {
    return molt.stats().nodes().stream();
  }

  /** Returns NaN if no node reports the figure. */
  private static double sum(MoltInUse molt, ToLongFunction<Node> figure) {
    return nodes(molt)
        .mapToLong(figure)
        .filter(value -> value >= 0)
        .asDoubleStream()
        .reduce(Double::sum)
        .orElse(Double.NaN);
  }
}
