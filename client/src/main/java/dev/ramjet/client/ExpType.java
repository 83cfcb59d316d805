package dev.ramjet.client;

import java.util.Locale;

/** What an expression yields, by its number on the wire. */
enum ExpType {
  BOOLEAN(1),
  LONG(2),
  STRING(3),
  LIST(4),
  MAP(5),
  BYTES(6),
  DOUBLE(7),
  SKETCH(9);

  final int code;

  ExpType(int code) {
    this.code = code;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
