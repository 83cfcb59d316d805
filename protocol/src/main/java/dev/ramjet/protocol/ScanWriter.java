package dev.ramjet.protocol;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Appends the message of a scan, a query, an ordered scan or a background job, a field at a time.
 * The caller ends with {@link #finish}, and then appends the ops.
 */
public final class ScanWriter {
  private final ByteBuf out;
  private final int message;
  private int fieldCount = 2;

  private ScanWriter(ByteBuf out, byte[] namespace, byte[] set, int flags, int ttl) {
    this.out = out;
    message = out.writerIndex();
    MessageHeader.writeRequest(out, flags, 0, ttl, 0, 0);
    Field.write(out, Field.NAMESPACE, namespace);
    Field.write(out, Field.SET, set);
  }

  /**
   * Starts a request for records. Its ops are a read for each wanted bin, or none for all.
   *
   * @param flags {@link MessageFlags#NO_BIN_DATA}, or none
   */
  public static ScanWriter reading(ByteBuf out, byte[] namespace, byte[] set, int flags) {
    return new ScanWriter(
        out, namespace, set, flags | MessageFlags.READ | MessageFlags.PARTITION_DONE, 0);
  }

  /** Starts a background job, which runs its ops on each record that it finds. */
  public static ScanWriter job(ByteBuf out, byte[] namespace, byte[] set, long id, int ttl) {
    ScanWriter writer = new ScanWriter(out, namespace, set, MessageFlags.WRITE, ttl);
    writer.field(Field.TASK_ID, Long.BYTES).writeLong(id);
    return writer;
  }

  /** Starts what a job does to one record. */
  static ScanWriter update(ByteBuf out, byte[] namespace, byte[] set, int ttl, Digest key) {
    ScanWriter writer =
        new ScanWriter(out, namespace, set, MessageFlags.WRITE | MessageFlags.UPDATE_ONLY, ttl);
    Digest.write(writer.field(Field.DIGEST, Digest.BYTES), key.first(), key.second(), key.third());
    return writer;
  }

  private ByteBuf field(int type, int dataLength) {
    fieldCount++;
    return Field.writeHeader(out, type, dataLength);
  }

  /** A packed expression; no bytes for none. */
  public ScanWriter filter(byte[] expression) {
    if (expression.length > 0) {
      field(Field.FILTER, expression.length).writeBytes(expression);
    }
    return this;
  }

  /** Zero for no limit. */
  public ScanWriter rate(int recordsPerSecond) {
    field(Field.RECORDS_PER_SECOND, Integer.BYTES).writeInt(recordsPerSecond);
    return this;
  }

  public ScanWriter limit(long records) {
    field(Field.MAX_RECORDS, Long.BYTES).writeLong(records);
    return this;
  }

  public ScanWriter where(@Nullable IndexRange range) {
    fieldCount += range == null ? 0 : range.write(out);
    return this;
  }

  /** Makes it an ordered scan, which needs no {@link #partitions}. */
  public ScanWriter keys(KeyRange range) {
    range.write(out);
    fieldCount++;
    return this;
  }

  /** Aerospike refuses either list of partitions if it is empty. */
  public ScanWriter partitions(List<ScanRequest.Partition> partitions) {
    List<ScanRequest.Partition> resumed =
        partitions.stream().filter(each -> each.resumeAfter() != null).toList();
    if (resumed.size() < partitions.size()) {
      field(Field.PARTITION_IDS, (partitions.size() - resumed.size()) * Short.BYTES);
      partitions.stream()
          .filter(each -> each.resumeAfter() == null)
          .forEach(each -> out.writeShortLE(each.id()));
    }
    if (!resumed.isEmpty()) {
      field(Field.RESUME_DIGESTS, resumed.size() * Digest.BYTES);
      for (ScanRequest.Partition partition : resumed) {
        Digest last = requireNonNull(partition.resumeAfter());
        Digest.write(out, last.first(), last.second(), last.third());
      }
    }
    if (!resumed.isEmpty() && resumed.stream().anyMatch(each -> each.resumeValue() != 0)) {
      field(Field.INDEX_VALUES, resumed.size() * Long.BYTES);
      resumed.forEach(each -> out.writeLongLE(each.resumeValue()));
    }
    return this;
  }

  public void finish(int opCount) {
    MessageHeader.setCounts(out, message, fieldCount, opCount);
  }
}
