package dev.ramjet.server.model.sketch;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.codes.SketchCode;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import java.util.function.Function;

/** The HyperLogLog ops that only read. */
public final class SketchReads {

  private SketchReads() {}

  public static Outcome run(Workspace space, int code, Arguments arguments, Value bin) {
    Sketch own = Sketch.inBin(space, bin);
    Function<Sketch, Value> read =
        switch (code) {
          case SketchCode.COUNT -> sketch -> new Value.Int(sketch.count());
          case SketchCode.DESCRIBE -> sketch -> describe(space, sketch);
          case SketchCode.MAY_CONTAIN -> {
            Item items = arguments.item();
            yield sketch -> new Value.Int(sketch.mayContainAll(items) ? 1 : 0);
          }
          case SketchCode.UNION,
              SketchCode.UNION_COUNT,
              SketchCode.INTERSECTION_COUNT,
              SketchCode.SIMILARITY ->
              withOthers(code, new Sketches(space, Sketch.listIn(space, arguments)));
          default -> throw new RefusedException(Arguments.MALFORMED);
        };
    arguments.end();
    return own == null ? Outcome.NOTHING : Outcome.answer(read.apply(own));
  }

  private static Function<Sketch, Value> withOthers(int code, Sketches others) {
    refuseIf(
        (code == SketchCode.INTERSECTION_COUNT || code == SketchCode.SIMILARITY)
            && others.all().size() >= Sketches.MAX_TO_INTERSECT_PLAINLY
            && others.minHashBits() == 0,
        Refusal.invalid(Sketches.NEEDS_MIN_HASH));
    return own -> {
      Sketches all = others.with(own);
      return switch (code) {
        case SketchCode.UNION -> all.union().value();
        case SketchCode.UNION_COUNT -> new Value.Int(all.union().count());
        case SketchCode.INTERSECTION_COUNT -> new Value.Int(all.intersectionCount());
        default -> new Value.Real(all.similarity());
      };
    };
  }

  private static Value describe(Workspace space, Sketch sketch) {
    ByteBuf out = space.beginValue(PackWriter.MAX_HEADER_BYTES);
    PackWriter.beginList(out, 2);
    PackWriter.writeInteger(out, sketch.indexBits());
    PackWriter.writeInteger(out, sketch.minHashBits());
    return space.endValue(ValueType.LIST);
  }
}
