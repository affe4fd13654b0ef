package dev.molt.drills;

import java.util.Locale;

/**
 * One measurement and the range that passes. NaN means that nothing could be measured, and infinity
 * that the awaited thing never happened; neither meets a target.
 */
record Figure(String name, double value, Unit unit, double least, double most) {

  /** What a figure is measured in. */
  enum Unit {
    COUNT("%,.0f", false),
    PERCENT("%.1f%%", false),
    RATE("%,.0f", true),
    MILLISECONDS("%,.2f ms", true),
    SECONDS("%.1f s", true);

    private final String pattern;
    private final boolean timed;

    Unit(String pattern, boolean timed) {
      this.pattern = pattern;
      this.timed = timed;
    }

    String format(double value) {
      if (Double.isFinite(value)) {
        return String.format(Locale.ROOT, pattern, value);
      }
      return Double.isNaN(value) ? "no data" : "not in time";
    }
  }

  static Figure of(String name, double value, Unit unit) {
    return new Figure(name, value, unit, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  static Figure count(String name, long value) {
    return of(name, (double) value, Unit.COUNT);
  }

  Figure atMost(double limit) {
    return new Figure(name, value, unit, least, limit);
  }

  Figure atLeast(double limit) {
    return new Figure(name, value, unit, limit, most);
  }

  Figure exactly(double wanted) {
    return atLeast(wanted).atMost(wanted);
  }

  /** Returns whether the figure depends on the machine's speed, which tests must not judge. */
  boolean isTimed() {
    return unit.timed;
  }

  boolean passes() {
    return target().isEmpty() || (Double.isFinite(value) && least <= value && value <= most);
  }

  String text() {
    return unit.format(value);
  }

  /** Returns the target in words, or nothing for a figure that only informs. */
  String target() {
    if (least == most || most == 0) {
      return unit.format(most);
    } else if (Double.isFinite(most)) {
      return "at most " + unit.format(most);
    }
    return Double.isFinite(least) ? "at least " + unit.format(least) : "";
  }
}
