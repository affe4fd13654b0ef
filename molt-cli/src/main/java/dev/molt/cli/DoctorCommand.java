package dev.molt.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code molt doctor}. */
@Command(
    name = "doctor",
    description =
        "Reports what makes a Redis risky as a cache, with the fixes. It only reads, in small steps.")
final class DoctorCommand extends Subcommand {
  private static final int LARGEST_SAMPLE = 100_000;

  @Parameters(arity = "0..1", paramLabel = "URL", description = "The same as --url.")
  @Nullable String url;

  @Option(
      names = "--sample",
      paramLabel = "N",
      converter = Amounts.Count.class,
      description = "Keys to sample on each primary. Default: 2k.")
  int sampleSize = 2_000;

  @Override
  Report run(Terminal terminal) {
    if (sampleSize > LARGEST_SAMPLE) {
      throw Failure.usage("--sample can be 100k at most.");
    }
    try (Redis redis = connection.open(terminal, url)) {
      int database = redis.endpoint().database();
      return new Diagnosis(
          redis.primaries().stream()
              .map(node -> examine(new Evidence(node, database, sampleSize)))
              .toList());
    }
  }

  private static Diagnosis.Server examine(Evidence evidence) {
    LatencyChecks latency = new LatencyChecks(evidence);
    DataChecks data = new DataChecks(evidence);
    SettingChecks settings = new SettingChecks(evidence);
    Map<String, Supplier<Finding>> checks = new LinkedHashMap<>();
    checks.put("keys-command", latency::keysCommand);
    checks.put("clear-cost", latency::clearCost);
    checks.put("slow-log", latency::slowLog);
    checks.put("eviction", settings::eviction);
    checks.put("no-ttl", data::noTtl);
    checks.put("mixed-data", data::mixedData);
    checks.put("big-values", data::bigValues);
    checks.put("lazy-free", settings::lazyFree);
    checks.put("persistence", settings::persistence);
    Map<String, Finding> findings = new LinkedHashMap<>();
    checks.forEach((name, check) -> findings.put(name, orSkipped(check)));
    return new Diagnosis.Server(evidence.node().host().toString(), evidence.summary(), findings);
  }

  private static Finding orSkipped(Supplier<Finding> check) {
    try {
      return check.get();
    } catch (Refusal e) {
      return Finding.skipped(
          "Redis refused what this check needs: " + e.reply().replaceFirst(", with args.*", ""));
    }
  }
}
