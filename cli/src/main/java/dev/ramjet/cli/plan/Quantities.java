package dev.ramjet.cli.plan;

import dev.ramjet.server.config.Sizes;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as people type them. A bad one throws with what was expected. */
public final class Quantities {
  /** Commas must part thousands, so that a decimal comma is refused and not misread. */
  private static final Pattern NUMBER_AND_UNIT =
      Pattern.compile(
          "((?:[1-9]\\d{0,2}(?:[,_]\\d{3}){1,6}|\\d{1,19})(?:\\.\\d{1,19})?(?:e\\d{1,2})?)\\h*([a-z%]*)");

  private static final Map<String, Integer> COUNT_EXPONENTS =
      Map.of(
          "",
          0,
          "k",
          3,
          "thousand",
          3,
          "m",
          6,
          "million",
          6,
          "b",
          9,
          "g",
          9,
          "billion",
          9,
          "t",
          12,
          "trillion",
          12);
  private static final Map<String, Integer> DISK_EXPONENTS =
      Map.of("m", 6, "mb", 6, "g", 9, "gb", 9, "t", 12, "tb", 12);
  private static final Map<String, Integer> PERCENT_EXPONENTS = Map.of("%", -2);

  private Quantities() {}

  public static long count(String text) {
    return whole(scaled(text, COUNT_EXPONENTS, "a count such as 1500, 20k, 7.5M, 2B or 1T"));
  }

  /** Drives are sold in powers of ten, so here a TB is less than a TiB. */
  public static long diskBytes(String text) {
    return text.toLowerCase(Locale.ROOT).contains("i")
        ? Sizes.parseBytes(text)
        : whole(scaled(text, DISK_EXPONENTS, "a size such as 960GB, 3.84TB or 2TiB"));
  }

  /** The percent sign is needed, as 1 and 0.5 could each mean two things. */
  public static double share(String text) {
    return scaled(text, PERCENT_EXPONENTS, "a percentage with its sign, such as 20%").doubleValue();
  }

  private static BigDecimal scaled(String text, Map<String, Integer> exponents, String expected) {
    Matcher parts = NUMBER_AND_UNIT.matcher(text.strip().toLowerCase(Locale.ROOT));
    Integer exponent = parts.matches() ? exponents.get(parts.group(2)) : null;
    if (exponent == null) {
      throw new IllegalArgumentException("expected " + expected);
    }
    return new BigDecimal(parts.group(1).replaceAll("[,_]", "")).scaleByPowerOfTen(exponent);
  }

  private static long whole(BigDecimal number) {
    try {
      return number.longValueExact();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("expected a whole number below 9e18", e);
    }
  }
}
