package dev.molt.torture.soak;

import dev.molt.testkit.RedisServer;
import java.lang.management.ManagementFactory;
import java.util.List;

/** Something that must not grow. */
enum Gauge {
  HEAP("heap KB", 1024),
  THREADS("threads", 4),
  CONNECTIONS("connections", 1),
  REDIS_MEMORY("Redis KB", 512);

  private static final int TOLERANCE_PERCENT = 5;

  final String label;
  private final long noise;

  Gauge(String label, long noise) {
    this.label = label;
    this.noise = noise;
  }

  long read(RedisServer redis) {
    return switch (this) {
      case HEAP -> {
        ManagementFactory.getMemoryMXBean().gc();
        // Unlike the present usage, this leaves out what the callers have allocated since.
        yield ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum()
            / 1024;
      }
      case THREADS -> ManagementFactory.getThreadMXBean().getThreadCount();
      case CONNECTIONS -> redis.figure("clients", "connected_clients") - 1;
      case REDIS_MEMORY -> redis.figure("memory", "used_memory") / 1024;
    };
  }

  /** Compares the last third of the samples with the middle third. The first is the warm-up. */
  boolean isFlat(List<Long> samples) {
    long before = medianOfThird(samples, 1);
    boolean memory = this == HEAP || this == REDIS_MEMORY;
    return medianOfThird(samples, 2)
        <= before + Math.max(noise, memory ? before * TOLERANCE_PERCENT / 100 : 0);
  }

  static long medianOfThird(List<Long> samples, int third) {
    List<Long> part = samples.subList(samples.size() * third / 3, samples.size() * (third + 1) / 3);
    return part.stream().sorted().toList().get(part.size() / 2);
  }
}
