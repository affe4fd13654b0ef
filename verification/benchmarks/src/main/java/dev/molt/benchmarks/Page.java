package dev.molt.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The manual's performance page, whose figures stand between two marks. */
final class Page {
  static final String CHART = "clear-threshold.svg";
  static final String BEGIN = "<!-- figures: written by scripts/bench -->";
  static final String END = "<!-- end of figures -->";

  private Page() {}

  static void write(Path docs, String figures, Optional<String> chart) throws IOException {
    Path page = docs.resolve("performance.md");
    Files.writeString(page, withFigures(Files.readString(page), figures));
    if (chart.isPresent()) {
      Files.writeString(docs.resolve(CHART), chart.get());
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
