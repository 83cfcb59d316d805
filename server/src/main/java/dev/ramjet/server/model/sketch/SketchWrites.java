package dev.ramjet.server.model.sketch;

import static dev.ramjet.protocol.codes.PolicyFlag.ALLOW_FOLD;
import static dev.ramjet.protocol.codes.PolicyFlag.CREATE_ONLY;
import static dev.ramjet.protocol.codes.PolicyFlag.NO_FAIL;
import static dev.ramjet.protocol.codes.PolicyFlag.UPDATE_ONLY;
import static dev.ramjet.server.model.value.RefusedException.refuseIf;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.SketchHeader;
import dev.ramjet.protocol.codes.SketchCode;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.BinPolicy;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import org.jspecify.annotations.Nullable;

/** The ops that make or change a HyperLogLog. */
public final class SketchWrites {

  private static final int UNSPECIFIED = -1;

  private static final Refusal BAD_SIZES =
      Refusal.invalid(
          "a HyperLogLog takes 4 to 16 index bits, and 0 or 4 to 51 MinHash bits, 64 at most in all");
  private static final Refusal SIZES_DO_NOT_FIT =
      Refusal.notApplicable(
          "a HyperLogLog's bin has no sizes to inherit, or none that fit the ones given");
  private static final Refusal CANNOT_FOLD =
      Refusal.notApplicable("a fold cannot add index bits or keep MinHash bits");
  private static final Refusal NEEDS_FOLD =
      Refusal.notApplicable("a union would cost its bin precision; allow it to fold");

  /** Either may be {@link #UNSPECIFIED}. */
  private record Sizes(long indexBits, long minHashBits) {
    Sizes {
      refuseIf(
          !SketchHeader.allows(
              indexBits == UNSPECIFIED ? SketchHeader.MIN_INDEX_BITS : indexBits,
              minHashBits == UNSPECIFIED ? 0 : minHashBits),
          BAD_SIZES);
    }

    static Sizes read(Arguments arguments) {
      return new Sizes(arguments.integerOr(UNSPECIFIED), arguments.integerOr(UNSPECIFIED));
    }

    Sketch emptySketch(Workspace space, @Nullable Sketch old) {
      long index = indexBits == UNSPECIFIED && old != null ? old.indexBits() : indexBits;
      long minHash = minHashBits != UNSPECIFIED ? minHashBits : old == null ? 0 : old.minHashBits();
      refuseIf(!SketchHeader.allows(index, minHash), SIZES_DO_NOT_FIT);
      return Sketch.empty(space, (int) index, (int) minHash);
    }
  }

  private final Workspace space;
  private final Arguments arguments;
  private final Value bin;
  private final @Nullable Sketch old;

  private SketchWrites(Workspace space, Arguments arguments, Value bin) {
    this.space = space;
    this.arguments = arguments;
    this.bin = bin;
    old = Sketch.inBin(space, bin);
  }

  public static Outcome run(Workspace space, int code, Arguments arguments, Value bin) {
    SketchWrites writes = new SketchWrites(space, arguments, bin);
    return switch (code) {
      case SketchCode.RESET -> writes.init();
      case SketchCode.ADD -> writes.add();
      case SketchCode.MERGE -> writes.setUnion();
      case SketchCode.REFRESH_COUNT -> writes.refreshCount();
      case SketchCode.FOLD -> writes.fold();
      default -> throw new RefusedException(Arguments.MALFORMED);
    };
  }

  private Outcome init() {
    Sizes sizes = Sizes.read(arguments);
    return lastFlags(CREATE_ONLY | UPDATE_ONLY | NO_FAIL).admits(bin)
        ? Outcome.change(sizes.emptySketch(space, old).value())
        : Outcome.NOTHING;
  }

  private Outcome add() {
    Item items = arguments.item();
    Sizes sizes = Sizes.read(arguments);
    if (!lastFlags(CREATE_ONLY | NO_FAIL).admits(bin)) {
      return Outcome.NOTHING;
    }
    Sketch sketch = old == null ? sizes.emptySketch(space, null) : old.copy();
    return new Outcome(new Value.Int(sketch.addAll(items)), sketch.value());
  }

  private Outcome setUnion() {
    Sketches others = new Sketches(space, Sketch.listIn(space, arguments));
    BinPolicy policy = lastFlags(CREATE_ONLY | UPDATE_ONLY | NO_FAIL | ALLOW_FOLD);
    if (!policy.admits(bin)) {
      return Outcome.NOTHING;
    }
    Sketch union = (old == null ? others : others.with(old)).union();
    boolean folds =
        old != null
            && (union.indexBits() < old.indexBits() || union.minHashBits() < old.minHashBits());
    refuseIf(folds && !policy.has(ALLOW_FOLD), NEEDS_FOLD);
    return Outcome.change(union.value());
  }

  private Outcome refreshCount() {
    Sketch sketch = existing().copy();
    return new Outcome(new Value.Int(sketch.refreshCount()), sketch.value());
  }

  private Outcome fold() {
    long indexBits = arguments.integer();
    refuseIf(!SketchHeader.allows(indexBits, 0), BAD_SIZES);
    Sketch sketch = existing();
    refuseIf(indexBits > sketch.indexBits() || sketch.minHashBits() > 0, CANNOT_FOLD);
    Sketch folded = Sketch.empty(space, (int) indexBits, 0);
    folded.merge(sketch);
    return Outcome.change(folded.value());
  }

  private BinPolicy lastFlags(int allowed) {
    BinPolicy policy = arguments.policy(allowed);
    arguments.end();
    return policy;
  }

  private Sketch existing() {
    arguments.end();
    if (old == null) {
      throw new RefusedException(BinPolicy.NOT_FOUND);
    }
    return old;
  }
}
