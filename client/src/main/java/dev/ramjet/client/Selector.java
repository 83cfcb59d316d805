package dev.ramjet.client;

import dev.ramjet.protocol.PackWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks entries of a list or a map: all that {@link Element} and {@link Selection} share.
 *
 * @param operands each a {@link Form} or an {@link Exp}
 */
record Selector(
    Target target, Criterion criterion, List<Object> operands, boolean removes, boolean inverts) {
  // What an operation tells of the entries.
  static final int INDEX = 1;
  static final int REVERSE_INDEX = 2;
  static final int RANK = 3;
  static final int REVERSE_RANK = 4;
  static final int COUNT = 5;
  static final int KEY = 6;
  static final int VALUE = 7;
  static final int ENTRIES = 8;
  static final int EXISTS = 13;
  static final int SORTED_ENTRIES = 17;
  private static final int INVERTED = 0x10000;

  // How a context finds an entry.
  private static final List<Criterion> STEPS =
      List.of(Criterion.INDEX, Criterion.RANK, Criterion.KEY, Criterion.VALUE);
  private static final int IN_LIST = 0x10;
  private static final int IN_MAP = 0x20;
  private static final int MAKE_UNORDERED = 0x40;
  private static final int MAKE_KEY_ORDERED_OR_PADDED = 0x80;
  private static final int MAKE_FULLY_ORDERED = 0xc0;

  static Selector of(Target target, Criterion criterion, @Nullable Object... operands) {
    List<Object> packed =
        Stream.of(operands).map(each -> each instanceof Exp ? each : Form.of(each)).toList();
    return new Selector(target, criterion, packed, false, false);
  }

  Selector removing() {
    return new Selector(target, criterion, operands, true, inverts);
  }

  Selector inverted() {
    return new Selector(target, criterion, operands, removes, !inverts);
  }

  Invocation telling(int what) {
    if (target.family() == Family.LIST
        && (what == KEY || what == ENTRIES || what == SORTED_ENTRIES)) {
      throw new IllegalArgumentException("a list has no keys; ask for indexes or values");
    }
    Object[] arguments =
        Stream.concat(Stream.of(what | (inverts ? INVERTED : 0)), operands.stream()).toArray();
    int code = criterion.code(target.family(), removes);
    return removes ? target.change(code, arguments) : target.read(code, arguments);
  }

  /** The value of the first entry that it picks. */
  Target descend(Family inner) {
    if (removes || !(operands.get(0) instanceof Form operand)) {
      throw new IllegalArgumentException(
          "the way into a nested list or map can neither remove nor be an expression");
    }
    int by = STEPS.indexOf(criterion);
    int kind = (target.family() == Family.MAP ? IN_MAP : IN_LIST) | by;
    return target.inside(new Target.Level(kind, creation(), operand), inner);
  }

  /** The steps of a packed context, which may be no bytes, for people. */
  static List<String> describePath(byte[] context) {
    List<String> steps = new ArrayList<>();
    if (context.length > 0
        && Packed.read(Ops.view(context), 0, context.length) instanceof List<?> items) {
      for (int i = 0; i + 1 < items.size(); i += 2) {
        int by = items.get(i) instanceof Long kind ? kind.intValue() & (STEPS.size() - 1) : 0;
        steps.add(
            STEPS.get(by).name().toLowerCase(Locale.ROOT) + "=" + Values.show(items.get(i + 1)));
      }
    }
    return steps;
  }

  /** A missing entry is made just if a put of that key, or a set of that index, would make it. */
  private int creation() {
    if (criterion == Criterion.KEY && !target.flags().has(WriteFlag.UPDATE_ONLY)) {
      return switch (target.order()) {
        case PackWriter.KEY_AND_VALUE_ORDERED -> MAKE_FULLY_ORDERED;
        case PackWriter.KEY_ORDERED -> MAKE_KEY_ORDERED_OR_PADDED;
        default -> MAKE_UNORDERED;
      };
    }
    if (criterion == Criterion.INDEX && target.family() == Family.LIST && target.order() == 0) {
      return target.flags().has(WriteFlag.BOUNDED) ? MAKE_UNORDERED : MAKE_KEY_ORDERED_OR_PADDED;
    }
    return 0;
  }
}
