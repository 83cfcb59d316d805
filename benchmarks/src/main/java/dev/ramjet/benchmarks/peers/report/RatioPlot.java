package dev.ramjet.benchmarks.peers.report;

import dev.ramjet.bench.report.Svg;
import java.util.List;

/** A bar from 1 to each row's ratio, on a logarithmic axis, with its range and its target. */
final class RatioPlot {
  private static final int WIDTH = 900;
  private static final int MARGIN = 20;
  private static final int LEFT = 360;
  private static final int RIGHT = WIDTH - 90;
  private static final int TOP = 90;
  private static final int ROW = 20;

  /** The axis runs from 2 to the minus this up to 2 to the plus this. */
  private static final int OCTAVES = 3;

  private RatioPlot() {}

  static String of(String title, List<Row> rows) {
    int bottom = TOP + ROW * rows.size();
    Svg svg = new Svg(WIDTH, bottom + MARGIN, MARGIN, title);
    svg.text(
        MARGIN,
        52,
        "start",
        "Blue meets its target (◆), orange misses it, and grey is held to none. A line spans the turns.");
    for (int octave = -OCTAVES; octave <= OCTAVES; octave++) {
      double ratio = Math.scalb(1.0, octave);
      svg.gridLine(xOf(ratio), TOP, xOf(ratio), bottom, true);
      svg.text(xOf(ratio), TOP - 8, "middle", Spread.figure(ratio) + "×");
    }
    for (int i = 0; i < rows.size(); i++) {
      draw(svg, rows.get(i), TOP + ROW * i + ROW / 2);
    }
    return svg.finish();
  }

  private static void draw(Svg svg, Row row, int y) {
    Comparison comparison = row.comparison();
    Spread ratio = comparison.ratio();
    String colour =
        switch (comparison.verdict()) {
          case MET -> "#56b4e9";
          case MISSED -> "#e69f00";
          case BY_DESIGN, NO_TARGET -> "#bbb";
        };
    svg.gridLine(LEFT, y, RIGHT, y, false);
    svg.text(LEFT - 10, y + 4, "end", row.label());
    String line = "<path d='M%.1f %dH%.1f' stroke='%s' stroke-width='%d'/>";
    svg.add(line, xOf(1), y, xOf(ratio.median()), colour, 14);
    svg.add(line, xOf(ratio.lowest()), y, xOf(ratio.highest()), "black", 1);
    Double target = comparison.target().ratio();
    if (target != null) {
      svg.add("<path d='M%.1f %dl5 5l-5 5l-5 -5z'/>", xOf(target), y - 5);
    }
    svg.text(RIGHT + 16, y + 4, "start", Spread.figure(ratio.median()) + "×");
  }

  private static double xOf(double ratio) {
    double octave = Math.clamp(Math.log(ratio) / Math.log(2), -OCTAVES, OCTAVES);
    return LEFT + (RIGHT - LEFT) * (octave + OCTAVES) / (2 * OCTAVES);
  }
}
