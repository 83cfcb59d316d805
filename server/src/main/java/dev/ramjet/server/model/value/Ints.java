package dev.ramjet.server.model.value;

import org.agrona.UnsafeApi;
import org.agrona.concurrent.UnsafeBuffer;

/** An array in a {@link Workspace}, so that a long one takes no heap. It starts as garbage. */
public record Ints(UnsafeBuffer buffer, int offset, int length) {
  public int get(int index) {
    return buffer.getInt(offset + Integer.BYTES * index);
  }

  public void set(int index, int value) {
    buffer.putInt(offset + Integer.BYTES * index, value);
  }

  /** Sets so many from an index on, each a step above the one before. */
  public Ints setEvenly(int index, int count, int first, int step) {
    int at = offset + Integer.BYTES * index;
    buffer.boundsCheck(at, Integer.BYTES * count);
    byte[] array = buffer.byteArray();
    long address = buffer.addressOffset() + at;
    for (int i = 0; i < count; i++) {
      UnsafeApi.putInt(array, address + (long) Integer.BYTES * i, first + step * i);
    }
    return this;
  }

  public Ints zeroed() {
    buffer.setMemory(offset, Integer.BYTES * length, (byte) 0);
    return this;
  }

  /** A view of its start. */
  public Ints first(int count) {
    return new Ints(buffer, offset, count);
  }
}
