package dev.ramjet.client;

import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.protocol.codes.ReportCode;
import dev.ramjet.protocol.codes.StepCode;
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

  /** By the low bits of a {@link StepCode}. */
  private static final List<Criterion> STEPS =
      List.of(Criterion.INDEX, Criterion.RANK, Criterion.KEY, Criterion.VALUE);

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
        && (what == ReportCode.KEY
            || what == ReportCode.KEY_AND_VALUE
            || what == ReportCode.ORDERED_MAP)) {
      throw new IllegalArgumentException("a list has no keys; ask for indexes or values");
    }
    Object[] arguments =
        Stream.concat(Stream.of(what | (inverts ? ReportCode.INVERTED : 0)), operands.stream())
            .toArray();
    int code = criterion.code(target.family() == Family.MAP, removes);
    return removes ? target.change(code, arguments) : target.read(code, arguments);
  }

  /** The value of the first entry that it picks. */
  Target descend(Family inner) {
    if (removes || !(operands.get(0) instanceof Form operand)) {
      throw new IllegalArgumentException(
          "the way into a nested list or map can neither remove nor be an expression");
    }
    int by = STEPS.indexOf(criterion);
    int kind = (target.family() == Family.MAP ? StepCode.IN_MAP : StepCode.IN_LIST) | by;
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
        case PackWriter.KEY_AND_VALUE_ORDERED -> StepCode.MAKE_FULLY_ORDERED;
        case PackWriter.KEY_ORDERED -> StepCode.MAKE_KEY_ORDERED_OR_PADDED;
        default -> StepCode.MAKE_UNORDERED;
      };
    }
    if (criterion == Criterion.INDEX && target.family() == Family.LIST && target.order() == 0) {
      return target.flags().has(WriteFlag.BOUNDED)
          ? StepCode.MAKE_UNORDERED
          : StepCode.MAKE_KEY_ORDERED_OR_PADDED;
    }
    return 0;
  }
}
