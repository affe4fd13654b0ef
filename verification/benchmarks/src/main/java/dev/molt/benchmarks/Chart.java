package dev.molt.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Draws the clear curves as SVG: a row for each curve, time on the left and stall on the right. */
final class Chart {
  private static final int PANEL_WIDTH = 440;
  private static final int PANEL_HEIGHT = 270;
  private static final int LEGEND_HEIGHT = 44;
  private static final int LEFT = 64;
  private static final int RIGHT = PANEL_WIDTH - 30;
  private static final int TOP = 32;
  private static final int BOTTOM = PANEL_HEIGHT - 56;

  private record Line(Contender contender, String label, String colour, String dashes) {}

  private static final List<Line> LINES =
      List.of(
          new Line(Contender.SPRING, "RedisCacheManager (KEYS)", "#d55e00", "none"),
          new Line(Contender.SCAN, "RedisCacheManager with SCAN", "#b8860b", "7 4"),
          new Line(Contender.REDISSON, "Redisson", "#6e7781", "2 4"),
          new Line(Contender.MOLT, "Molt, compact", "#0072b2", "none"));

  private final StringBuilder svg = new StringBuilder();

  /** The powers of ten, in milliseconds, that all panels span. */
  private final int lowest;

  private final int highest;

  private Chart(List<ClearCurve> curves) {
    var range =
        curves.stream()
            .flatMap(curve -> curve.points().values().stream())
            .flatMap(List::stream)
            .flatMap(point -> Stream.of(point.time(), point.stall()))
            .mapToDouble(spread -> Math.log10(spread.median()))
            .summaryStatistics();
    lowest = (int) Math.floor(range.getMin());
    highest = Math.max(lowest + 1, (int) Math.ceil(range.getMax()));
  }

  static String draw(List<ClearCurve> curves) {
    Chart chart = new Chart(curves);
    int height = LEGEND_HEIGHT + curves.size() * PANEL_HEIGHT;
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$d %2$d' width='%1$d' height='%2$d' role='img' font-family='sans-serif' font-size='12' fill='#24292f'>",
        2 * PANEL_WIDTH, height);
    chart.add(
        "<title>%s</title>",
        "The time of a clear and the stall of other clients, by the number of keys");
    chart.add("<rect width='%d' height='%d' fill='#fff'/>", 2 * PANEL_WIDTH, height);
    chart.legend();
    for (int row = 0; row < curves.size(); row++) {
      chart.panel(0, row, "Time to clear", curves.get(row), ClearCurve.Point::time);
      chart.panel(
          1, row, "Longest stall of another client", curves.get(row), ClearCurve.Point::stall);
    }
    return chart.svg + "</svg>\n";
  }

  private void legend() {
    int x = LEFT;
    for (Line line : LINES) {
      stroke(line, x + ",22 " + (x + 28) + ",22");
      add("<text x='%d' y='26' font-size='13'>%s</text>", x + 36, line.label());
      x += 70 + 7 * line.label().length();
    }
  }

  private void panel(
      int column,
      int row,
      String title,
      ClearCurve curve,
      Function<ClearCurve.Point, Spread> figure) {
    add(
        "<g transform='translate(%d %d)'>",
        column * PANEL_WIDTH, LEGEND_HEIGHT + row * PANEL_HEIGHT);
    add("<text x='%d' y='18' font-size='14' font-weight='bold'>%s</text>", LEFT, title);
    for (int power = lowest; power <= highest; power++) {
      double millis = Math.pow(10, power);
      add("<path d='M%d %.1fH%d' stroke='#d8dee4'/>", LEFT, y(millis), RIGHT);
      add(
          "<text x='%d' y='%.1f' text-anchor='end'>%s</text>",
          LEFT - 8,
          y(millis) + 4,
          power < 3 ? Text.number(millis) + " ms" : Text.number(millis / 1000) + " s");
    }
    for (int size : curve.sizes()) {
      add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>",
          x(curve, size),
          BOTTOM + 18,
          size < 1_000_000 ? Text.count(size) : Text.number(size / 1e6) + "M");
    }
    add(
        "<text x='%d' y='%d' text-anchor='middle' fill='#57606a'>%s</text>",
        (LEFT + RIGHT) / 2, BOTTOM + 38, curve.axis());
    for (Line line : LINES) {
      List<String> corners = new ArrayList<>();
      for (int size : curve.sizes()) {
        double x = x(curve, size);
        double y = y(figure.apply(curve.at(line.contender(), size)).median());
        corners.add(String.format(Locale.ROOT, "%.1f,%.1f", x, y));
        add("<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>", x, y, line.colour());
      }
      stroke(line, String.join(" ", corners));
    }
    svg.append("</g>\n");
  }

  private void stroke(Line line, String corners) {
    add(
        "<polyline points='%s' fill='none' stroke='%s' stroke-width='2.5' stroke-dasharray='%s'/>",
        corners, line.colour(), line.dashes());
  }

  private static double x(ClearCurve curve, int size) {
    List<Integer> sizes = curve.sizes();
    double first = decade(sizes, sizes.get(0));
    return LEFT
        + (RIGHT - LEFT)
            * (decade(sizes, size) - first)
            / (decade(sizes, sizes.get(sizes.size() - 1)) - first);
  }

  /** A logarithmic axis has no zero, so zero stands one decade before the next size. */
  private static double decade(List<Integer> sizes, int size) {
    return size == 0 ? Math.log10(sizes.get(1)) - 1 : Math.log10(size);
  }

  private double y(double millis) {
    return BOTTOM - (BOTTOM - TOP) * (Math.log10(millis) - lowest) / (highest - lowest);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  private void add(String format, Object... arguments) {
    svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}
