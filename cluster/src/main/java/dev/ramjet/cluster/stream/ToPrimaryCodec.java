package dev.ramjet.cluster.stream;

import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.Stamp;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a backup's messages into frames, and reads them. Each is its type, then its arguments in
 * order.
 */
@SuppressWarnings("EnumOrdinal")
public final class ToPrimaryCodec implements ToPrimary {
  private static final RecordKind[] KINDS = RecordKind.values();
  private static final Room[] ROOMS = Room.values();
  private static final int ACK = 1;
  private static final int OPENED = 2;
  private static final int NEEDS_COPY = 3;
  private static final int HOLDS = 4;
  private static final int NEWEST = 5;
  private static final int PAGE_END = 6;
  private static final int REFUSE = 7;
  private static final int FETCHED = 8;
  private static final int DAMAGED = 9;
  private static final int EVICT = 10;
  private static final int WAS_READ = 11;

  private final ByteBufAllocator allocator;
  private @Nullable ByteBuf frame;

  public ToPrimaryCodec(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  /** Hands over what is gathered, if anything. */
  public @Nullable ByteBuf finish() {
    ByteBuf out = frame;
    frame = null;
    return out;
  }

  private ByteBuf begin(int type) {
    if (frame == null) {
      frame = allocator.directBuffer();
    }
    return frame.writeByte(type);
  }

  @Override
  public void ack(long receivedThrough, long flushedThrough, int mapVersion, Room room) {
    begin(ACK)
        .writeLong(receivedThrough)
        .writeLong(flushedThrough)
        .writeInt(mapVersion)
        .writeByte(room.ordinal());
  }

  @Override
  public void opened(int session, int partition, Stamp mark) {
    Fields.writeStamp(begin(OPENED).writeInt(session).writeShort(partition), mark);
  }

  @Override
  public void needsCopy(int session, int partition) {
    begin(NEEDS_COPY).writeInt(session).writeShort(partition);
  }

  @Override
  public void holds(int session, Digest key, RecordKind kind, Stamp stamp) {
    Fields.writeStamp(
        Fields.writeDigest(begin(HOLDS).writeInt(session), key).writeByte(kind.ordinal()), stamp);
  }

  @Override
  public void newest(int session, int partition, Stamp stamp) {
    Fields.writeStamp(begin(NEWEST).writeInt(session).writeShort(partition), stamp);
  }

  @Override
  public void pageEnd(int session, boolean isLast) {
    begin(PAGE_END).writeInt(session).writeBoolean(isLast);
  }

  @Override
  public void refuse(int session, int partition) {
    begin(REFUSE).writeInt(session).writeShort(partition);
  }

  @Override
  public void fetched(int request, @Nullable Version version) {
    ByteBuf out = begin(FETCHED).writeInt(request).writeBoolean(version != null);
    if (version != null) {
      version.write(out);
    }
  }

  @Override
  public void damaged(Digest key) {
    Fields.writeDigest(begin(DAMAGED), key);
  }

  @Override
  public void evict(int request, Digest key, Stamp version, boolean isAwaited) {
    Fields.writeStamp(Fields.writeDigest(begin(EVICT).writeInt(request), key), version)
        .writeBoolean(isAwaited);
  }

  @Override
  public void wasRead(Digest key) {
    Fields.writeDigest(begin(WAS_READ), key);
  }

  /** Reads the next message as a call. */
  public static void read(ByteBuf in, ToPrimary to) {
    int type = in.readByte();
    switch (type) {
      case ACK -> to.ack(in.readLong(), in.readLong(), in.readInt(), ROOMS[in.readByte()]);
      case OPENED -> to.opened(in.readInt(), in.readUnsignedShort(), Fields.readStamp(in));
      case NEEDS_COPY -> to.needsCopy(in.readInt(), in.readUnsignedShort());
      case HOLDS ->
          to.holds(
              in.readInt(),
              Fields.readDigest(in, new Digest()),
              KINDS[in.readByte()],
              Fields.readStamp(in));
      case NEWEST -> to.newest(in.readInt(), in.readUnsignedShort(), Fields.readStamp(in));
      case PAGE_END -> to.pageEnd(in.readInt(), in.readBoolean());
      case REFUSE -> to.refuse(in.readInt(), in.readUnsignedShort());
      case FETCHED -> to.fetched(in.readInt(), in.readBoolean() ? new Version().read(in) : null);
      case DAMAGED -> to.damaged(Fields.readDigest(in, new Digest()));
      case EVICT ->
          to.evict(
              in.readInt(),
              Fields.readDigest(in, new Digest()),
              Fields.readStamp(in),
              in.readBoolean());
      case WAS_READ -> to.wasRead(Fields.readDigest(in, new Digest()));
      default -> throw new IndexOutOfBoundsException("message type " + type);
    }
  }
}
