package dev.ramjet.server.secondary;

import dev.ramjet.server.model.value.ScratchBuffer;
import dev.ramjet.server.record.CurrentRecord;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.foreign.MemorySegment;
import org.agrona.DirectBuffer;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Shows stored records to the code that works on bins. Each view is valid until the next, and no
 * longer than its record.
 */
public final class RecordView implements AutoCloseable {
  /** To wrap memory in a buffer allocates, so smaller bodies are copied. */
  private static final int MOST_COPIED_BYTES = 16 << 10;

  private final ScratchBuffer stored = new ScratchBuffer();
  private final CurrentRecord current = new CurrentRecord();

  public CurrentRecord of(@Nullable StoredRecord record) {
    if (record == null) {
      current.absent();
      return current;
    }
    return of(record.label(), record.body(), record.generation(), record.updatedAtMillis());
  }

  CurrentRecord of(Label label, DirectBuffer body, int generation, long updatedAtMillis) {
    DirectBuffer set = label.set();
    stored.reset();
    ByteBuf copy = stored.buffer();
    append(set, copy);
    current
        .present(generation, (int) label.expiresAtSeconds(), updatedAtMillis)
        .inSet(copy, 0, set.capacity());
    if (label.kind() == RecordKind.DAMAGED) {
      current.withoutBody();
    } else if (body.capacity() > MOST_COPIED_BYTES && body.byteArray() == null) {
      current.withBody(wrap(body), 0, body.capacity());
    } else {
      append(body, copy);
      current.withBody(copy, set.capacity(), body.capacity());
    }
    return current;
  }

  private static ByteBuf wrap(DirectBuffer offHeap) {
    return Unpooled.wrappedBuffer(
        MemorySegment.ofAddress(offHeap.addressOffset())
            .reinterpret(offHeap.capacity())
            .asByteBuffer());
  }

  private static void append(DirectBuffer from, ByteBuf to) {
    int at = to.ensureWritable(from.capacity()).writerIndex();
    UnsafeApi.copyMemory(
        from.byteArray(), from.addressOffset(), null, to.memoryAddress() + at, from.capacity());
    to.writerIndex(at + from.capacity());
  }

  @Override
  public void close() {
    stored.close();
  }
}
