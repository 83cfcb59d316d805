package dev.ramjet.client;

import dev.ramjet.protocol.MessageFlags;
import org.jspecify.annotations.Nullable;

/**
 * An operation with a result, which {@link RamjetClient#run} returns and {@link
 * StoredRecord#get(TypedOperation)} picks from among those of a longer call. {@link ListBin},
 * {@link MapBin}, {@link BitsBin}, {@link SketchBin} and {@link Exp#read} make them.
 *
 * @param <T> its result; {@code Void} if it has none
 */
public final class TypedOperation<T> extends Operation {
  final String label;
  private final Conversion<T> conversion;
  private final @Nullable Invocation invocation;

  TypedOperation(
      boolean writes,
      @Nullable Ops encoded,
      String label,
      Conversion<T> conversion,
      @Nullable Invocation invocation) {
    super(writes ? MessageFlags.WRITE : MessageFlags.READ, encoded);
    this.label = label;
    this.conversion = conversion;
    this.invocation = invocation;
  }

  T convert(Object result) {
    return conversion.apply(result, label);
  }

  Invocation invocation() {
    if (invocation == null) {
      throw new IllegalArgumentException("this operation is made of an expression; use that");
    }
    return invocation;
  }
}
