package dev.ramjet.bench.report;

import java.util.List;

/**
 * A plot being drawn. It is written as text because chart libraries measure fonts, which a server
 * may not have.
 */
public final class Svg {
  /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
  private static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000");

  private final StringBuilder svg = new StringBuilder();

  public Svg(int width, int height, int titleX, String title) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
            + " font-family='sans-serif' font-size='13'>",
        width, height);
    add("<rect width='100%%' height='100%%' fill='white'/>");
    add("<text x='%d' y='30' font-size='18' font-weight='bold'>%s</text>", titleX, escape(title));
  }

  public static String colour(int series) {
    return COLOURS.get(series % COLOURS.size());
  }

  /** One of the points that {@link #curve} takes. */
  public static String point(double x, double y) {
    return Table.format("%.1f,%.1f ", x, y);
  }

  public void curve(CharSequence points, String strokeAttributes) {
    add("<polyline points='%s' fill='none' stroke-width='2' %s/>", points, strokeAttributes);
  }

  public void gridLine(double x1, double y1, double x2, double y2, boolean major) {
    add("<path d='M%.1f %.1fL%.1f %.1f' stroke='%s'/>", x1, y1, x2, y2, major ? "#ccc" : "#eee");
  }

  /** The anchor is {@code start}, {@code middle} or {@code end}. */
  public void text(double x, double y, String anchor, String text) {
    add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, escape(text));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  /** Any other element. Its values are not escaped. */
  public void add(String pattern, Object... values) {
    svg.append(Table.format(pattern, values)).append('\n');
  }

  public String finish() {
    return svg + "</svg>\n";
  }
}
