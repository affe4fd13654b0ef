package dev.molt.benchmarks;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link InProcess}, each benchmark in a JVM of its own. */
final class Jmh {
  private Jmh() {}

  static void run(Arena arena) {
    Options options = arena.options;
    Collection<RunResult> results;
    try {
      results =
          new Runner(
                  new OptionsBuilder()
                      .include(InProcess.class.getName())
                      .mode(Mode.AverageTime)
                      .timeUnit(TimeUnit.MICROSECONDS)
                      .forks(1)
                      .jvmArgs(
                          Stream.concat(
                                  Stream.of("-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch"),
                                  options.jvmArguments.stream())
                              .toArray(String[]::new))
                      .warmupIterations(1)
                      .warmupTime(time(options.warmUp / 4))
                      .measurementIterations(options.rounds)
                      .measurementTime(time(options.seconds / 4))
                      .shouldFailOnError(true)
                      .verbosity(VerboseMode.SILENT)
                      .build())
              .run();
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH failed: " + e.getMessage(), e);
    }
    Table table = new Table("Value", "Codec", "Encode, µs", "Decode, µs");
    for (Value value : List.of(Value.RECORD, Value.LIST)) {
      table.row(
          value.label,
          "Molt's default",
          micros(results, "moltEncode", value),
          micros(results, "moltDecode", value));
      table.row(
          "",
          "JDK serialization",
          micros(results, "jdkEncode", value),
          micros(results, "jdkDecode", value));
    }
    arena.report.heading("Encoding and decoding (JMH)");
    arena.report.paragraph(table.toString());
  }

  private static TimeValue time(double seconds) {
    return TimeValue.milliseconds(Math.max(1, Math.round(seconds * 1000)));
  }

  private static String micros(Collection<RunResult> results, String method, Value value) {
    var scores =
        results.stream()
            .filter(
                result ->
                    result.getParams().getBenchmark().endsWith(method)
                        && result.getParams().getParam("shape").equals(value.name()))
            .findFirst()
            .orElseThrow()
            .getPrimaryResult()
            .getStatistics();
    return new Spread(scores.getPercentile(50), scores.getMin(), scores.getMax()).text();
  }
}
