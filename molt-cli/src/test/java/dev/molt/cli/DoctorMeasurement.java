package dev.molt.cli;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.molt.cli.terminal.Text;
import dev.molt.testkit.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Measures doctor's estimate against a real {@code KEYS}, and how long doctor makes another client
 * wait. It starts its own Redis. The arguments are the command's jar, then any numbers of keys. Run
 * it on Linux under {@code taskset -c 0}.
 */
public final class DoctorMeasurement {
  private static final int RUNS = 3;
  private static final int FILL_STEP = 50_000;

  /** Random names with 100-byte values and TTLs. One in a hundred belongs to the cleared cache. */
  private static final String FILL =
      """
      local value = string.rep('v', 100)
      for i = tonumber(ARGV[1]), tonumber(ARGV[2]) do
        local prefix = i % 100 == 0 and 'products::' or 'app:user:'
        redis.call('SET', prefix .. redis.sha1hex(i):sub(1, 16 + i % 20), value, 'EX', 86400)
      end
      """;

  private DoctorMeasurement() {}

  public static void main(String[] arguments) throws Exception {
    List<Integer> sizes =
        arguments.length > 1
            ? Arrays.stream(arguments).skip(1).map(Integer::valueOf).sorted().toList()
            : List.of(100_000, 1_000_000, 5_000_000);
    boolean met = true;
    try (RedisServer redis =
        RedisServer.start("--slowlog-log-slower-than", "100", "--slowlog-max-len", "100000")) {
      System.out.println("Redis " + redis.info("server").get("redis_version") + ", times in ms");
      System.out.println(
          "     keys  estimate      KEYS  ratio  longest wait: with doctor  without  longest command");
      int filled = 0;
      for (int size : sizes) {
        for (; filled < size; filled = Math.min(size, filled + FILL_STEP)) {
          redis.call(
              "EVAL",
              FILL,
              "0",
              Integer.toString(filled + 1),
              Integer.toString(Math.min(size, filled + FILL_STEP)));
        }
        Thread.sleep(2000); // Redis finishes growing its table in the background.
        for (int run = 0; run < RUNS; run++) {
          met &= measure(arguments[0], redis, size);
        }
      }
    }
    System.out.println(
        met
            ? "Every estimate was within a factor of 2, and no wait was over 5 ms."
            : "A target was missed.");
    System.exit(met ? 0 : 1);
  }

  private static boolean measure(String jar, RedisServer redis, int size) throws IOException {
    // Doctor's JVM gets a processor of its own, as if it ran on another machine.
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    redis.call("SLOWLOG", "RESET");
    long start = System.nanoTime();
    Process doctor =
        new ProcessBuilder(
                "taskset",
                "-c",
                "1",
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                jar,
                "doctor",
                redis.url(),
                "--json")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    double during = longestWait(redis, doctor::isAlive);
    long end = 2 * System.nanoTime() - start;
    double command = longestCommand(redis);
    double without = longestWait(redis, () -> end - System.nanoTime() > 0);
    double estimate =
        new JsonMapper()
            .readTree(doctor.getInputStream())
            .requiredAt("/servers/0/checks/clear-cost/figures/keysMillis")
            .asDouble();

    redis.call("CONFIG", "RESETSTAT");
    redis.call("KEYS", "products::*");
    double measured =
        Long.parseLong(
                redis.info("commandstats").get("cmdstat_keys").replaceAll(".*,usec=(\\d+).*", "$1"))
            / 1000.0;
    redis.call("CONFIG", "RESETSTAT");
    double ratio = estimate / measured;
    System.out.printf(
        Locale.ROOT,
        "%,9d %9.1f %9.1f %6.2f %26.2f %8.2f %16.2f%n",
        size,
        estimate,
        measured,
        ratio,
        during,
        without,
        command);
    return ratio >= 0.5 && ratio <= 2 && during <= 5;
  }

  /** Returns the longest command by Redis's own clock, or 0 if none took 0.1 ms. */
  private static double longestCommand(RedisServer redis) {
    List<?> log = (List<?>) redis.call("SLOWLOG", "GET", "-1");
    return log.stream().mapToLong(entry -> (Long) ((List<?>) entry).get(2)).max().orElse(0)
        / 1000.0;
  }

  /** Sends PING after PING, and returns the longest round trip in milliseconds. */
  private static double longestWait(RedisServer redis, BooleanSupplier goOn) throws IOException {
    byte[] ping = Text.bytes("PING\r\n");
    byte[] pong = Text.bytes("+PONG\r\n");
    long longest = 0;
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), redis.port())) {
      socket.setTcpNoDelay(true);
      while (goOn.getAsBoolean()) {
        long start = System.nanoTime();
        socket.getOutputStream().write(ping);
        if (socket.getInputStream().readNBytes(pong, 0, pong.length) < pong.length) {
          throw new IOException("Redis closed the connection");
        }
        longest = Math.max(longest, System.nanoTime() - start);
        LockSupport.parkNanos(100_000);
      }
    }
    return longest / 1e6;
  }
}
