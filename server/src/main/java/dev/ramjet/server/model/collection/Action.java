package dev.ramjet.server.model.collection;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.codes.Criterion;
import dev.ramjet.protocol.codes.ReportCode;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Workspace;
import java.util.function.Function;

/**
 * A list or map op whose arguments have been read.
 *
 * @param order of the collection that it makes, if it {@link Effect#creates}
 */
record Action(boolean isMap, Effect effect, int order, Function<Entries, Outcome> body) {
  enum Effect {
    READS,
    /** It does nothing where there is no collection. */
    REMOVES,
    /** As {@link #REMOVES}, but on an absent bin it is an error. */
    SORTS,
    UPDATES,
    /** As {@link #UPDATES}, with values from the request. */
    STORES;

    boolean creates() {
      return this == UPDATES || this == STORES;
    }
  }

  /** Asks Aerospike to store an index of offsets. Here it changes nothing. */
  private static final int PERSIST_INDEX = 0x10;

  private static final Refusal NO_SUCH_REPORT =
      Refusal.notApplicable("a return type does not fit its op");

  /** Reads an optional order. */
  static int orderIn(Arguments arguments, boolean isMap) {
    int orders = isMap ? PackWriter.KEY_AND_VALUE_ORDERED : PackWriter.KEY_ORDERED;
    int order = arguments.flags(orders | PERSIST_INDEX) & orders;
    return order == 0 ? 0 : order | PackWriter.KEY_ORDERED;
  }

  static Action size(boolean isMap) {
    return new Action(isMap, Effect.READS, 0, entries -> Outcome.answer(entries.count()));
  }

  static Action clear(boolean isMap) {
    return new Action(
        isMap,
        Effect.REMOVES,
        0,
        entries -> Outcome.change(new Rewriter(entries, isMap, entries.order(), 0, 0).finish()));
  }

  /** Reads an op of the form {@code [code, return type, what to select by...]}. */
  static Action selecting(boolean isMap, int code, Workspace space, Arguments arguments) {
    Criterion criterion = Criterion.of(code);
    if (criterion == null) {
      throw new RefusedException(Arguments.MALFORMED);
    }
    long returnType = arguments.integer();
    boolean inverted = (returnType & ReportCode.INVERTED) != 0;

    return selecting(
        isMap,
        criterion,
        Selector.parse(criterion, space, arguments),
        inverted,
        Report.of(returnType),
        criterion.removesWith(code) ? Effect.REMOVES : Effect.READS);
  }

  static Action selecting(
      boolean isMap,
      Criterion criterion,
      Selector selector,
      boolean inverted,
      Report report,
      Effect effect) {
    return new Action(
        isMap,
        effect,
        0,
        entries -> {
          refuseIf(report.needsKeys() && !isMap, NO_SUCH_REPORT);
          refuseIf(inverted && criterion.selectsOne(), NO_SUCH_REPORT);
          refuseIf(report.isRank() && criterion == Criterion.KEY_LIST, NO_SUCH_REPORT);
          Selection selection =
              new Selection(entries, criterion, selector.select(entries), inverted);
          return new Outcome(
              selection.report(report), effect == Effect.READS ? null : selection.remainder());
        });
  }
}
