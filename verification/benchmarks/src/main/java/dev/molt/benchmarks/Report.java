package dev.molt.benchmarks;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ratios with their targets, and then each section's figures. */
final class Report {
  private final Table ratios = new Table("Measure", "Ratio", "Spread", "Target", "Result");
  private final StringBuilder details = new StringBuilder();
  private boolean hasRatios;
  private @Nullable String chart;

  void ratio(String measure, Spread ratio, Target target, boolean valid) {
    hasRatios = true;
    ratios.row(
        measure,
        Text.number(ratio.median()),
        ratio.range(),
        target.text(),
        target.verdict(ratio, valid));
  }

  /** Adds the ratio of two throughputs. */
  void ratio(String measure, Series over, Series under, Target target) {
    ratio(measure, over.over(under), target, over.valid() && under.valid());
  }

  void heading(String title) {
    paragraph("### " + title);
  }

  void paragraph(String text) {
    details.append('\n').append(text.strip()).append('\n');
  }

  /** Adds a table in which each group's first series is compared with the rest of its group. */
  void throughput(String title, List<List<Series>> groups) {
    Table table =
        new Table(
            "Load",
            "Contender",
            "Operations/s",
            "Spread",
            "First row over this",
            "p50 µs",
            "p99 µs",
            "Client CPU µs",
            "Redis CPU µs");
    for (List<Series> group : groups) {
      String load = "";
      for (int i = 0; i < group.size(); i++) {
        Series series = group.get(i);
        Spread rate = series.spread(Sample::perSecond);
        table.row(
            series.trial().load().equals(load) ? "" : series.trial().load(),
            series.contender().label
                + (series.stillCompiling() ? " (not warm)" : "")
                + (series.valid() ? "" : " (**invalid**)"),
            Text.number(rate.median()),
            rate.range(),
            i == 0 ? "" : Text.number(group.get(0).over(series).median()),
            Text.number(series.spread(Sample::p50Micros).median()),
            Text.number(series.spread(Sample::p99Micros).median()),
            Text.number(series.clientMicros()),
            Text.number(series.redisMicros()));
        load = series.trial().load();
      }
    }
    heading(title);
    paragraph(table.toString());
    paragraph(
        groups.stream()
            .flatMap(List::stream)
            .flatMap(series -> series.doubt().stream())
            .map(doubt -> "- " + doubt)
            .reduce((a, b) -> a + "\n" + b)
            .orElse(
                "Loader calls and errors were counted: every operation was what its load intends."));
  }

  void chart(String svg) {
    chart = svg;
  }

  Optional<String> chart() {
    return Optional.ofNullable(chart);
  }

  String markdown(String conditions) {
    return conditions + "\n" + (hasRatios ? "\n### Ratios and targets\n\n" + ratios : "") + details;
  }
}
