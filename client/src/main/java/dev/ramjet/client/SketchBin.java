package dev.ramjet.client;

import dev.ramjet.protocol.SketchHeader;
import dev.ramjet.protocol.codes.PolicyFlag;
import dev.ramjet.protocol.codes.SketchCode;
import java.util.Collection;
import java.util.List;

/**
 * Makes the operations on a HyperLogLog sketch, which estimates how many distinct items it has seen
 * in a fixed space. It is immutable. A sketch that is read is an {@link OpaqueValue}.
 */
public final class SketchBin {

  private static final int DEFAULT_INDEX_BITS = 12;

  private final Target target;
  private final int indexBits;
  private final int minHashBits;

  private SketchBin(Target target, int indexBits, int minHashBits) {
    this.target = target;
    this.indexBits = indexBits;
    this.minHashBits = minHashBits;
  }

  /** The sketch in a bin. A new one has 12 index bits: 3 KB, with a typical error of 1.6%. */
  public static SketchBin of(String bin) {
    return new SketchBin(Target.ofBin(Family.SKETCH, bin), DEFAULT_INDEX_BITS, 0);
  }

  /** The sketch that an expression computes. Its operations are for use inside expressions. */
  public static SketchBin of(Exp<?> sketch) {
    return new SketchBin(Target.of(Family.SKETCH, sketch), DEFAULT_INDEX_BITS, 0);
  }

  /**
   * The size of a sketch that a write makes.
   *
   * @param indexBits 4 to 16; two more halve the error and take four times the space
   * @param minHashBits 0, or 4 to 51 for better intersections; at most 64 with the index bits
   */
  public SketchBin withBits(int indexBits, int minHashBits) {
    if (!SketchHeader.allows(indexBits, minHashBits)) {
      throw new IllegalArgumentException(
          "a sketch takes 4 to 16 index bits, and 0 or 4 to 51 MinHash bits, 64 at most in all,"
              + " not %d and %d".formatted(indexBits, minHashBits));
    }
    return new SketchBin(target, indexBits, minHashBits);
  }

  /** Writes with these flags too: {@code CREATE_ONLY, UPDATE_ONLY, NO_FAIL, ALLOW_FOLD}. */
  public SketchBin with(WriteFlag... flags) {
    return new SketchBin(target.with(flags), indexBits, minHashBits);
  }

  /** Puts an empty sketch in the bin. */
  public TypedOperation<Void> reset() {
    return target
        .store(SketchCode.RESET, indexBits, minHashBits, target.flags().policy())
        .giving(Void.class);
  }

  /** Adds items, and tells how many of them changed the sketch. It cannot be update-only. */
  public TypedOperation<Long> addAll(Collection<?> items) {
    return target
        .store(SketchCode.ADD, items, indexBits, minHashBits, target.flags().policy())
        .giving(Long.class);
  }

  /** Shrinks a sketch that has no MinHash bits to so many index bits. */
  public TypedOperation<Void> fold(int fewerIndexBits) {
    return target.change(SketchCode.FOLD, fewerIndexBits).giving(Void.class);
  }

  /** The estimate of the distinct items. */
  public TypedOperation<Long> count() {
    return target.read(SketchCode.COUNT).giving(Long.class);
  }

  /** As {@link #count}, and stores the estimate, so that counts are quick until the next change. */
  public TypedOperation<Long> refreshCount() {
    return target.change(SketchCode.REFRESH_COUNT).giving(Long.class);
  }

  /** The stored sketch's index bits and MinHash bits. */
  public TypedOperation<List<Long>> bits() {
    return target.read(SketchCode.DESCRIBE).giving(Conversion.toList(Long.class));
  }

  /** False only if one of the items was never added. */
  public Condition mayContainAll(Collection<?> items) {
    return Exp.longOf(target.read(SketchCode.MAY_CONTAIN, items).giving(Long.class)).eq(1);
  }

  /** This sketch together with some that were read from other records. */
  public Group and(Collection<OpaqueValue> sketches) {
    return new Group(Form.of(sketches));
  }

  /** This sketch together with another of the same record, for use inside an expression. */
  public Group and(Exp<OpaqueValue> sketch) {
    return new Group(sketch);
  }

  /** A stored sketch and some others. */
  public final class Group {
    private final Object others;

    private Group(Object others) {
      this.others = others;
    }

    /** Adds what the others have seen to the stored one. */
    public TypedOperation<Void> merge() {
      WriteFlags flags = target.flags();
      int policy = flags.policy() | flags.bit(WriteFlag.ALLOW_FOLD, PolicyFlag.ALLOW_FOLD);
      return target.store(SketchCode.MERGE, others, policy).giving(Void.class);
    }

    /** A sketch of what any of them has seen. */
    public TypedOperation<OpaqueValue> union() {
      return target.read(SketchCode.UNION, others).giving(OpaqueValue.class);
    }

    /** The estimate of the items that any of them has seen. */
    public TypedOperation<Long> unionCount() {
      return target.read(SketchCode.UNION_COUNT, others).giving(Long.class);
    }

    /** The estimate of the items that all of them have seen. */
    public TypedOperation<Long> intersectionCount() {
      return target.read(SketchCode.INTERSECTION_COUNT, others).giving(Long.class);
    }

    /** The intersection's share of the union, from 0 to 1. */
    public TypedOperation<Double> similarity() {
      return target.read(SketchCode.SIMILARITY, others).giving(Double.class);
    }
  }
}
