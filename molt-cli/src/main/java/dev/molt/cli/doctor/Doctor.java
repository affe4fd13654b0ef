package dev.molt.cli.doctor;

import dev.molt.cli.redis.Redis;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.terminal.Report;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Runs every check on every primary. */
public final class Doctor {
  private Doctor() {}

  public static Report examine(Redis redis, int sampleSize) {
    return new Diagnosis(
        redis.primaries().stream()
            .map(node -> examine(new Evidence(redis, node, sampleSize)))
            .toList());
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
