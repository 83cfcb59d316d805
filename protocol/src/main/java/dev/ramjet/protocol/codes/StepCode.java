package dev.ramjet.protocol.codes;

/** One level of a context, which leads into a nested list or map: a flag from each group. */
public final class StepCode {
  public static final int IN_LIST = 0x10;
  public static final int IN_MAP = 0x20;

  public static final int BY_INDEX = 0;
  public static final int BY_RANK = 1;
  public static final int BY_KEY = 2;
  public static final int BY_VALUE = 3;

  // If one of these is there, a missing entry is made.
  public static final int MAKE_UNORDERED = 0x40;
  public static final int MAKE_KEY_ORDERED_OR_PADDED = 0x80;
  public static final int MAKE_FULLY_ORDERED = 0xc0;

  private StepCode() {}
}
