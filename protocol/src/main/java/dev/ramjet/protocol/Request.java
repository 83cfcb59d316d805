package dev.ramjet.protocol;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * A reusable view of one request message, or of one row of a batch.
 *
 * <p>It copies nothing, so the buffer must outlive the view's use. Offsets are absolute, and an
 * absent field has length zero. One thread at a time uses a view; only {@link #parse} and {@link
 * BatchCursor#next} change it.
 *
 * <p>Parsing proves that every field and op lies within the message, and that nothing unsupported
 * is asked for. It leaves bin values to {@link ValueValidator}, and does not look into expressions.
 */
public final class Request {
  public static final int MAX_SET_NAME_BYTES = 63;
  public static final int MAX_EXPRESSION_BYTES = 1 << 20;

  /** The protocol has no command code: the kind follows from the flags and the fields. */
  public enum Kind {
    RECORD,
    BATCH,
    SCAN
  }

  static final int MALFORMED = -1;

  private static final Refusal CUT_SHORT =
      Refusal.invalid("the header, a field or an op runs past the end of the message");
  private static final Refusal TRAILING_BYTES = Refusal.invalid("bytes follow the last op");
  private static final Refusal NO_NAMESPACE = Refusal.invalid("no namespace is named");
  private static final Refusal SET_NAME_TOO_LONG =
      Refusal.invalid("the set name is longer than " + MAX_SET_NAME_BYTES + " bytes");
  private static final Refusal BAD_DIGEST = Refusal.invalid("the digest is not 20 bytes");
  private static final Refusal BAD_USER_KEY =
      Refusal.invalid("the user key is not a number, a string or a blob");
  private static final Refusal UNKNOWN_OP = Refusal.invalid("an op has an unknown code");
  private static final Refusal BAD_FILTER =
      Refusal.invalid("a filter is empty, or longer than " + MAX_EXPRESSION_BYTES + " bytes");
  private static final Refusal TRANSACTIONS = Refusal.unsupported("multi-record transactions");
  private static final Refusal FUNCTIONS = Refusal.unsupported("user-defined functions");
  private static final Refusal NEWER_QUERIES =
      Refusal.unsupported("queries by index name or expression");
  private static final Refusal STRING_OPS = Refusal.unsupported("string ops");

  private ByteBuf buffer = Unpooled.EMPTY_BUFFER;
  private Kind kind = Kind.RECORD;
  private @Nullable Refusal refusal;
  private int flags;
  private int generation;
  private int ttl;
  private int namespaceOffset;
  private int namespaceLength;
  private int setOffset;
  private int setLength;
  private int userKeyOffset;
  private int userKeyLength;
  private int filterOffset;
  private int filterLength;
  private int digestOffset;
  private int firstField;
  private int firstOp;
  private int opCount;
  private int opsBytes;
  private boolean hasRange;
  private boolean isBatchRow;
  private int rowIndex;

  /**
   * Points this view at the body of a message frame.
   *
   * @return why the request cannot be served, or null. After a refusal only {@link #kind} and
   *     {@link #rowIndex} mean anything, which is enough to answer it.
   */
  public @Nullable Refusal parse(ByteBuf buffer, int offset, int length) {
    kind = Kind.RECORD;
    isBatchRow = false;
    rowIndex = 0;
    if (length < MessageHeader.BYTES) {
      return CUT_SHORT;
    }
    start(
        buffer,
        MessageHeader.flags(buffer, offset),
        MessageHeader.generation(buffer, offset),
        MessageHeader.ttl(buffer, offset));
    int end =
        readFieldsAndOps(
            offset + MessageHeader.BYTES,
            offset + length,
            MessageHeader.fieldCount(buffer, offset),
            MessageHeader.opCount(buffer, offset));
    if (has(MessageFlags.BATCH)) {
      kind = Kind.BATCH;
    } else if (digestOffset == 0 && end != MALFORMED) {
      kind = Kind.SCAN;
    }
    if (end != offset + length) {
      return end == MALFORMED ? CUT_SHORT : TRAILING_BYTES;
    }
    if (kind == Kind.BATCH) {
      return refusal;
    }
    Refusal found = refusalOfOneNamespace();
    return found == null && kind == Kind.SCAN ? ScanRequest.check(this) : found;
  }

  void start(ByteBuf buffer, int flags, int generation, int ttl) {
    this.buffer = buffer;
    this.flags = flags;
    this.generation = generation;
    this.ttl = ttl;
    refusal = has(MessageFlags.TRANSACTION) ? TRANSACTIONS : null;
    namespaceOffset = namespaceLength = 0;
    setOffset = setLength = 0;
    userKeyOffset = userKeyLength = 0;
    filterOffset = filterLength = 0;
    digestOffset = 0;
    hasRange = false;
  }

  /**
   * Returns the offset after the last op, or {@link #MALFORMED}. It walks on past what it refuses,
   * because the next row of a batch starts there.
   */
  int readFieldsAndOps(int offset, int end, int fieldCount, int opCount) {
    int at = offset;
    firstField = at;
    for (int i = 0; i < fieldCount; i++, at = Field.next(buffer, at)) {
      if (!Field.fits(buffer, at, end)) {
        if (i < fieldCount - 1 || !isOverstatedBatch(at, end)) {
          return MALFORMED;
        }
        at = end;
        break;
      }
      readField(Field.type(buffer, at), Field.dataOffset(at), Field.dataLength(buffer, at));
    }
    firstOp = at;
    this.opCount = opCount;
    for (int i = 0; i < opCount; i++, at = Op.next(buffer, at)) {
      if (!Op.fits(buffer, at, end)) {
        return MALFORMED;
      }
      checkOpCode(Op.code(buffer, at));
    }
    opsBytes = at - firstOp;
    return at;
  }

  /** The Java client counts the fields before a batch's rows, such as a filter, in their length. */
  private boolean isOverstatedBatch(int field, int end) {
    return Field.dataOffset(field) <= end
        && Field.type(buffer, field) == Field.BATCH
        && Field.next(buffer, field) == end + (field - firstField);
  }

  private void readField(int type, int offset, int length) {
    switch (type) {
      case Field.NAMESPACE -> {
        namespaceOffset = offset;
        namespaceLength = length;
      }
      case Field.SET -> {
        setOffset = offset;
        setLength = length;
        refuse(length > MAX_SET_NAME_BYTES ? SET_NAME_TOO_LONG : null);
      }
      case Field.USER_KEY -> {
        userKeyOffset = offset;
        userKeyLength = length;
        refuse(length > 0 && isUserKey(buffer.getByte(offset), length - 1) ? null : BAD_USER_KEY);
      }
      case Field.FILTER -> {
        filterOffset = offset;
        filterLength = length;
        refuse(length > 0 && length <= MAX_EXPRESSION_BYTES ? null : BAD_FILTER);
      }
      case Field.DIGEST -> {
        digestOffset = offset;
        refuse(length == Digest.BYTES ? null : BAD_DIGEST);
      }
      case Field.INDEX_RANGE -> hasRange = true;
      default -> refuse(unsupportedFeatureOf(type));
    }
  }

  /** Whether a value of this type and length can be a key. */
  public static boolean isUserKey(int type, int length) {
    return switch (type) {
      case ValueType.INTEGER, ValueType.DOUBLE -> length == Long.BYTES;
      case ValueType.STRING, ValueType.BLOB -> true;
      default -> false;
    };
  }

  /** Unknown fields are skipped, as clients expect. Skipping these would change the answer. */
  private static @Nullable Refusal unsupportedFeatureOf(int fieldType) {
    return switch (fieldType) {
      case Field.RECORD_VERSION, Field.TRANSACTION_ID, Field.TRANSACTION_DEADLINE -> TRANSACTIONS;
      case Field.UDF_MODULE, Field.UDF_FUNCTION, Field.UDF_ARGUMENTS, Field.UDF_KIND -> FUNCTIONS;
      case Field.INDEX_NAME, Field.INDEX_EXPRESSION, Field.QUERY_BIN_LIST -> NEWER_QUERIES;
      default -> null;
    };
  }

  private void checkOpCode(int code) {
    if (code == 0 || code == Op.UNASSIGNED_CODE || code > Op.HIGHEST_CODE) {
      refuse(UNKNOWN_OP);
    } else if (code > Op.SKETCH_MODIFY) {
      refuse(STRING_OPS);
    }
  }

  /** Keeps the first reason found. */
  private void refuse(@Nullable Refusal reason) {
    if (refusal == null) {
      refusal = reason;
    }
  }

  /** The verdict on anything but a batch's outer message, whose rows name their own namespaces. */
  @Nullable Refusal refusalOfOneNamespace() {
    refuse(namespaceLength == 0 ? NO_NAMESPACE : null);
    refuse(hasRange ? IndexRange.check(this) : null);
    return refusal;
  }

  /** Becomes a row that has its own index and digest, and all else from an already parsed one. */
  void pointAtRow(Request parsed, int rowIndex, int digestOffset) {
    buffer = parsed.buffer;
    kind = Kind.RECORD;
    flags = parsed.flags;
    generation = parsed.generation;
    ttl = parsed.ttl;
    namespaceOffset = parsed.namespaceOffset;
    namespaceLength = parsed.namespaceLength;
    setOffset = parsed.setOffset;
    setLength = parsed.setLength;
    userKeyOffset = parsed.userKeyOffset;
    userKeyLength = parsed.userKeyLength;
    filterOffset = parsed.filterOffset;
    filterLength = parsed.filterLength;
    firstField = parsed.firstField;
    firstOp = parsed.firstOp;
    opCount = parsed.opCount;
    opsBytes = parsed.opsBytes;
    hasRange = parsed.hasRange;
    isBatchRow = true;
    this.rowIndex = rowIndex;
    this.digestOffset = digestOffset;
  }

  /** Gives a row its batch's filter, unless it has one of its own. */
  void inheritFilter(int offset, int length) {
    if (filterLength == 0) {
      filterOffset = offset;
      filterLength = length;
    }
  }

  /** Appends a request on one record as a message of its own, even if it is a batch's row. */
  public void writeAlone(ByteBuf out) {
    boolean inheritsFilter = filterLength > 0 && findField(Field.FILTER) < 0;
    int fieldCount = (isBatchRow ? 1 : 0) + (inheritsFilter ? 1 : 0);
    for (int field = firstField; field < firstOp; field = Field.next(buffer, field)) {
      fieldCount++;
    }
    MessageHeader.writeRequest(
        out, flags & ~MessageFlags.BATCH, generation, ttl, fieldCount, opCount);
    out.writeBytes(buffer, firstField, firstOp - firstField);
    if (isBatchRow) {
      Field.write(out, Field.DIGEST, buffer, digestOffset, Digest.BYTES);
    }
    if (inheritsFilter) {
      Field.write(out, Field.FILTER, buffer, filterOffset, filterLength);
    }
    out.writeBytes(buffer, firstOp, opsBytes);
  }

  /** The offset of the first field of a type, or -1. */
  int findField(int type) {
    for (int field = firstField; field < firstOp; field = Field.next(buffer, field)) {
      if (Field.type(buffer, field) == type) {
        return field;
      }
    }
    return -1;
  }

  /** The data of the first field of a type, if there is one. */
  @Nullable ByteBuf fieldData(int type) {
    int field = findField(type);
    return field < 0
        ? null
        : buffer.slice(Field.dataOffset(field), Field.dataLength(buffer, field));
  }

  /** Whether it has an {@link IndexRange}. On one record, that is a further filter. */
  public boolean hasRange() {
    return hasRange;
  }

  public ByteBuf buffer() {
    return buffer;
  }

  /** A batch's row is a {@link Kind#RECORD}. */
  public Kind kind() {
    return kind;
  }

  /** Gives it {@link MessageFlags#BATCH_PRIORITY}, here and wherever it is passed on to. */
  public void markAsBatch() {
    flags |= MessageFlags.BATCH_PRIORITY;
  }

  /** Whether any of the given {@link MessageFlags} is set. */
  public boolean has(int anyOfFlags) {
    return (flags & anyOfFlags) != 0;
  }

  /** The generation that a conditional write expects. Unsigned. */
  public int generation() {
    return generation;
  }

  /** Seconds, a read-touch percentage, or one of {@link Ttl}'s special values. */
  public int ttl() {
    return ttl;
  }

  public int namespaceOffset() {
    return namespaceOffset;
  }

  public int namespaceLength() {
    return namespaceLength;
  }

  public int setOffset() {
    return setOffset;
  }

  public int setLength() {
    return setLength;
  }

  /** The user key is a {@link ValueType} byte and then the key's bytes. */
  public int userKeyOffset() {
    return userKeyOffset;
  }

  public int userKeyLength() {
    return userKeyLength;
  }

  /** The packed expression that a record must pass. */
  public int filterOffset() {
    return filterOffset;
  }

  public int filterLength() {
    return filterLength;
  }

  public int digestOffset() {
    return digestOffset;
  }

  /** Digest bytes 0-7, little-endian. */
  public long digestFirst() {
    return Digest.firstOf(buffer, digestOffset);
  }

  /** Digest bytes 8-15, little-endian. */
  public long digestSecond() {
    return Digest.secondOf(buffer, digestOffset);
  }

  /** Digest bytes 16-19, little-endian. */
  public int digestThird() {
    return Digest.thirdOf(buffer, digestOffset);
  }

  /** The offset of the first op; {@link Op#next} leads to the others. */
  public int firstOp() {
    return firstOp;
  }

  public int opCount() {
    return opCount;
  }

  public int opsBytes() {
    return opsBytes;
  }

  public boolean isBatchRow() {
    return isBatchRow;
  }

  /** The row's place in the caller's array, which its reply echoes. Zero outside a batch. */
  public int rowIndex() {
    return rowIndex;
  }
}
