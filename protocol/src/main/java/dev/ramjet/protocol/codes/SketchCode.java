package dev.ramjet.protocol.codes;

/** The operations on a HyperLogLog sketch. */
public final class SketchCode {
  public static final int RESET = 0;
  public static final int ADD = 1;
  public static final int MERGE = 2;
  public static final int REFRESH_COUNT = 3;
  public static final int FOLD = 4;
  public static final int COUNT = 50;
  public static final int UNION = 51;
  public static final int UNION_COUNT = 52;
  public static final int INTERSECTION_COUNT = 53;
  public static final int SIMILARITY = 54;
  public static final int DESCRIBE = 55;
  public static final int MAY_CONTAIN = 56;

  private SketchCode() {}
}
