package dev.ramjet.client;

/** The operators of expressions, by their numbers on the wire. */
final class ExpCode {
  static final int UNKNOWN = 0;
  static final int EQUAL = 1;
  static final int NOT_EQUAL = 2;
  static final int ABOVE = 3;
  static final int AT_LEAST = 4;
  static final int BELOW = 5;
  static final int AT_MOST = 6;
  static final int REGEX = 7;
  static final int AND = 16;
  static final int OR = 17;
  static final int NOT = 18;
  static final int EXACTLY_ONE = 19;
  static final int ADD = 20;
  static final int SUBTRACT = 21;
  static final int MULTIPLY = 22;
  static final int DIVIDE = 23;
  static final int POWER = 24;
  static final int LOG = 25;
  static final int REMAINDER = 26;
  static final int ABS = 27;
  static final int FLOOR = 28;
  static final int CEIL = 29;
  static final int TO_LONG = 30;
  static final int TO_DOUBLE = 31;
  static final int BIT_AND = 32;
  static final int BIT_OR = 33;
  static final int BIT_XOR = 34;
  static final int BIT_NOT = 35;
  static final int SHIFT_LEFT = 36;
  static final int SHIFT_RIGHT_UNSIGNED = 37;
  static final int SHIFT_RIGHT = 38;
  static final int COUNT_ONES = 39;
  static final int FIRST_BIT = 40;
  static final int LAST_BIT = 41;
  static final int MIN = 50;
  static final int MAX = 51;
  static final int DIGEST_MODULO = 64;
  static final int LAST_UPDATE = 66;
  static final int SINCE_UPDATE = 67;
  static final int EXPIRY = 68;
  static final int TTL = 69;
  static final int SET_NAME = 70;
  static final int KEY_IS_STORED = 71;
  static final int RECORD_SIZE = 74;
  static final int KEY = 80;
  static final int BIN = 81;
  static final int BIN_TYPE = 82;
  static final int CHOOSE = 123;
  static final int VARIABLE = 124;
  static final int LET = 125;
  static final int QUOTE = 126;
  static final int CALL = 127;

  private ExpCode() {}
}
