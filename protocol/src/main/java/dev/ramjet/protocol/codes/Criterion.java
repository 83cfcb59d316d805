package dev.ramjet.protocol.codes;

import org.jspecify.annotations.Nullable;

/** The ways to select entries, with the op codes that get and remove by each. Zero is no code. */
public enum Criterion {
  KEY(0, 0, 97, 76),
  INDEX(19, 32, 98, 77),
  RANK(21, 34, 100, 79),
  VALUE(22, 35, 102, 82),
  KEY_LIST(0, 0, 107, 81),
  VALUE_LIST(23, 36, 108, 83),
  KEY_INTERVAL(0, 0, 103, 84),
  VALUE_INTERVAL(25, 38, 105, 86),
  INDEX_RANGE(24, 37, 104, 85),
  RANK_RANGE(26, 39, 106, 87),
  INDEX_RANGE_FROM_KEY(0, 0, 109, 88),
  RANK_RANGE_FROM_VALUE(27, 40, 110, 89);

  private static final Criterion[] ALL = values();

  private final int listGet;
  private final int listRemove;
  private final int mapGet;
  private final int mapRemove;

  Criterion(int listGet, int listRemove, int mapGet, int mapRemove) {
    this.listGet = listGet;
    this.listRemove = listRemove;
    this.mapGet = mapGet;
    this.mapRemove = mapRemove;
  }

  /** Null if the code selects nothing. */
  public static @Nullable Criterion of(int code) {
    for (Criterion each : ALL) {
      if (code != 0 && (code == each.listGet || code == each.mapGet || each.removesWith(code))) {
        return each;
      }
    }
    return null;
  }

  public int code(boolean inMap, boolean removes) {
    if (inMap) {
      return removes ? mapRemove : mapGet;
    }
    return removes ? listRemove : listGet;
  }

  public boolean removesWith(int code) {
    return code == listRemove || code == mapRemove;
  }

  /** Whether it goes by the order of values, rather than by keys or indexes. */
  public boolean isByValue() {
    return switch (this) {
      case KEY, KEY_LIST, KEY_INTERVAL, INDEX, INDEX_RANGE, INDEX_RANGE_FROM_KEY -> false;
      default -> true;
    };
  }

  /** Whether it selects one entry at most, and so answers with a value rather than a list. */
  public boolean selectsOne() {
    return this == KEY || this == INDEX || this == RANK;
  }
}
