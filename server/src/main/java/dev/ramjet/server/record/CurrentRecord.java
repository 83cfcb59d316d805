package dev.ramjet.server.record;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.VoidTime;
import dev.ramjet.server.model.value.Value;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;

/** A reusable view of the record that a request meets. It copies nothing, and starts as absent. */
public final class CurrentRecord {
  private boolean exists;
  private boolean damaged;
  private int generation;
  private int expiry;
  private long updateMillisSince2010;
  private ByteBuf setBuffer = Unpooled.EMPTY_BUFFER;
  private int setOffset;
  private int setLength;
  private ByteBuf bodyBuffer = Unpooled.EMPTY_BUFFER;
  private int bodyOffset;
  private int bodyLength;

  public void absent() {
    exists = false;
    damaged = false;
  }

  /**
   * A record that was read. {@link #inSet} and {@link #withBody} complete it.
   *
   * @param expiry a {@link VoidTime}
   */
  public CurrentRecord present(int generation, int expiry, long updateMillisSince2010) {
    exists = true;
    damaged = false;
    this.generation = generation;
    this.expiry = expiry;
    this.updateMillisSince2010 = updateMillisSince2010;
    setLength = 0;
    return this;
  }

  /** The name is empty for a record in no set. */
  public CurrentRecord inSet(ByteBuf buffer, int offset, int length) {
    setBuffer = buffer;
    setOffset = offset;
    setLength = length;
    return this;
  }

  /** A body in a format that this version does not know counts as damaged. */
  public void withBody(ByteBuf buffer, int offset, int length) {
    bodyBuffer = buffer;
    bodyOffset = offset;
    bodyLength = length;
    damaged = !RecordBody.hasKnownVersion(buffer, offset, length);
  }

  /** The key and bins are lost. Such a record can only be deleted or replaced. */
  public void withoutBody() {
    damaged = true;
  }

  public boolean exists() {
    return exists;
  }

  public boolean isDamaged() {
    return damaged;
  }

  boolean isReadable() {
    return exists && !damaged;
  }

  int generation() {
    return generation;
  }

  int expiry() {
    return expiry;
  }

  long updateMillisSince2010() {
    return updateMillisSince2010;
  }

  ByteBuf setBuffer() {
    return setBuffer;
  }

  int setOffset() {
    return setOffset;
  }

  int setLength() {
    return setLength;
  }

  ByteBuf bodyBuffer() {
    return bodyBuffer;
  }

  int bodyOffset() {
    return bodyOffset;
  }

  int bodyEnd() {
    return bodyOffset + bodyLength;
  }

  /** No bytes if none is stored. */
  public byte[] copyKey() {
    return keyLength() == 0
        ? new byte[0]
        : ByteBufUtil.getBytes(bodyBuffer, keyOffset(), keyLength());
  }

  int keyOffset() {
    return RecordBody.keyOffset(bodyOffset);
  }

  int keyLength() {
    return RecordBody.keyLength(bodyBuffer, bodyOffset);
  }

  int binCount() {
    return RecordBody.binCount(bodyBuffer, bodyOffset);
  }

  int firstBin() {
    return RecordBody.firstBin(bodyBuffer, bodyOffset);
  }

  /** The offset of a bin, or {@link #bodyEnd}. */
  int findBin(long nameHead, long nameTail) {
    int bin = firstBin();
    while (bin < bodyEnd()
        && (BinName.headOf(bodyBuffer, bin) != nameHead
            || BinName.tailOf(bodyBuffer, bin) != nameTail)) {
      bin = Op.next(bodyBuffer, bin);
    }
    return bin;
  }

  /** Nil if there is no such bin. */
  Value valueOf(BinName name) {
    int bin = findBin(name.head(), name.tail());
    return bin == bodyEnd() ? Value.Nil.NIL : BinTable.valueOf(bodyBuffer, bin);
  }

  /** Appends every bin, and returns how many. */
  int writeAllBins(ByteBuf out) {
    int firstBin = firstBin();
    out.writeBytes(bodyBuffer, firstBin, bodyEnd() - firstBin);
    return binCount();
  }
}
