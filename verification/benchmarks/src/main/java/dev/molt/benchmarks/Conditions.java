package dev.molt.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.redisson.Redisson;

/** Describes the machine, the software and the settings of a run. */
final class Conditions {
  private Conditions() {}

  static String of(Arena arena) throws IOException {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    Options options = arena.options;
    return """
        Measured on %s, %d cores, %d GB, %s on %s.
        Java %s (`%s`), Redis %s, Lettuce %s, Redisson %s.
        Rounds: %d of %s s, after up to %s s of warm-up for each load.
        Molt's defaults are in place, with JDK serialization and the near cache.
        Where a row says neither "defaults" nor "in place", Molt is compact, with the near cache off.\
        """
        .formatted(
            processor(),
            system.getAvailableProcessors(),
            Math.round(system.getTotalMemorySize() / (double) (1L << 30)),
            system.getName(),
            system.getArch(),
            System.getProperty("java.version"),
            String.join(
                " ",
                Stream.concat(Workers.JVM_ARGUMENTS.stream(), options.jvmArguments.stream())
                    .toList()),
            arena.redis.info("server").get("redis_version"),
            version(RedisClient.class),
            version(Redisson.class),
            options.rounds,
            Text.number(options.seconds),
            Text.number(options.warmUp));
  }

  private static String version(Class<?> type) {
    return type.getProtectionDomain()
        .getCodeSource()
        .getLocation()
        .getPath()
        .replaceAll(".*-|(\\.RELEASE)?\\.jar$", "");
  }

  private static String processor() throws IOException {
    String name =
        "LC_ALL=C lscpu | sed -n 's/^Model name://p' | grep . || sysctl -n machdep.cpu.brand_string";
    try (var output = new ProcessBuilder("sh", "-c", name).start().inputReader(UTF_8)) {
      return output.lines().findFirst().orElse("an unnamed processor").strip();
    }
  }
}
