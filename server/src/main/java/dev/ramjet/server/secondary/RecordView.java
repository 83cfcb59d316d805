package dev.ramjet.server.secondary;

import dev.ramjet.server.model.value.ScratchBuffer;
import dev.ramjet.server.record.CurrentRecord;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.agrona.DirectBuffer;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Shows stored records to the code that works on bins. Each view is valid until the next, and no
 * longer than its record.
 */
public final class RecordView implements AutoCloseable {
  /** To wrap memory in a buffer allocates, and takes about as long as copying this much. */
  private static final int MOST_COPIED_BYTES = 4 << 10;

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
      current.withBody(
          Unpooled.wrappedBuffer(body.addressOffset(), body.capacity(), false), 0, body.capacity());
    } else {
      append(body, copy);
      current.withBody(copy, set.capacity(), body.capacity());
    }
    return current;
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
