package dev.molt.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.molt.cli.doctor.Evidence.Slow;
import dev.molt.cli.redis.Refusal;
import dev.molt.cli.terminal.Text;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Doctor's checks of what blocks the server. */
record LatencyChecks(Evidence evidence) {
  /** Redis's own default for what is slow. */
  private static final double SLOW_MILLIS = 10;

  private static final String KEYS_FIX =
      "Clear caches with Molt, which takes the same time at any size. Until then, give RedisCacheManager BatchStrategies.scan(1000). Once nobody needs KEYS, forbid it: ACL SETUSER <user> -keys";

  Finding keysCommand() {
    Optional<Slow> slowest =
        Refusal.ifAllowed(evidence::slowLog).orElse(List.of()).stream()
            .filter(slow -> slow.command().equals("KEYS"))
            .max(Comparator.comparing(Slow::millis));
    String culprit =
        slowest
            .map(
                slow ->
                    " The slow log has KEYS %s from %s, which took %s."
                        .formatted(slow.pattern(), slow.client(), Text.millis(slow.millis())))
            .orElse("");
    long calls =
        slowest.isEmpty()
            ? evidence.calls("keys")
            : Refusal.ifAllowed(() -> evidence.calls("keys")).orElse(0L);
    if (calls == 0) {
      return slowest.isEmpty()
          ? Finding.ok("Nobody has run KEYS since the statistics were reset.").with("calls", 0)
          : Finding.warning("Someone runs KEYS." + culprit, KEYS_FIX);
    }
    double average = evidence.number("commandstats", "cmdstat_keys", "usec") / 1000.0 / calls;
    return Finding.warning(
            "Someone ran KEYS %s, which blocked every client for %s on average.%s"
                .formatted(Text.count(calls, "time"), Text.millis(average), culprit),
            KEYS_FIX)
        .with("calls", calls)
        .with("averageMillis", average);
  }

  Finding clearCost() {
    long keys = evidence.keys();
    ClearCost cost = keys == 0 ? new ClearCost(0, 0) : ClearCost.estimate(evidence.node(), keys);
    String message =
        "With %s, one KEYS would block every client for about %s, even if it matched nothing. A clear by SCAN would take about %s from here, without blocking."
            .formatted(
                Text.count(keys, "key"),
                Text.millis(cost.keysMillis()),
                Text.millis(cost.scanMillis()));
    Finding finding = Finding.ok(message);
    if (cost.keysMillis() >= SLOW_MILLIS) {
      boolean spring = evidence.sample().has(Use.SPRING_CACHE);
      finding =
          Finding.warningIf(
              spring,
              message
                  + (spring
                      ? " Some keys look like RedisCacheManager's, which can clear with KEYS."
                      : ""),
              "Clear caches with Molt, which needs neither command.");
    }
    return finding
        .with("keys", keys)
        .with("keysMillis", cost.keysMillis())
        .with("scanMillis", cost.scanMillis());
  }

  Finding slowLog() {
    List<Slow> slow =
        evidence.slowLog().stream()
            .filter(one -> one.millis() >= SLOW_MILLIS && !one.command().equals("KEYS"))
            .sorted(Comparator.comparing(Slow::millis).reversed())
            .toList();
    if (slow.isEmpty()) {
      return Finding.ok("Apart from any KEYS, the slow log has no command of 10 ms or more.");
    }
    Map<String, Slow> worst = new LinkedHashMap<>();
    slow.forEach(one -> worst.putIfAbsent(one.command(), one));
    String list =
        worst.values().stream()
            .limit(3)
            .map(
                one ->
                    "%s (%s, from %s)"
                        .formatted(one.command(), Text.millis(one.millis()), one.client()))
            .collect(joining(", "));
    return Finding.warningIf(
            slow.get(0).millis() >= 10 * SLOW_MILLIS,
            "Other commands blocked every client for 10 ms or more. The worst: " + list + ".",
            "See their arguments with SLOWLOG GET. Read large collections in pieces, delete with UNLINK, and flush with ASYNC.")
        .with("entries", slow.size());
  }
}
