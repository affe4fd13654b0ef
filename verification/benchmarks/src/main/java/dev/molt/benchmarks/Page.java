package dev.molt.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The manual's performance page, whose figures stand between two marks. */
final class Page {
  static final String CLEAR_CHART = "clear-threshold.svg";
  static final String DEFAULTS_CHART = "defaults-speed.svg";
  static final String BEGIN = "<!-- figures: written by scripts/bench -->";
  static final String END = "<!-- end of figures -->";

  private Page() {}

  static void write(Path docs, String figures, Map<String, String> charts) throws IOException {
    Path page = docs.resolve("performance.md");
    Files.writeString(page, withFigures(Files.readString(page), figures));
    for (Map.Entry<String, String> chart : charts.entrySet()) {
      Files.writeString(docs.resolve(chart.getKey()), chart.getValue());
    }
  }

  static String withFigures(String page, String figures) {
    int begin = page.indexOf(BEGIN);
    int end = page.indexOf(END);
    if (begin < 0 || end < begin) {
      throw new IllegalStateException("performance.md needs the lines " + BEGIN + " and " + END);
    }
    return page.substring(0, begin)
        + BEGIN
        + "\n\n"
        + figures.strip()
        + "\n\n"
        + page.substring(end);
  }
}
