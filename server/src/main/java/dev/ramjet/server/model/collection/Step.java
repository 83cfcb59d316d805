package dev.ramjet.server.model.collection;

import static dev.ramjet.protocol.codes.StepCode.BY_INDEX;
import static dev.ramjet.protocol.codes.StepCode.BY_KEY;
import static dev.ramjet.protocol.codes.StepCode.BY_RANK;
import static dev.ramjet.protocol.codes.StepCode.BY_VALUE;
import static dev.ramjet.protocol.codes.StepCode.IN_LIST;
import static dev.ramjet.protocol.codes.StepCode.IN_MAP;
import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.protocol.codes.StepCode;
import dev.ramjet.server.model.collection.Entries.Side;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One level of a context: how to find an entry in a list or a map.
 *
 * @param creation if not zero: the entry is made if it is missing, and this says how
 * @param position an index or a rank, if the criterion takes one
 */
record Step(boolean isMap, Criterion criterion, int creation, Item operand, long position) {
  static final Refusal NOT_FOUND = Refusal.notApplicable("a context leads to no entry");

  /** No stored value is deeper. */
  private static final int MAX_STEPS = 128;

  private static final int CREATION_BITS = 0xc0;

  static List<Step> parsePath(Workspace space, Item context) {
    Arguments arguments = new Arguments(space, context);
    List<Step> path = new ArrayList<>();
    do {
      refuseIf(path.size() == MAX_STEPS, Arguments.MALFORMED);
      path.add(parse(space, arguments.code(), arguments.item()));
    } while (arguments.hasNext());
    return path;
  }

  private static Step parse(Workspace space, int code, Item operand) {
    int kind = code & ~CREATION_BITS;
    Criterion criterion =
        switch (kind) {
          case IN_LIST | BY_INDEX, IN_MAP | BY_INDEX -> Criterion.INDEX;
          case IN_LIST | BY_RANK, IN_MAP | BY_RANK -> Criterion.RANK;
          case IN_MAP | BY_KEY -> Criterion.KEY;
          case IN_LIST | BY_VALUE, IN_MAP | BY_VALUE -> Criterion.VALUE;
          default -> throw new RefusedException(Arguments.MALFORMED);
        };
    long position = 0;
    if (criterion == Criterion.INDEX || criterion == Criterion.RANK) {
      position = Arguments.asInteger(space.unpack(operand));
    }
    return new Step(kind >= IN_MAP, criterion, code & CREATION_BITS, operand, position);
  }

  boolean creates() {
    return creation != 0;
  }

  /** The order of the collection that it looks into, if that has to be made. */
  int order() {
    if (creation == StepCode.MAKE_FULLY_ORDERED) {
      return isMap ? PackWriter.KEY_AND_VALUE_ORDERED : PackWriter.KEY_ORDERED;
    }
    return isMap && creation == StepCode.MAKE_KEY_ORDERED_OR_PADDED ? PackWriter.KEY_ORDERED : 0;
  }

  /** The entry's index, or the count of entries if there is none. */
  int find(Entries parent) {
    if (criterion == Criterion.KEY || criterion == Criterion.VALUE) {
      return parent.find(criterion == Criterion.KEY ? Side.KEY : Side.VALUE, operand, 0);
    }
    long place = Span.resolve(position, parent.count());
    if (place < 0 || place >= parent.count()) {
      return parent.count();
    }
    int index = (int) place;
    return criterion == Criterion.INDEX || parent.isOrderedList()
        ? index
        : Ranking.ofValues(parent).settle(index, index + 1).indexAt(index);
  }

  /** Only a key or a list's index says where a missing entry belongs. */
  void checkRoomIn(Entries parent) {
    boolean pads = creation == StepCode.MAKE_KEY_ORDERED_OR_PADDED && position > parent.count();
    boolean fits =
        isMap
            ? criterion == Criterion.KEY
            : criterion == Criterion.INDEX && (pads || appendsTo(parent));
    refuseIf(!fits, NOT_FOUND);
  }

  Value.@Nullable Bytes add(Entries parent, Item child) {
    return isMap
        ? MapWriter.PLAIN.put(parent, Entries.ofPair(parent.space(), operand, child)).changed()
        : ListWriter.replace(parent, appendsTo(parent) ? parent.count() : position, child);
  }

  private boolean appendsTo(Entries list) {
    return list.isOrderedList()
        || position == list.count()
        || (position == -1 && list.count() == 0);
  }
}
