package dev.molt.benchmarks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One screen of results and a chart, then the other ratios, and then each section's figures. */
final class Report {
  final Results headline = new Results();
  final Bars bars = new Bars();

  private final Results ratios = new Results();
  private final StringBuilder failures = new StringBuilder();
  private final StringBuilder details = new StringBuilder();
  private @Nullable String clearChart;

  void ratio(String measure, Spread ratio, Target target, boolean valid) {
    ratios.add(measure, ratio, "", target, valid);
  }

  /** Adds the ratio of two throughputs. */
  void ratio(String measure, Series over, Series under, Target target) {
    ratio(measure, over.over(under), target, over.valid() && under.valid());
  }

  void failed(String section) {
    failures.append("**The section `" + section + "` failed, and figures are missing.**\n\n");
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
                "Loader calls, errors and near hits were counted: every operation was what its load intends."));
  }

  void clearChart(String svg) {
    clearChart = svg;
  }

  /** Returns the SVG of each chart, by the name of its file. */
  Map<String, String> charts() {
    Map<String, String> charts = new HashMap<>();
    if (clearChart != null) {
      charts.put(Page.CLEAR_CHART, clearChart);
    }
    if (!bars.isEmpty()) {
      charts.put(Page.DEFAULTS_CHART, bars.draw());
    }
    return charts;
  }

  String markdown(String conditions) {
    return failures
        + (headline.isEmpty() ? "" : headline + "\n")
        + (bars.isEmpty() ? "" : "![" + Bars.TITLE + "](" + Page.DEFAULTS_CHART + ")\n\n")
        + conditions
        + "\n"
        + (ratios.isEmpty() ? "" : "\n### Other ratios and targets\n\n" + ratios)
        + details;
  }
}
