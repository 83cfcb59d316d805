package dev.ramjet.bench.report;

import dev.ramjet.bench.Result;
import dev.ramjet.bench.workload.Operation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * Latency by percentile, as SVG. Both axes are logarithmic, so each further nine of the tail gets
 * the same width. A trial has a colour, and its writes are dashed.
 */
public final class LatencyPlot {
  private record Curve(String label, String stroke, Histogram latencyNanos) {
    /** A percentile with fewer calls than one above it says nothing. */
    double nines() {
      return Math.log10((double) latencyNanos.getTotalCount());
    }

    double decadeAt(double nines) {
      double percent = 100 * (1 - Math.pow(10, -nines));
      return Math.log10((double) Math.max(1, latencyNanos.getValueAtPercentile(percent)));
    }
  }

  private static final int WIDTH = 900;
  private static final int LEFT = 80;
  private static final int RIGHT = WIDTH - 40;
  private static final int TOP = 70;
  private static final int BOTTOM = 470;
  private static final int LEGEND_TOP = BOTTOM + 70;
  private static final int LEGEND_ROW = 20;
  private static final double FIRST_NINES = 0.01;
  private static final double STEP_NINES = 0.02;

  private final Svg svg;
  private final List<Curve> curves;
  private final int mostNines;
  private final int lowestDecade;
  private final int highestDecade;

  private LatencyPlot(List<Curve> curves) {
    this.curves = curves;
    svg = new Svg(WIDTH, LEGEND_TOP + curves.size() * LEGEND_ROW, LEFT, "Latency by percentile");
    mostNines =
        (int) Math.max(1, Math.ceil(curves.stream().mapToDouble(Curve::nines).max().orElse(0)));
    lowestDecade = (int) curves.stream().mapToDouble(c -> c.decadeAt(FIRST_NINES)).min().orElse(3);
    highestDecade =
        1 + (int) curves.stream().mapToDouble(c -> c.decadeAt(c.nines())).max().orElse(3);
  }

  public static String of(String subtitle, List<Result> results) {
    List<Curve> curves = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      Result result = results.get(i);
      String colour = "stroke='" + Svg.colour(i) + "'";
      result
          .latencyNanos()
          .forEach((operation, nanos) -> {
            double rate = result.perSecond(nanos.getTotalCount());
            String label = Table.format("%s: %,.0f %ss/s", result.trial().label(), rate, operation);
            String dashes = operation == Operation.WRITE ? " stroke-dasharray='7 4'" : "";
            curves.add(new Curve(label, colour + dashes, nanos));
          });
    }
    return new LatencyPlot(curves).draw(subtitle);
  }

  private String draw(String subtitle) {
    svg.text(LEFT, 52, "start", subtitle);
    drawLatencyAxis();
    drawPercentileAxis();
    for (int i = 0; i < curves.size(); i++) {
      drawCurve(curves.get(i), LEGEND_TOP + i * LEGEND_ROW);
    }
    return svg.finish();
  }

  private void drawLatencyAxis() {
    for (int decade = lowestDecade; decade <= highestDecade; decade++) {
      for (int multiple : decade < highestDecade ? List.of(1, 2, 5) : List.of(1)) {
        double y = yOf(decade + Math.log10(multiple));
        svg.gridLine(LEFT, y, RIGHT, y, multiple == 1);
        svg.text(LEFT - 8, y + 4, "end", timeLabel(multiple * (long) Math.pow(10, decade)));
      }
    }
  }

  private void drawPercentileAxis() {
    percentileTick(Math.log10(2), "50");
    for (int nines = 0; nines <= mostNines; nines++) {
      BigDecimal above = BigDecimal.ONE.scaleByPowerOfTen(2 - nines);
      percentileTick(nines, BigDecimal.valueOf(100).subtract(above).toPlainString());
    }
    svg.text((LEFT + RIGHT) / 2.0, BOTTOM + 42, "middle", "percentile");
  }

  private void percentileTick(double nines, String label) {
    svg.gridLine(xOf(nines), TOP, xOf(nines), BOTTOM, true);
    svg.text(xOf(nines), BOTTOM + 20, "middle", label);
  }

  private void drawCurve(Curve curve, int legendY) {
    var points = new StringBuilder();
    for (int step = 0; FIRST_NINES + step * STEP_NINES <= curve.nines(); step++) {
      double nines = FIRST_NINES + step * STEP_NINES;
      points.append(Svg.point(xOf(nines), yOf(curve.decadeAt(nines))));
    }
    svg.curve(points, curve.stroke());
    svg.add("<path d='M%d %dh40' stroke-width='2' %s/>", LEFT, legendY - 4, curve.stroke());
    svg.text(LEFT + 50, legendY, "start", curve.label());
  }

  private double xOf(double nines) {
    return LEFT + (RIGHT - LEFT) * nines / mostNines;
  }

  private double yOf(double decade) {
    return BOTTOM - (BOTTOM - TOP) * (decade - lowestDecade) / (highestDecade - lowestDecade);
  }

  private static String timeLabel(long nanos) {
    List<String> units = List.of("ns", "µs", "ms", "s");
    int unit = Math.min((int) Math.log10((double) nanos) / 3, units.size() - 1);
    return nanos / (long) Math.pow(1000, unit) + " " + units.get(unit);
  }
}
