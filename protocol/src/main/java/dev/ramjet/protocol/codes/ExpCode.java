package dev.ramjet.protocol.codes;

/** The operators of expressions. */
public final class ExpCode {
  public static final int UNKNOWN = 0;
  public static final int EQUAL = 1;
  public static final int NOT_EQUAL = 2;
  public static final int ABOVE = 3;
  public static final int AT_LEAST = 4;
  public static final int BELOW = 5;
  public static final int AT_MOST = 6;
  public static final int REGEX = 7;
  public static final int GEO_COMPARE = 8;
  public static final int AND = 16;
  public static final int OR = 17;
  public static final int NOT = 18;
  public static final int EXACTLY_ONE = 19;
  public static final int ADD = 20;
  public static final int SUBTRACT = 21;
  public static final int MULTIPLY = 22;
  public static final int DIVIDE = 23;
  public static final int POWER = 24;
  public static final int LOG = 25;
  public static final int REMAINDER = 26;
  public static final int ABS = 27;
  public static final int FLOOR = 28;
  public static final int CEIL = 29;
  public static final int TO_LONG = 30;
  public static final int TO_DOUBLE = 31;
  public static final int BIT_AND = 32;
  public static final int BIT_OR = 33;
  public static final int BIT_XOR = 34;
  public static final int BIT_NOT = 35;
  public static final int SHIFT_LEFT = 36;
  public static final int SHIFT_RIGHT_UNSIGNED = 37;
  public static final int SHIFT_RIGHT = 38;
  public static final int COUNT_ONES = 39;
  public static final int FIRST_BIT = 40;
  public static final int LAST_BIT = 41;
  public static final int MIN = 50;
  public static final int MAX = 51;
  public static final int DIGEST_MODULO = 64;
  public static final int DEVICE_SIZE = 65;
  public static final int LAST_UPDATE = 66;
  public static final int SINCE_UPDATE = 67;
  public static final int EXPIRY = 68;
  public static final int TTL = 69;
  public static final int SET_NAME = 70;
  public static final int KEY_IS_STORED = 71;
  public static final int IS_TOMBSTONE = 72;
  public static final int MEMORY_SIZE = 73;
  public static final int RECORD_SIZE = 74;
  public static final int KEY = 80;
  public static final int BIN = 81;
  public static final int BIN_TYPE = 82;
  public static final int CHOOSE = 123;
  public static final int VARIABLE = 124;
  public static final int LET = 125;
  public static final int QUOTE = 126;
  public static final int CALL = 127;

  private ExpCode() {}
}
