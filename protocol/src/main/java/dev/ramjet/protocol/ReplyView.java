package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/** A reusable view of one message that {@link Reply} wrote. It copies nothing until it is asked. */
public final class ReplyView {
  private static final byte[] NO_BYTES = {};

  private ByteBuf buffer = Unpooled.EMPTY_BUFFER;
  private int header;
  private int firstOp;
  private int end;

  /** Returns whether a whole message lies between the offsets. The other methods assume so. */
  public boolean parse(ByteBuf buffer, int offset, int limit) {
    if (limit - offset < MessageHeader.BYTES) {
      return false;
    }
    this.buffer = buffer;
    header = offset;
    end = offset + MessageHeader.BYTES;
    for (int left = MessageHeader.fieldCount(buffer, header); left > 0; left--) {
      if (!Field.fits(buffer, end, limit)) {
        return false;
      }
      end = Field.next(buffer, end);
    }
    firstOp = end;
    for (int left = opCount(); left > 0; left--) {
      if (!Op.fits(buffer, end, limit)) {
        return false;
      }
      end = Op.next(buffer, end);
    }
    return true;
  }

  /** Where the first so many messages of a buffer end. */
  public static int endOfMessages(ByteBuf messages, int count) {
    ReplyView view = new ReplyView();
    for (int i = 0; i < count; i++) {
      view.parse(messages, view.end, messages.writerIndex());
    }
    return view.end;
  }

  /** Where the next message starts. */
  public int end() {
    return end;
  }

  public boolean has(int anyOfFlags) {
    return (MessageHeader.flags(buffer, header) & anyOfFlags) != 0;
  }

  /** A number, since a newer node may know more than {@link ResultCode} does. */
  public int result() {
    return MessageHeader.result(buffer, header);
  }

  /** In a message that ends a scan's partition, that partition. */
  public int generation() {
    return MessageHeader.generation(buffer, header);
  }

  public int voidTime() {
    return MessageHeader.ttl(buffer, header);
  }

  /** In a batch's reply, which row of the request this answers. */
  public int rowIndex() {
    return MessageHeader.rowIndex(buffer, header);
  }

  /** The ops lie from here to {@link #end}. */
  public int firstOp() {
    return firstOp;
  }

  public int opCount() {
    return MessageHeader.opCount(buffer, header);
  }

  public byte[] copyOps() {
    return copy(firstOp, end - firstOp);
  }

  /** Empty if the message has no field of that type. */
  public byte[] copyField(int type) {
    int field = findField(type);
    return field < 0 ? NO_BYTES : copy(Field.dataOffset(field), Field.dataLength(buffer, field));
  }

  /** Null unless the message is a scan's record. */
  public @Nullable Digest digest() {
    int field = findField(Field.DIGEST);
    return field < 0 || Field.dataLength(buffer, field) != Digest.BYTES
        ? null
        : Digest.read(buffer, Field.dataOffset(field));
  }

  /** Where a query's record stands in its index; zero in any other message. */
  public long indexValue() {
    int field = findField(Field.INDEX_VALUES);
    return field < 0 || Field.dataLength(buffer, field) != Long.BYTES
        ? 0
        : buffer.getLongLE(Field.dataOffset(field));
  }

  private byte[] copy(int offset, int length) {
    return length == 0 ? NO_BYTES : ByteBufUtil.getBytes(buffer, offset, length);
  }

  private int findField(int type) {
    for (int at = header + MessageHeader.BYTES; at < firstOp; at = Field.next(buffer, at)) {
      if (Field.type(buffer, at) == type) {
        return at;
      }
    }
    return -1;
  }
}
