package dev.ramjet.client;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The value that an operation acts on, and how it writes there.
 *
 * @param root the outermost value
 * @param bin the root's, or null if an expression computes it
 * @param path from the root to the value
 * @param order that a list or a map gets when it is made
 */
record Target(
    Family family,
    Exp<?> root,
    @Nullable String bin,
    List<Level> path,
    int order,
    WriteFlags flags) {
  /**
   * One step into a list or a map.
   *
   * @param creation what a write adds to the kind, to make the entry if it is missing
   */
  record Level(int kind, int creation, Form operand) {}

  static Target ofBin(Family family, String bin) {
    return new Target(family, Exp.bin(family.type, bin), bin, List.of(), 0, WriteFlags.NONE);
  }

  static Target of(Family family, Exp<?> value) {
    if (value.type != family.type) {
      throw new IllegalArgumentException(
          "these operations take the type %s, but the expression has the type %s"
              .formatted(family.type, value.type));
    }
    return new Target(family, value, null, List.of(), 0, WriteFlags.NONE);
  }

  Target withOrder(int chosen) {
    return new Target(family, root, bin, path, chosen, flags);
  }

  Target with(WriteFlag... more) {
    return new Target(family, root, bin, path, order, flags.plus(family.writeFlags(), more));
  }

  Target inside(Level level, Family inner) {
    List<Level> longer = Stream.concat(path.stream(), Stream.of(level)).toList();
    return new Target(inner, root, bin, longer, 0, WriteFlags.NONE);
  }

  /** What labels a result, and names it in an error. */
  String label() {
    return bin == null ? "" : bin;
  }

  Form context(boolean creates) {
    return Form.list(
        path.stream()
            .flatMap(level ->
                Stream.of(Form.of(level.kind | (creates ? level.creation : 0)), level.operand))
            .toList());
  }

  Invocation read(int code, @Nullable Object... arguments) {
    return new Invocation(this, Invocation.Effect.READS, code, arguments);
  }

  Invocation change(int code, @Nullable Object... arguments) {
    return new Invocation(this, Invocation.Effect.CHANGES, code, arguments);
  }

  Invocation store(int code, @Nullable Object... arguments) {
    return new Invocation(this, Invocation.Effect.STORES, code, arguments);
  }
}
