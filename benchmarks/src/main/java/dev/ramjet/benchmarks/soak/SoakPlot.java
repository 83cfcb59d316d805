package dev.ramjet.benchmarks.soak;

import dev.ramjet.bench.report.Svg;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A panel for each figure, over the same minutes. Each starts at zero, so flat looks flat. */
final class SoakPlot {
  private record Panel(String label, ToDoubleFunction<Sample> figure) {}

  private static final List<Panel> PANELS =
      List.of(
          new Panel("thousand operations a second", sample -> sample.perSecond() / 1000),
          new Panel("p99, ms", Sample::p99Millis),
          new Panel("resident memory, MiB", Sample::residentMib),
          new Panel("descriptors", Sample::descriptors),
          new Panel("device used, %", sample -> 100 * sample.deviceShare()),
          new Panel("the node's CPU, % of a core", sample -> 100 * sample.nodeCpuShare()),
          new Panel("CPU stolen from the machine, %", sample -> 100 * sample.stolenShare()));

  private static final int WIDTH = 900;
  private static final int LEFT = 70;
  private static final int RIGHT = WIDTH - 30;
  private static final int TOP = 70;
  private static final int PANEL_HEIGHT = 80;
  private static final int PANEL_PITCH = PANEL_HEIGHT + 40;
  private static final int BOTTOM = TOP + (PANELS.size() - 1) * PANEL_PITCH + PANEL_HEIGHT;
  private static final int MOST_TICKS = 9;

  private final Svg svg;
  private final List<Sample> samples;
  private final long minutes;

  private SoakPlot(String title, List<Sample> samples) {
    this.samples = samples;
    svg = new Svg(WIDTH, BOTTOM + 55, LEFT, title);
    minutes = samples.isEmpty() ? 1 : Math.max(1, Math.round(samples.getLast().endMinutes()));
  }

  static String of(String title, List<Sample> samples) {
    return new SoakPlot(title, samples).draw();
  }

  private String draw() {
    for (int panel = 0; panel < PANELS.size(); panel++) {
      drawPanel(PANELS.get(panel), TOP + panel * PANEL_PITCH, Svg.colour(panel));
    }
    for (long minute = 0; minute <= minutes; minute += Math.ceilDiv(minutes, MOST_TICKS)) {
      svg.text(xOf((double) minute), BOTTOM + 20, "middle", Long.toString(minute));
    }
    svg.text((LEFT + RIGHT) / 2.0, BOTTOM + 42, "middle", "minutes after the load");
    return svg.finish();
  }

  private void drawPanel(Panel panel, int top, String colour) {
    double highest = Math.max(1, samples.stream().mapToDouble(panel.figure()).max().orElse(0));
    double ceiling =
        BigDecimal.valueOf(highest).round(new MathContext(1, RoundingMode.UP)).doubleValue();
    svg.text(LEFT, top - 8, "start", panel.label());
    for (double share : List.of(0.0, 0.5, 1.0)) {
      double y = top + PANEL_HEIGHT * (1 - share);
      svg.gridLine(LEFT, y, RIGHT, y, share == 0);
      String label = BigDecimal.valueOf(ceiling * share).stripTrailingZeros().toPlainString();
      svg.text(LEFT - 8, y + 4, "end", label);
    }
    var points = new StringBuilder();
    for (Sample sample : samples) {
      double share = panel.figure().applyAsDouble(sample) / ceiling;
      points.append(Svg.point(xOf(sample.endMinutes()), top + PANEL_HEIGHT * (1 - share)));
    }
    svg.curve(points, "stroke='" + colour + "'");
  }

  private double xOf(double minute) {
    return LEFT + (RIGHT - LEFT) * minute / (double) minutes;
  }
}
