package dev.ramjet.client;

import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.codes.ExpCode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A packed value, or a packed {@code [code, operands...]}: what expressions and the operations
 * inside a bin are both made of. Immutable.
 */
final class Form {
  private final byte[] bytes;
  private final boolean isListValue;

  private Form(byte[] bytes, boolean isListValue) {
    this.bytes = bytes;
    this.isListValue = isListValue;
  }

  private static Form written(boolean isListValue, Consumer<ByteBuf> writer) {
    ByteBuf out = Ops.newBuffer(0);
    writer.accept(out);
    return new Form(ByteBufUtil.getBytes(out), isListValue);
  }

  /** A form as it is, an expression's form, or any value that a list can hold. */
  static Form of(@Nullable Object value) {
    if (value instanceof Form form) {
      return form;
    }
    return value instanceof Exp<?> exp
        ? exp.form
        : written(value instanceof Collection, out -> Packed.write(out, value));
  }

  /** The name of a bin or a variable, or a pattern, which unlike a string has no type. */
  static Form name(byte[] name) {
    return written(false, out -> PackWriter.writeUntypedText(out, name));
  }

  static Form list(List<Form> items) {
    return written(
        false,
        out -> {
          PackWriter.beginList(out, items.size());
          items.forEach(item -> out.writeBytes(item.bytes));
        });
  }

  static Form call(int code, @Nullable Object... operands) {
    return list(Stream.concat(Stream.of(code), Stream.of(operands)).map(Form::of).toList());
  }

  /** In an expression, a list would be taken for a call. */
  Form quoted() {
    return isListValue ? call(ExpCode.QUOTE, this) : this;
  }

  /** The caller must not change them. */
  byte[] bytes() {
    return bytes;
  }
}
