package dev.ramjet.client;

import static dev.ramjet.client.WriteFlag.ALLOW_FOLD;
import static dev.ramjet.client.WriteFlag.BOUNDED;
import static dev.ramjet.client.WriteFlag.CREATE_ONLY;
import static dev.ramjet.client.WriteFlag.GROW_ONLY;
import static dev.ramjet.client.WriteFlag.NO_FAIL;
import static dev.ramjet.client.WriteFlag.PARTIAL;
import static dev.ramjet.client.WriteFlag.SATURATE;
import static dev.ramjet.client.WriteFlag.SHRINK_ONLY;
import static dev.ramjet.client.WriteFlag.UNIQUE;
import static dev.ramjet.client.WriteFlag.UPDATE_ONLY;
import static dev.ramjet.client.WriteFlag.WRAP;

import dev.ramjet.protocol.Op;
import java.util.List;

/** The kinds of value that have operations of their own, and their numbers on the wire. */
enum Family {
  LIST(ExpType.LIST, 0, Op.COLLECTION_READ, Op.COLLECTION_MODIFY),
  MAP(ExpType.MAP, 0, Op.COLLECTION_READ, Op.COLLECTION_MODIFY),
  BITS(ExpType.BYTES, 1, Op.BITS_READ, Op.BITS_MODIFY),
  SKETCH(ExpType.SKETCH, 2, Op.SKETCH_READ, Op.SKETCH_MODIFY);

  final ExpType type;

  /** What an expression calls the family. */
  final int module;

  final int readOp;
  final int modifyOp;

  Family(ExpType type, int module, int readOp, int modifyOp) {
    this.type = type;
    this.module = module;
    this.readOp = readOp;
    this.modifyOp = modifyOp;
  }

  List<WriteFlag> writeFlags() {
    return switch (this) {
      case LIST -> List.of(UNIQUE, BOUNDED, NO_FAIL, PARTIAL);
      case MAP -> List.of(CREATE_ONLY, UPDATE_ONLY, NO_FAIL, PARTIAL);
      case BITS ->
          List.of(
              CREATE_ONLY, UPDATE_ONLY, NO_FAIL, PARTIAL, SATURATE, WRAP, GROW_ONLY, SHRINK_ONLY);
      case SKETCH -> List.of(CREATE_ONLY, UPDATE_ONLY, NO_FAIL, ALLOW_FOLD);
    };
  }
}
