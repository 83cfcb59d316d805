package dev.ramjet.protocol.codes;

/** The operations on a map, apart from those that select by a {@link Criterion}. */
public final class MapCode {
  public static final int SET_ORDER = 64;
  public static final int ADD = 65;
  public static final int ADD_ALL = 66;
  public static final int PUT = 67;
  public static final int PUT_ALL = 68;
  public static final int REPLACE = 69;
  public static final int REPLACE_ALL = 70;
  public static final int INCREMENT = 73;
  public static final int DECREMENT = 74;
  public static final int CLEAR = 75;
  public static final int SIZE = 96;

  private MapCode() {}
}
