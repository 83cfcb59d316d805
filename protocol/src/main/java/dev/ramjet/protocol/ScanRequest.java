package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a scan, a query, an ordered scan or a background job asks for. Immutable, and independent of
 * the buffer that it was read from.
 */
public final class ScanRequest {
  /**
   * A partition to read: from its start, or after the last record that the client received.
   *
   * @param resumeValue in a query, the index value that came with that record
   */
  public record Partition(int id, @Nullable Digest resumeAfter, long resumeValue) {
    public Partition(int id, @Nullable Digest resumeAfter) {
      this(id, resumeAfter, 0);
    }
  }

  private static final Refusal BAD_JOB = Refusal.invalid("a background job needs an id and ops");
  private static final Refusal TWO_RANGES =
      Refusal.invalid("a range of keys needs a set, and goes with no other range or job");
  private static final Refusal WITHOUT_PARTITIONS =
      Refusal.unsupported("scans that name no partitions");
  private static final Refusal BAD_FIELD = Refusal.invalid("a scan field has the wrong size");
  private static final Refusal BAD_PARTITION =
      Refusal.invalid("a scan names a partition twice, or one that does not exist");
  private static final Refusal NOT_A_NAMED_READ =
      Refusal.invalid("a scan has an op that is not a read of a named bin");

  private final byte[] namespace;
  private final byte[] set;
  private final BitSet fresh = new BitSet();
  private final List<Partition> resumed;
  private final @Nullable IndexRange range;
  private final @Nullable KeyRange keys;
  private final boolean isJob;
  private final long taskId;
  private final int ttl;
  private final int heldBytes;
  private final long maxRecords;
  private final long recordsPerSecond;
  private final boolean wantsNoBins;
  private final byte[] filter;
  private final byte[] ops;
  private final int opCount;
  private final Set<BinName> wantedBins = new HashSet<>();

  /** Copies a {@link Request.Kind#SCAN} that parsed. */
  public ScanRequest(Request request) {
    this(request, 0);
  }

  /**
   * The same, at no more than a pace.
   *
   * @param mostPerSecond in records; 0 for no limit
   */
  public ScanRequest(Request request, long mostPerSecond) {
    ByteBuf buffer = request.buffer();
    namespace = ByteBufUtil.getBytes(buffer, request.namespaceOffset(), request.namespaceLength());
    set = ByteBufUtil.getBytes(buffer, request.setOffset(), request.setLength());
    resumed = readResumed(request);
    addFresh(request, fresh);
    range = IndexRange.of(request);
    keys = KeyRange.of(request);
    isJob = request.has(MessageFlags.WRITE);
    ByteBuf task = request.fieldData(Field.TASK_ID);
    taskId = task == null ? 0 : task.readLong();
    ttl = request.ttl();
    heldBytes =
        request.filterLength()
            + request.opsBytes()
            + dataLength(request, Field.INDEX_RANGE)
            + dataLength(request, Field.KEY_RANGE);
    ByteBuf limit = request.fieldData(Field.MAX_RECORDS);
    long sentLimit = limit == null || isJob ? 0 : limit.readLong();
    maxRecords = sentLimit > 0 ? sentLimit : Long.MAX_VALUE;
    ByteBuf rate = request.fieldData(Field.RECORDS_PER_SECOND);
    recordsPerSecond =
        LongStream.of(mostPerSecond, rate == null ? 0 : rate.readUnsignedInt())
            .filter(pace -> pace > 0)
            .min()
            .orElse(0);
    wantsNoBins = isJob || request.has(MessageFlags.NO_BIN_DATA);
    filter = ByteBufUtil.getBytes(buffer, request.filterOffset(), request.filterLength());
    ops = ByteBufUtil.getBytes(buffer, request.firstOp(), request.opsBytes());
    opCount = request.opCount();
    for (int i = 0, op = request.firstOp(); !isJob && i < opCount; i++, op = Op.next(buffer, op)) {
      wantedBins.add(BinName.of(buffer, op));
    }
  }

  /**
   * Appends a request for the same records and bins, for a node that is told the partitions apart.
   */
  public void writeSelection(ByteBuf out) {
    ScanWriter writer =
        ScanWriter.reading(out, namespace, set, wantsNoBins ? MessageFlags.NO_BIN_DATA : 0)
            .filter(filter)
            .where(range);
    (keys == null ? writer.partitions(List.of(new Partition(0, null))) : writer.keys(keys))
        .finish(isJob ? 0 : opCount);
    out.writeBytes(ops, 0, isJob ? 0 : ops.length);
  }

  /** Appends a job's write to one record, which has to match still when it is written. */
  public void writeUpdate(ByteBuf out, byte[] setOfRecord, Digest key) {
    ScanWriter.update(out, namespace, setOfRecord, ttl, key)
        .filter(filter)
        .where(range)
        .finish(opCount);
    out.writeBytes(ops);
  }

  static @Nullable Refusal check(Request request) {
    if (!isAbsentOrSized(request, Field.MAX_RECORDS, Long.BYTES)
        || !isAbsentOrSized(request, Field.TASK_ID, Long.BYTES)
        || !isAbsentOrSized(request, Field.RECORDS_PER_SECOND, Integer.BYTES)) {
      return BAD_FIELD;
    }
    boolean isJob = request.has(MessageFlags.WRITE);
    boolean isOrdered = request.findField(Field.KEY_RANGE) >= 0;
    if (isOrdered && (isJob || request.hasRange() || request.setLength() == 0)) {
      return TWO_RANGES;
    }
    Refusal refusal = checkPartitions(request, isJob || isOrdered);
    if (refusal == null && isOrdered) {
      refusal = KeyRange.check(request);
    }
    return refusal != null ? refusal : isJob ? checkJob(request) : checkOps(request);
  }

