package dev.molt.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Draws the throughput of Molt's defaults over RedisCacheManager's as an SVG bar chart. */
final class Bars {
  static final String TITLE = "Molt's defaults, as multiples of RedisCacheManager's throughput";

  private static final int WIDTH = 880;
  private static final int TOP = 44;
  private static final int ROW = 30;
  private static final int LEFT = 380;
  private static final int LONGEST = 390;

  private record Bar(String label, double ratio, boolean valid) {}

  private final List<Bar> bars = new ArrayList<>();

  void add(String label, Series molt, Series peer) {
    bars.add(new Bar(label, molt.over(peer).median(), molt.valid() && peer.valid()));
  }

  boolean isEmpty() {
    return bars.isEmpty();
  }

  /** The scale is linear and starts at zero, so that lengths compare as the ratios do. */
  String draw() {
    double unit = LONGEST / bars.stream().mapToDouble(Bar::ratio).reduce(1, Math::max);
    int bottom = TOP + bars.size() * ROW;
    StringBuilder svg = new StringBuilder();
    svg.append(
        String.format(
            Locale.ROOT,
            """
            <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %1$d %2$d' width='%1$d' height='%2$d' role='img' font-family='sans-serif' font-size='13' fill='#24292f'>
            <title>%3$s</title>
            <rect width='%1$d' height='%2$d' fill='#fff'/>
            <text x='16' y='26' font-size='14' font-weight='bold'>%3$s</text>
            """,
            WIDTH,
            bottom + 30,
            TITLE));
    for (int i = 0; i < bars.size(); i++) {
      Bar bar = bars.get(i);
      svg.append(
          String.format(
              Locale.ROOT,
              """
              <g transform='translate(%d %d)'>
              <text x='-10' y='15' text-anchor='end'>%s</text>
              <rect width='%.1f' height='20' fill='%s'/>
              <text x='%.1f' y='15' font-weight='bold'>%sx%s</text>
              </g>
              """,
              LEFT,
              TOP + i * ROW,
              bar.label(),
              unit * bar.ratio(),
              bar.valid() ? "#0072b2" : "#afb8c1",
              unit * Math.max(1, bar.ratio()) + 8,
              Text.number(bar.ratio()),
              bar.valid() ? "" : " (invalid)"));
    }
    svg.append(
        String.format(
            Locale.ROOT,
            """
            <path d='M%1$.1f %2$dV%3$d' stroke='#d55e00' stroke-dasharray='4 3'/>
            <text x='%1$.1f' y='%4$d' text-anchor='middle' fill='#d55e00'>RedisCacheManager: 1x</text>
            </svg>
            """,
            LEFT + unit,
            TOP - 6,
            bottom,
            bottom + 16));
    return svg.toString();
  }
}
