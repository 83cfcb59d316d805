package dev.ramjet.server.command;

import static dev.ramjet.storage.support.Invariant.invariant;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.namespace.Namespace;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One window of a scan or a query, as it is asked of a primary, which may be another node. Nothing
 * is held between windows, so the next may be fetched wherever its partitions are then.
 */
record ScanWindow(ScanRequest request, Stretch stretch, int mostRecords) {
  /**
   * What a window held.
   *
   * @param messages one for each record; whoever takes the result releases them
   * @param progress for {@link Stretch#after}; null if it got no further
   * @param served if it got no further: the partitions that were not the reason
   */
  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  record Result(
      ByteBuf messages,
      int records,
      byte @Nullable [] progress,
      BitSet served,
      @Nullable Refusal failure) {
    static Result stuck(@Nullable Refusal reason) {
      return new Result(Unpooled.EMPTY_BUFFER, 0, null, new BitSet(), reason);
    }

    static Result stuckBut(BitSet served) {
      return new Result(Unpooled.EMPTY_BUFFER, 0, null, served, null);
    }

    /** The reason of a failure goes in the envelope. */
    void write(ByteBuf out) {
      out.writeInt(records).writeByte(failure == null ? 0 : failure.code().code());
      writeBytes(
          out.writeBoolean(progress == null), progress == null ? served.toByteArray() : progress);
      out.writeBytes(messages);
      messages.release();
    }

    static Result read(ByteBuf in, String reason) {
      int records = in.readInt();
      ResultCode code = ResultCode.of(in.readUnsignedByte());
      boolean isStuck = in.readBoolean();
      byte[] progress = readBytes(in);
      Refusal failure = code == ResultCode.OK ? null : new Refusal(code, reason);
      return isStuck
          ? new Result(Unpooled.EMPTY_BUFFER, 0, null, BitSet.valueOf(progress), failure)
          : new Result(in.copy(), records, progress, new BitSet(), failure);
    }
  }

  /** As the count of records, the stretch, and a message that says which records and bins. */
  void write(ByteBuf out) {
    stretch.write(out.writeInt(mostRecords));
    request.writeSelection(out);
  }

  static ScanWindow read(ByteBuf in) {
    int mostRecords = in.readInt();
    Stretch stretch = Stretch.read(in);
    Request selection = new Request();
    invariant(
        selection.parse(in, in.readerIndex(), in.readableBytes()) == null,
        "a node relays a scan that it should have refused");
    return new ScanWindow(new ScanRequest(selection), stretch, mostRecords);
  }

  static void writeBytes(ByteBuf out, byte[] bytes) {
    out.writeInt(bytes.length).writeBytes(bytes);
  }

  static byte[] readBytes(ByteBuf in) {
    return ByteBufUtil.getBytes(in.readSlice(in.readInt()));
  }

  void fetch(Workbench owner, Namespace namespace, Consumer<Result> then) {
    new WindowFetch(this, owner, namespace, true, then).start();
  }
}
