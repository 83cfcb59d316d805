package dev.ramjet.storage.compression;

import dev.ramjet.storage.support.NativeBuffer;
import java.nio.ByteBuffer;

/** Working memory that follows the size of the records, in the form that the libraries take. */
final class Scratch implements AutoCloseable {
  private static final int USUAL_BYTES = 16 << 10;

  private NativeBuffer bytes = new NativeBuffer(USUAL_BYTES);
  private ByteBuffer view = bytes.slice(0, USUAL_BYTES);

  /** It may forget its contents. */
  NativeBuffer withRoomFor(int capacity) {
    if (capacity > bytes.capacity()) {
      resize(Math.max(capacity, 2 * bytes.capacity()));
    }
    return bytes;
  }

  NativeBuffer bytes() {
    return bytes;
  }

  ByteBuffer view() {
    return view;
  }

  void shrink() {
    if (bytes.capacity() > USUAL_BYTES) {
      resize(USUAL_BYTES);
    }
  }

  private void resize(int capacity) {
    bytes.close();
    bytes = new NativeBuffer(capacity);
    view = bytes.slice(0, capacity);
  }

  @Override
  public void close() {
    bytes.close();
  }
}
