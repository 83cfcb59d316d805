package dev.ramjet.client;

/** A way to select entries, with its codes for lists and for maps. Lists have no keys. */
enum Criterion {
  INDEX(19, 32, 98, 77),
  RANK(21, 34, 100, 79),
  VALUE(22, 35, 102, 82),
  VALUES(23, 36, 108, 83),
  INDEX_RANGE(24, 37, 104, 85),
  VALUE_RANGE(25, 38, 105, 86),
  RANK_RANGE(26, 39, 106, 87),
  RANK_RANGE_FROM_VALUE(27, 40, 110, 89),
  KEY(-1, -1, 97, 76),
  KEYS(-1, -1, 107, 81),
  KEY_RANGE(-1, -1, 103, 84),
  INDEX_RANGE_FROM_KEY(-1, -1, 109, 88);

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

  int code(Family family, boolean removes) {
    if (family == Family.MAP) {
      return removes ? mapRemove : mapGet;
    }
    return removes ? listRemove : listGet;
  }
}
