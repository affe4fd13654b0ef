package dev.molt.cli.doctor;

import dev.molt.adapter.Printable;
import dev.molt.cli.doctor.Finding.Level;
import dev.molt.cli.terminal.Exit;
import dev.molt.cli.terminal.Report;
import dev.molt.cli.terminal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Doctor's findings for each primary. */
record Diagnosis(List<Server> servers) implements Report {
  private static final int WIDTH = 72;

  /** One primary, with its findings by check. */
  record Server(String address, String summary, Map<String, Finding> checks) {}

  @Override
  public Exit exit() {
    // With every check refused, "no warnings" would say nothing.
    return findings().allMatch(finding -> finding.level() == Level.SKIPPED)
        ? Exit.REFUSED
        : Exit.doneIf(count(Level.WARNING) == 0);
  }

  @Override
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Server server : servers) {
      lines.add(server.address + ": " + server.summary);
      server.checks.forEach(
          (check, finding) -> {
            lines.add("");
            lines.add(
                Text.format(
                    "%-8s%s",
                    finding.level() == Level.WARNING ? "WARNING" : finding.level(), check));
            wrap(finding.message(), lines);
            if (finding.fix() != null) {
              wrap("Fix: " + finding.fix(), lines);
            }
          });
      lines.add("");
    }
    lines.add(
        "%s, %s, %s skipped."
            .formatted(
                Text.count(count(Level.WARNING), "warning"),
                Text.count(count(Level.NOTE), "note"),
                Text.count(count(Level.SKIPPED), "check")));
    return lines;
  }

  private static void wrap(String text, List<String> lines) {
    Pattern.compile("(\\S.{0," + (WIDTH - 1) + "}|\\S+)(?: +|$)")
        .matcher(Printable.of(text))
        .results()
        .forEach(line -> lines.add(" ".repeat(8) + line.group(1)));
  }

  private long count(Level level) {
    return findings().filter(finding -> finding.level() == level).count();
  }

  private Stream<Finding> findings() {
    return servers.stream().flatMap(server -> server.checks.values().stream());
  }
}
