package dev.molt.drills;

import static org.springframework.web.util.HtmlUtils.htmlEscape;

import dev.molt.drills.Recording.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Draws one measure over time as inline SVG, on axes that all contenders of a drill share. */
final class Chart {
  private static final int SLICE_MILLIS = 250;
  private static final int LEFT = 52;
  private static final int TOP = 16;
  private static final int HEIGHT = 92;

  private final Measure measure;
  private final int width;
  private final long spanMillis;
  private final double[] ticks;

  Chart(Measure measure, List<Recording> compared) {
    this.measure = measure;
    this.width = 1120 / compared.size() - LEFT - 14;
    this.spanMillis = compared.stream().mapToLong(it -> it.end() - it.start()).max().orElseThrow();
    double highest =
        compared.stream()
            .flatMapToDouble(recording -> Arrays.stream(series(recording)))
            .filter(Double::isFinite)
            .max()
            .orElse(0);
    this.ticks = ticks(highest);
  }

  String draw(Outcome outcome) {
    Recording recording = outcome.recording();
    StringBuilder svg = new StringBuilder();
    String label = htmlEscape(measure.label() + ": " + outcome.contender().label());
    add(
        svg,
        "<svg viewBox='0 0 %d %d' role='img' aria-label='%s'>",
        LEFT + width + 14,
        TOP + HEIGHT + 20,
        label);
    for (Period period : recording.periods()) {
      double from = x((double) (period.from() - recording.start()));
      double length = Math.max(2, x((double) (period.to() - recording.start())) - from);
      add(svg, "<rect x='%.1f' y='%d' width='%.1f' height='%d'/>", from, TOP, length, HEIGHT);
      add(
          svg,
          "<text x='%.1f' y='%d'>%s</text>",
          from + length / 2,
          TOP - 5,
          htmlEscape(period.label()));
    }
    for (double tick : ticks) {
      add(svg, "<path class='grid' d='M%d %.1fh%d'/>", LEFT, y(tick), width);
      add(svg, "<text class='y' x='%d' y='%.1f'>%,.0f</text>", LEFT - 6, y(tick) + 4, tick);
    }
    double step = roundUp(spanMillis / 8000.0);
    for (double second = 0; second * 1000 <= spanMillis; second += step) {
      add(svg, "<text x='%.1f' y='%d'>%.0f s</text>", x(second * 1000), TOP + HEIGHT + 15, second);
    }
    if (measure == Measure.DATABASE) {
      add(svg, "<path class='limit' d='M%d %.1fh%d'/>", LEFT, y(Stage.LOAD_LIMIT), width);
    }
    add(svg, "<path class='line %s' d='", outcome.contender().isMolt() ? "molt" : "peer");
    double[] values = series(recording);
    for (int i = 0; i < values.length; i++) {
      if (!Double.isNaN(values[i])) {
        String pen = i == 0 || Double.isNaN(values[i - 1]) ? "M" : "L";
        add(svg, "%s%.1f %.1f", pen, x((i + 0.5) * SLICE_MILLIS), y(values[i]));
      }
    }
    return svg.append("'/></svg>").toString();
  }

  private double[] series(Recording recording) {
    return LongStream.iterate(
            recording.start(), at -> at + SLICE_MILLIS <= recording.end(), at -> at + SLICE_MILLIS)
        .mapToDouble(at -> measure.of(recording.between(at, at + SLICE_MILLIS)))
        .toArray();
  }

  private double[] ticks(double highest) {
    if (measure == Measure.LATENCY) {
      return DoubleStream.iterate(1, tick -> tick < Math.max(100, highest) * 10, tick -> tick * 10)
          .toArray();
    }
    double half = roundUp(Math.max(highest, Stage.LOAD_LIMIT) / 2);
    return new double[] {0, half, 2 * half};
  }

  /** Returns the next of 1, 2, 5, 10, 20 and so on. */
  private static double roundUp(double value) {
    double power = Math.pow(10, Math.floor(Math.log10(Math.max(1, value))));
    return DoubleStream.of(1, 2, 5, 10)
        .map(n -> n * power)
        .filter(n -> n >= value)
        .min()
        .orElseThrow();
  }

  private double x(double millis) {
    return LEFT + width * millis / spanMillis;
  }

  private double y(double value) {
    double top = ticks[ticks.length - 1];
    double share =
        measure == Measure.LATENCY ? Math.log(Math.max(1, value)) / Math.log(top) : value / top;
    return TOP + HEIGHT * (1 - share);
  }

  @SuppressWarnings(
      "AnnotateFormatMethod") // Its annotation would be this module's only use of a library.
  private static void add(StringBuilder svg, String pattern, Object... values) {
    svg.append(String.format(Locale.ROOT, pattern, values));
  }
}
