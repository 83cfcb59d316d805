package dev.ramjet.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ScanRequest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * How far a scan or a {@link Query} has got. It moves past a record when the stream has handed that
 * record on, and a later scan with the same cursor goes on from there: in this process or, once
 * {@linkplain #save saved}, in any other. It names no node, so it outlives restarts and changes of
 * the cluster.
 *
 * <p>One scan at a time may use a cursor. Any thread may save it meanwhile.
 */
public final class ScanCursor {
  // | version:1 | namespace | set | hasRange:1 | range | done:512 | positions ... | crc32:4 |
  // A range is | bin | source:1 | context | type:1 | lowest | highest |, and a position a digest
  // and, with a range, an index value. Names and values start with a length of four bytes.
  private static final int VERSION = 1;
  private static final List<IndexRange.Source> SOURCES = List.of(IndexRange.Source.values());
  private static final int DONE_BYTES = Partitions.COUNT / Byte.SIZE;

  private final Query query;
  private final BitSet done = new BitSet(Partitions.COUNT);

  /** For each unfinished partition, the last record that was handed on. */
  private final @Nullable Digest[] last = new Digest[Partitions.COUNT];

  /** In a query, where in the index those records are. */
  private final long[] lastValues = new long[Partitions.COUNT];

  ScanCursor(Query query) {
    this.query = query;
  }

  /** The start of a set, or of the whole namespace if the set's name is empty. */
  public static ScanCursor start(String namespace, String set) {
    return Query.all(namespace, set).start();
  }

  /**
   * The start of one of so many parts that together hold the set, for scans that run side by side.
   * A record is in the same part in every cluster. There may be up to 4,096 parts, counted from 0.
   */
  public static ScanCursor startOfPart(String namespace, String set, int part, int parts) {
    if (part < 0 || part >= parts || parts > Partitions.COUNT) {
      throw new IllegalArgumentException(
          "there is no part %d of %d; there may be %d".formatted(part, parts, Partitions.COUNT));
    }
    ScanCursor cursor = start(namespace, set);
    cursor.done.set(0, part * Partitions.COUNT / parts);
    cursor.done.set((part + 1) * Partitions.COUNT / parts, Partitions.COUNT);
    return cursor;
  }

  /**
   * The cursor that was saved as this text.
   *
   * @throws IllegalArgumentException if the text is not all of what {@link #save} returned
   */
  public static ScanCursor restore(String saved) {
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(saved);
      ByteBuf in = Ops.view(bytes);
      int end = bytes.length - Integer.BYTES;
      if (in.getInt(end) != checksum(bytes, end) || in.readByte() != VERSION) {
        throw new IllegalArgumentException("its checksum or its version is wrong");
      }
      ScanCursor cursor = new ScanCursor(readQuery(in));
      cursor.done.or(BitSet.valueOf(in.readSlice(DONE_BYTES).nioBuffer()));
      while (in.readerIndex() < end) {
        Digest digest = Digest.read(in.readSlice(Digest.BYTES), 0);
        cursor.pass(digest, cursor.query.range == null ? 0 : in.readLong());
      }
      return cursor;
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException(
          Checks.quote(saved) + " is not a saved scan cursor, or is cut short", e);
    }
  }

  /**
   * The position as URL-safe text: under 1 KB at the start, and at most 111 KB, or for a query 155
   * KB and its values.
   */
  public synchronized String save() {
    ByteBuf out = Ops.newBuffer(2 * DONE_BYTES).writeByte(VERSION);
    writeQuery(out);
    byte[] bits = done.toByteArray();
    out.writeBytes(bits).writeZero(DONE_BYTES - bits.length);
    for (Digest digest : last) {
      if (digest != null) {
        Digest.write(out, digest.first(), digest.second(), digest.third());
        if (query.range != null) {
          out.writeLong(lastValues[Partitions.of(digest.first())]);
        }
      }
    }
    out.writeInt(checksum(out.array(), out.writerIndex()));
    return UTF_8.decode(Base64.getUrlEncoder().withoutPadding().encode(out.nioBuffer())).toString();
  }

  /** Whether a scan has reached the end. */
  public synchronized boolean isDone() {
    return done.cardinality() == Partitions.COUNT;
  }

  Query query() {
    return query;
  }

  synchronized List<ScanRequest.Partition> remaining() {
    return IntStream.range(0, Partitions.COUNT)
        .filter(id -> !done.get(id))
        .mapToObj(id -> new ScanRequest.Partition(id, last[id], lastValues[id]))
        .toList();
  }

  synchronized void pass(Digest record, long indexValue) {
    lastValues[Partitions.of(record.first())] = indexValue;
    last[Partitions.of(record.first())] = record;
  }

  synchronized void finish(BitSet partitions) {
    done.or(partitions);
    partitions.stream().forEach(id -> last[id] = null);
  }

  private void writeQuery(ByteBuf out) {
    IndexRange range = query.range;
    writeRun(out, query.namespace.getBytes(UTF_8));
    writeRun(out, query.set.getBytes(UTF_8)).writeBoolean(range != null);
    if (range != null) {
      writeRun(out, range.bin()).writeByte(SOURCES.indexOf(range.source()));
      writeRun(out, range.context()).writeByte(range.type());
      writeRun(writeRun(out, range.lowest()), range.highest());
    }
  }

  private static Query readQuery(ByteBuf in) {
    return new Query(
        new String(readRun(in), UTF_8),
        new String(readRun(in), UTF_8),
        in.readBoolean()
            ? new IndexRange(
                readRun(in),
                SOURCES.get(in.readByte()),
                readRun(in),
                in.readByte(),
                readRun(in),
                readRun(in))
            : null);
  }

  private static ByteBuf writeRun(ByteBuf out, byte[] bytes) {
    return out.writeInt(bytes.length).writeBytes(bytes);
  }

  private static byte[] readRun(ByteBuf in) {
    return ByteBufUtil.getBytes(in.readSlice(in.readInt()));
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
