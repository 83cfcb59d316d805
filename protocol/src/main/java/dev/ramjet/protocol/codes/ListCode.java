package dev.ramjet.protocol.codes;

/** The operations on a list, apart from those that select by a {@link Criterion}. */
public final class ListCode {
  public static final int SET_ORDER = 0;
  public static final int APPEND = 1;
  public static final int APPEND_ALL = 2;
  public static final int INSERT = 3;
  public static final int INSERT_ALL = 4;
  public static final int POP = 5;
  public static final int POP_RANGE = 6;
  public static final int REMOVE = 7;
  public static final int REMOVE_RANGE = 8;
  public static final int SET = 9;
  public static final int TRIM = 10;
  public static final int CLEAR = 11;
  public static final int INCREMENT = 12;
  public static final int SORT = 13;
  public static final int SIZE = 16;
  public static final int GET = 17;
  public static final int GET_RANGE = 18;

  // Flags of a sort.
  public static final int DESCENDING = 1;
  public static final int DROP_REPEATS = 2;

  private ListCode() {}
}
