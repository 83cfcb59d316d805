package dev.ramjet.server.model.collection;

import dev.ramjet.protocol.codes.ReportCode;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.RefusedException;

/** What an op tells about the entries that it selected. Clients call it the return type. */
enum Report {
  NONE,
  INDEX,
  REVERSE_INDEX,
  RANK,
  REVERSE_RANK,
  COUNT,
  KEY,
  VALUE,
  KEY_AND_VALUE,
  EXISTS,
  UNORDERED_MAP,
  ORDERED_MAP;

  static Report of(long code) {
    return switch (Math.clamp(code & ~ReportCode.INVERTED, -1, Integer.MAX_VALUE)) {
      case ReportCode.NONE -> NONE;
      case ReportCode.INDEX -> INDEX;
      case ReportCode.REVERSE_INDEX -> REVERSE_INDEX;
      case ReportCode.RANK -> RANK;
      case ReportCode.REVERSE_RANK -> REVERSE_RANK;
      case ReportCode.COUNT -> COUNT;
      case ReportCode.KEY -> KEY;
      case ReportCode.VALUE -> VALUE;
      case ReportCode.KEY_AND_VALUE -> KEY_AND_VALUE;
      case ReportCode.EXISTS -> EXISTS;
      case ReportCode.UNORDERED_MAP -> UNORDERED_MAP;
      case ReportCode.ORDERED_MAP -> ORDERED_MAP;
      default -> throw new RefusedException(Arguments.MALFORMED);
    };
  }

  boolean needsKeys() {
    return this == KEY || this == KEY_AND_VALUE || this == UNORDERED_MAP || this == ORDERED_MAP;
  }

  boolean isRank() {
    return this == RANK || this == REVERSE_RANK;
  }
}
