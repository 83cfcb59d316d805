package dev.ramjet.server.client;

import dev.ramjet.protocol.Frame;
import io.netty.buffer.ByteBuf;
import java.util.zip.Deflater;

/**
 * Compresses one shard's replies to the clients that ask for it. They take a plain frame as well,
 * so it leaves alone those that would gain nothing, or would hold up the shard for too long.
 */
final class ReplyDeflater {
  private static final int FEWEST_BYTES = 256;
  private static final int MOST_BYTES = 512 << 10;
  private static final int OVERHEAD_BYTES = Frame.HEADER_BYTES + Long.BYTES;

  private final Deflater zlib = new Deflater(Deflater.BEST_SPEED);

  /** Replaces the finished frame that runs from an offset to the writer index. */
  void compress(ByteBuf out, int frame) {
    int end = out.writerIndex();
    int plainBytes = end - frame;
    if (plainBytes < FEWEST_BYTES || plainBytes > MOST_BYTES) {
      return;
    }
    int room = plainBytes - OVERHEAD_BYTES;
    ByteBuf data = out.alloc().directBuffer(room);
    zlib.setInput(out.nioBuffer(frame, plainBytes));
    zlib.finish();
    int dataBytes = zlib.deflate(data.nioBuffer(0, room));
    if (zlib.finished()) {
      Frame.begin(out.writerIndex(frame));
      out.writeLong(plainBytes).writeBytes(data, 0, dataBytes);
      Frame.finish(out, frame, Frame.TYPE_COMPRESSED_MESSAGE);
    }
    zlib.reset();
    data.release();
  }
}
