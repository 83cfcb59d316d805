package dev.ramjet.protocol.codes;

/** The operations on the bits of a bin of bytes. */
public final class BitCode {
  public static final int RESIZE = 0;
  public static final int INSERT = 1;
  public static final int REMOVE = 2;
  public static final int SET = 3;
  public static final int OR = 4;
  public static final int XOR = 5;
  public static final int AND = 6;
  public static final int NOT = 7;
  public static final int SHIFT_LEFT = 8;
  public static final int SHIFT_RIGHT = 9;
  public static final int ADD = 10;
  public static final int SUBTRACT = 11;
  public static final int SET_LONG = 12;
  public static final int GET = 50;
  public static final int COUNT_ONES = 51;
  public static final int FIRST = 52;
  public static final int LAST = 53;
  public static final int GET_LONG = 54;

  // Flags of a resize.
  public static final int AT_FRONT = 1;
  public static final int GROW_ONLY = 2;
  public static final int SHRINK_ONLY = 4;

  // Flags of bits that are taken as a number.
  public static final int SIGNED = 1;
  public static final int SATURATE = 2;
  public static final int WRAP = 4;

  private BitCode() {}
}