  private static @Nullable Refusal checkJob(Request request) {
    return request.findField(Field.TASK_ID) < 0 || request.opCount() == 0 ? BAD_JOB : null;
  }

  private static @Nullable Refusal checkPartitions(Request request, boolean needsNone) {
    int idBytes = dataLength(request, Field.PARTITION_IDS);
    int digestBytes = dataLength(request, Field.RESUME_DIGESTS);
    if (!needsNone && (!request.has(MessageFlags.PARTITION_DONE) || idBytes + digestBytes == 0)) {
      return WITHOUT_PARTITIONS;
    }
    if (idBytes % Short.BYTES != 0
        || digestBytes % Digest.BYTES != 0
        || !isAbsentOrSized(request, Field.INDEX_VALUES, digestBytes / Digest.BYTES * Long.BYTES)) {
      return BAD_FIELD;
    }
    int count = idBytes / Short.BYTES + digestBytes / Digest.BYTES;
    if (count > Partitions.COUNT) {
      return BAD_PARTITION;
    }
    BitSet seen = new BitSet();
    addFresh(request, seen);
    readResumed(request).forEach(partition -> seen.set(partition.id()));
    return seen.length() > Partitions.COUNT || seen.cardinality() < count ? BAD_PARTITION : null;
  }

  private static @Nullable Refusal checkOps(Request request) {
    ByteBuf buffer = request.buffer();
    for (int i = 0, op = request.firstOp(); i < request.opCount(); i++, op = Op.next(buffer, op)) {
      boolean isNamedRead = Op.code(buffer, op) == Op.READ && Op.nameLength(buffer, op) > 0;
      Refusal refusal = isNamedRead ? BinName.check(buffer, op) : NOT_A_NAMED_READ;
      if (refusal != null) {
        return refusal;
      }
    }
    return null;
  }

  private static int dataLength(Request request, int fieldType) {
    int field = request.findField(fieldType);
    return field < 0 ? 0 : Field.dataLength(request.buffer(), field);
  }

  private static boolean isAbsentOrSized(Request request, int fieldType, int bytes) {
    return request.findField(fieldType) < 0 || dataLength(request, fieldType) == bytes;
  }

  private static List<Partition> readResumed(Request request) {
    ByteBuf buffer = request.buffer();
    List<Partition> partitions = new ArrayList<>();
    int digests = request.findField(Field.RESUME_DIGESTS);
    if (digests >= 0) {
      ByteBuf values = request.fieldData(Field.INDEX_VALUES);
      int end = Field.next(buffer, digests);
      for (int at = Field.dataOffset(digests); at < end; at += Digest.BYTES) {
        Digest digest = Digest.read(buffer, at);
        partitions.add(
            new Partition(
                Partitions.of(digest.first()), digest, values == null ? 0 : values.readLongLE()));
      }
    }
    return Collections.unmodifiableList(partitions);
  }

  /** A stock client lists thousands for the shortest query, mostly in runs. */
  private static void addFresh(Request request, BitSet partitions) {
    int field = request.findField(Field.PARTITION_IDS);
    if (field < 0) {
      return;
    }
    ByteBuf buffer = request.buffer();
    int from = 0;
    int to = 0;
    for (int at = Field.dataOffset(field), end = Field.next(buffer, field);
        at < end;
        at += Short.BYTES, to++) {
      int id = buffer.getUnsignedShortLE(at);
      if (id != to) {
        partitions.set(from, to);
        from = to = id;
      }
    }
    partitions.set(from, to);
  }

  public byte[] namespace() {
    return namespace.clone();
  }

  /** Empty for a scan of the whole namespace. */
  public byte[] set() {
    return set.clone();
  }

  /** The packed expression that records must pass, or no bytes. */
  public ByteBuf filter() {
    return Unpooled.wrappedBuffer(filter).asReadOnly();
  }

  public int filterBytes() {
    return filter.length;
  }

  /** The length of its parts that can be long, but for the partitions. */
  public int heldBytes() {
    return heldBytes;
  }

  public @Nullable IndexRange range() {
    return range;
  }

  /** Null unless it is an ordered scan. */
  public @Nullable KeyRange keys() {
    return keys;
  }

  public boolean isJob() {
    return isJob;
  }

  /** The number that the client has given it. */
  public long taskId() {
    return taskId;
  }

  /** Those that it names, to resume or not. A job or an ordered scan needs none. */
  public BitSet partitionSet() {
    BitSet all = (BitSet) fresh.clone();
    resumed.forEach(partition -> all.set(partition.id()));
    return all;
  }

  public List<Partition> resumed() {
    return resumed;
  }

  /** None twice, and those to resume first. */
  public List<Partition> partitions() {
    return Stream.concat(resumed.stream(), fresh.stream().mapToObj(id -> new Partition(id, null)))
        .toList();
  }

  /** {@link Long#MAX_VALUE} if there is no limit. Clients take a shorter page for the last one. */
  public long maxRecords() {
    return maxRecords;
  }

  /** Zero if there is no limit. */
  public long recordsPerSecond() {
    return recordsPerSecond;
  }

  /** Whether only keys and metadata are wanted, whatever bins are named. */
  public boolean wantsNoBins() {
    return wantsNoBins;
  }

  /** Whether only the bins that pass {@link #selects} are wanted, rather than all. */
  public boolean namesBins() {
    return !wantedBins.isEmpty();
  }

  public int binCount() {
    return opCount;
  }

  public boolean selects(BinName name) {
    return wantedBins.contains(name);
  }
}
