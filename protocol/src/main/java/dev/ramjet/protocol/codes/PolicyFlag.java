package dev.ramjet.protocol.codes;

/** The flags of a write inside a bin. A bit means one thing for a list and another elsewhere. */
public final class PolicyFlag {
  public static final int CREATE_ONLY = 1;
  public static final int UPDATE_ONLY = 2;
  public static final int NO_FAIL = 4;
  public static final int PARTIAL = 8;

  // For a list.
  public static final int UNIQUE = 1;
  public static final int BOUNDED = 2;

  // For a sketch.
  public static final int ALLOW_FOLD = 8;

  private PolicyFlag() {}
}
