package dev.ramjet.cluster.stream;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Stamp;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a primary's messages into frames, and reads them.
 *
 * <pre>
 * 0         8        20      21
 * | through | commit | urgent | type:1, then the arguments in order | ...
 * </pre>
 *
 * Every write up to the sequence number {@code through} is in this frame or an earlier one. Every
 * write up to the stamp {@code commit} is on all in-sync copies. An urgent frame is answered on
 * arrival, and again when it is flushed.
 */
public final class ToBackupCodec implements ToBackup {
  private static final int HEADER_BYTES = 21;
  private static final int OPEN = 1;
  private static final int ASK_REPORT = 2;
  private static final int WIPE = 3;
  private static final int VERSION = 4;
  private static final int SETTLE = 5;
  private static final int CLOSE = 6;
  private static final int FETCH = 7;
  private static final int EVICTED = 8;
  private static final int WAS_READ = 9;

  private static final int MOST_HINT_BYTES = 16 << 10;

  /** The start of a frame. */
  public record Header(long through, Stamp commit, boolean urgent) {
    public static Header read(ByteBuf in) {
      return new Header(in.readLong(), Fields.readStamp(in), in.readBoolean());
    }
  }

  private final ByteBufAllocator allocator;
  private @Nullable ByteBuf frame;
  private int usualBytes = 256;
  private int hintBytes;

  public ToBackupCodec(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  /** How much is gathered. */
  public int bytes() {
    return frame == null ? 0 : frame.writerIndex();
  }

  /** Word of reads is not worth a frame of its own until there is much of it. */
  public boolean isWorthSending() {
    return bytes() > HEADER_BYTES + hintBytes || hintBytes > MOST_HINT_BYTES;
  }

  /** Hands over what is gathered, which may be no message at all. */
  public ByteBuf finish(Header header) {
    ByteBuf out = frame();
    int end = out.writerIndex();
    Fields.writeStamp(out.writerIndex(0).writeLong(header.through()), header.commit())
        .writeBoolean(header.urgent());
    usualBytes = Math.clamp(Math.max(end, usualBytes / 2), 256, 64 << 10);
    frame = null;
    hintBytes = 0;
    return out.writerIndex(end);
  }

  public void discard() {
    ReferenceCountUtil.release(frame);
    frame = null;
    hintBytes = 0;
  }

  private ByteBuf frame() {
    if (frame == null) {
      frame = allocator.directBuffer(usualBytes).writerIndex(HEADER_BYTES);
    }
    return frame;
  }

  @Override
  public void open(
      int session,
      int partition,
      int epoch,
      Stamp primaryMark,
      Stamp oldestUsefulMark,
      Stamp copiedThrough) {
    ByteBuf out = frame().writeByte(OPEN).writeInt(session).writeShort(partition).writeInt(epoch);
    Fields.writeStamp(Fields.writeStamp(out, primaryMark), oldestUsefulMark);
    Fields.writeStamp(out, copiedThrough);
  }

  @Override
  public void askReport(int session) {
    frame().writeByte(ASK_REPORT).writeInt(session);
  }

  @Override
  public void wipe(int partition, Stamp stamp) {
    Fields.writeStamp(frame().writeByte(WIPE).writeShort(partition), stamp);
  }

  @Override
  public void version(Version version) {
    version.write(frame().writeByte(VERSION));
  }

  @Override
  public void settle(int partition) {
    frame().writeByte(SETTLE).writeShort(partition);
  }

  @Override
  public void close(int partition) {
    frame().writeByte(CLOSE).writeShort(partition);
  }

  @Override
  public void fetch(int request, Digest key) {
    Fields.writeDigest(frame().writeByte(FETCH).writeInt(request), key);
  }

  @Override
  public void evicted(int request, boolean isGone) {
    frame().writeByte(EVICTED).writeInt(request).writeBoolean(isGone);
  }

  @Override
  public void wasRead(Digest key) {
    int start = frame().writerIndex();
    hintBytes += Fields.writeDigest(frame().writeByte(WAS_READ), key).writerIndex() - start;
  }

  /** Reads the next message as a call. */
  public static void read(ByteBuf in, Version scratch, ToBackup to) {
    int type = in.readByte();
    switch (type) {
      case OPEN ->
          to.open(
              in.readInt(),
              in.readUnsignedShort(),
              in.readInt(),
              Fields.readStamp(in),
              Fields.readStamp(in),
              Fields.readStamp(in));
      case ASK_REPORT -> to.askReport(in.readInt());
      case WIPE -> to.wipe(in.readUnsignedShort(), Fields.readStamp(in));
      case VERSION -> to.version(scratch.read(in));
      case SETTLE -> to.settle(in.readUnsignedShort());
      case CLOSE -> to.close(in.readUnsignedShort());
      case FETCH -> to.fetch(in.readInt(), Fields.readDigest(in, new Digest()));
      case EVICTED -> to.evicted(in.readInt(), in.readBoolean());
      case WAS_READ -> to.wasRead(Fields.readDigest(in, new Digest()));
      default -> throw new IndexOutOfBoundsException("message type " + type);
    }
  }
}
