package dev.ramjet.server.model.value;

import io.netty.buffer.ByteBuf;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A buffer's memory, for loops over every entry of a collection. It checks bounds too, but spares
 * each access a virtual call and a look at the reference count.
 */
final class BufferView {
  private final UnsafeBuffer view = new UnsafeBuffer();

  /** Always the same object. It is valid until the next call, or until the buffer is resized. */
  UnsafeBuffer of(ByteBuf buffer) {
    if (buffer.hasMemoryAddress()) {
      view.wrap(buffer.memoryAddress(), buffer.capacity());
    } else if (buffer.hasArray()) {
      view.wrap(buffer.array(), buffer.arrayOffset(), buffer.capacity());
    } else {
      view.wrap(buffer.nioBuffer(0, buffer.capacity()));
    }
    return view;
  }
}
