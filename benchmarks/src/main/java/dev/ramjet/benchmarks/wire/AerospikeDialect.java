package dev.ramjet.benchmarks.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ramjet.protocol.Digest;
import dev.ramjet.protocol.Field;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.IndexRange;
import dev.ramjet.protocol.MessageFlags;
import dev.ramjet.protocol.MessageHeader;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.PackWriter;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.protocol.ScanWriter;
import dev.ramjet.protocol.ValueType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The protocol of stock Aerospike clients. A record is its value, and its key as an integer. */
public final class AerospikeDialect extends Dialect {
  public static final String NUMBER_BIN = "n";

  private static final byte[] NUMBER = NUMBER_BIN.getBytes(UTF_8);
  private static final byte[] VALUE = {'v'};
  private static final byte[] MAP = {'m'};
  private static final byte[] NAMESPACE = Dataset.NAMESPACE.getBytes(UTF_8);
  private static final int GET_FLAGS = MessageFlags.READ | MessageFlags.GET_ALL;

  /** What Aerospike answers when its queue of unwritten blocks is full. */
  private static final int DEVICE_OVERLOAD = 18;

  private static final int MAP_PUT_CODE = 67;
  private static final int MAP_ENTRIES = 10;

  private static final int BATCH_ROWS = 100;
  private static final int DIGEST_FIELD = 4;
  private static final int BATCH_FIELD = 41;

  /** A row may run inline, on an SSD too, and each is answered. Aerospike is fastest so. */
  private static final int BATCH_FLAGS = 0x0F;

  private static final int ROW_HAS_FLAGS_AND_TTL = 0x0A;
  private static final int ROW_REPEATS = 0x01;

  private static final int SCAN_PARTS = 64;
  private static final int QUERY_RECORDS = 100;
  private static final int SHORT_QUERY = 0x04_00_00_00;
  private static final List<ScanRequest.Partition> PARTITIONS =
      IntStream.range(0, Partitions.COUNT)
          .mapToObj(id -> new ScanRequest.Partition(id, null))
          .toList();

  private final byte[] set;
  private final ByteBuf field = Unpooled.buffer();
  private final ReplyView reply = new ReplyView();
  private int @Nullable [] recordsByPart;
  private long mapPuts;

  public AerospikeDialect(Dataset dataset) {
    super(dataset);
    set = dataset.set().getBytes(UTF_8);
  }

  @Override
  void writeRequest(ByteBuf out, Call call, long key) {
    int frame = Frame.begin(out);
    switch (call) {
      case GET -> writeHead(out, GET_FLAGS, key, 0);
      case EXISTS -> writeHead(out, MessageFlags.READ | MessageFlags.NO_BIN_DATA, key, 0);
      case INSERT -> writeRecord(out, MessageFlags.CREATE_ONLY, key);
      case REPLACE -> writeRecord(out, MessageFlags.CREATE_OR_REPLACE, key);
      case UPDATE -> {
        writeHead(out, MessageFlags.WRITE | MessageFlags.UPDATE_ONLY, key, 1);
        writeNumber(out, key);
      }
      case DELETE -> writeHead(out, MessageFlags.WRITE | MessageFlags.DELETE, key, 0);
      case MAP_PUT -> writeMapPut(out, key);
      case BATCH -> writeBatch(out, key);
      case SCAN -> writeScan(out, key);
      case QUERY -> writeQuery(out, key);
    }
    Frame.finish(out, frame, Frame.TYPE_MESSAGE);
  }

  private void writeHead(ByteBuf out, int flags, long key, int opCount) {
    MessageHeader.writeRequest(out, flags, 0, 0, 3, opCount);
    writePlace(out);
    dataset.writeDigest(field.clear(), key);
    Field.write(out, DIGEST_FIELD, field, 0, Digest.BYTES);
  }

  private void writePlace(ByteBuf out) {
    Field.write(out, Field.NAMESPACE, NAMESPACE);
    Field.write(out, Field.SET, set);
  }

  private void writeRecord(ByteBuf out, int mode, long key) {
    writeHead(out, MessageFlags.WRITE | mode, key, 2);
    int op = Op.begin(out, Op.WRITE, VALUE);
    writeValue(out, key);
    Op.finish(out, op, ValueType.BLOB);
    writeNumber(out, key);
  }

  private static void writeNumber(ByteBuf out, long key) {
    int op = Op.begin(out, Op.WRITE, NUMBER);
    Op.finish(out.writeLong(key), op, ValueType.INTEGER);
  }

  private void writeMapPut(ByteBuf out, long key) {
    writeHead(out, MessageFlags.WRITE | MessageFlags.RESPOND_ALL_OPS, key, 1);
    int op = Op.begin(out, Op.COLLECTION_MODIFY, MAP);
    PackWriter.beginList(out, 3);
    PackWriter.writeInteger(out, MAP_PUT_CODE);
    PackWriter.writeInteger(out, mapPuts++ % MAP_ENTRIES);
    PackWriter.writeInteger(out, mapPuts);
    Op.finish(out, op, ValueType.BLOB);
  }

  /** The rows are laid out as {@link dev.ramjet.protocol.BatchCursor} reads them. */
  private void writeBatch(ByteBuf out, long key) {
    field.clear().writeInt(BATCH_ROWS).writeByte(BATCH_FLAGS);
    for (int row = 0; row < BATCH_ROWS; row++) {
      dataset.writeDigest(field.writeInt(row), dataset.keyInBatch(key, row));
      if (row == 0) {
        field.writeByte(ROW_HAS_FLAGS_AND_TTL).writeMedium(GET_FLAGS >>> Byte.SIZE).writeInt(0);
        writePlace(field.writeShort(2).writeShort(0));
      } else {
        field.writeByte(ROW_REPEATS);
      }
    }
    MessageHeader.writeRequest(out, MessageFlags.READ | MessageFlags.BATCH, 0, 0, 1, 0);
    Field.write(out, BATCH_FIELD, field, 0, field.writerIndex());
  }

  private void writeScan(ByteBuf out, long key) {
    List<ScanRequest.Partition> part =
        PARTITIONS.stream().filter(each -> each.id() % SCAN_PARTS == key % SCAN_PARTS).toList();
    ScanWriter.reading(out, NAMESPACE, set, 0).partitions(part).finish(0);
  }

  private void writeQuery(ByteBuf out, long key) {
    IndexRange range =
        new IndexRange(
            NUMBER,
            IndexRange.Source.VALUE,
            new byte[0],
            ValueType.INTEGER,
            ByteBuffer.allocate(Long.BYTES).putLong(key).array(),
            ByteBuffer.allocate(Long.BYTES).putLong(key + QUERY_RECORDS - 1).array());
    ScanWriter.reading(out, NAMESPACE, set, SHORT_QUERY)
        .where(range)
        .partitions(PARTITIONS)
        .finish(0);
  }

  @Override
  boolean readAnswer(ByteBuf in, Exchange exchange) {
    while (in.readableBytes() >= Frame.HEADER_BYTES) {
      long length = Frame.HEADER_BYTES + Frame.bodyLength(in, in.readerIndex());
      if (in.readableBytes() < length) {
        return false;
      }
      int body = in.readerIndex() + Frame.HEADER_BYTES;
      int end = in.skipBytes((int) length).readerIndex();
      for (int message = body; message < end; message = reply.end()) {
        if (!reply.parse(in, message, end)) {
          throw exchange.wrong("a malformed message");
        }
        if (endsAnswer(in, exchange)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean endsAnswer(ByteBuf in, Exchange exchange) {
    boolean isStream = exchange.call.compareTo(Call.BATCH) >= 0;
    if (reply.result() == DEVICE_OVERLOAD && !isStream) {
      exchange.isOverload = true;
      return true;
    }
    if (reply.result() != ResultCode.OK.code()) {
      throw exchange.wrong("result code " + reply.result());
    }
    if (isStream) {
      return endsStream(in, exchange);
    }
    if (exchange.call == Call.GET) {
      checkRecord(in, exchange.key, exchange);
    } else if (exchange.call == Call.MAP_PUT) {
      long entries = in.getLong(valueOffset(in, MAP, Long.BYTES, exchange));
      if (entries < 1 || entries > MAP_ENTRIES) {
        throw exchange.wrong("a map of " + entries + " entries");
      }
    }
    exchange.records = 1;
    return true;
  }

  private boolean endsStream(ByteBuf in, Exchange exchange) {
    if (reply.has(MessageFlags.LAST)) {
      if (exchange.records != recordsDue(exchange)) {
        throw exchange.wrong(exchange.records + " records of " + recordsDue(exchange));
      }
      return true;
    }
    if (!reply.has(MessageFlags.PARTITION_DONE)) {
      checkRecord(in, keyOfRow(exchange), exchange);
      exchange.records++;
    }
    return false;
  }

  private long keyOfRow(Exchange exchange) {
    if (exchange.call == Call.BATCH) {
      return dataset.keyInBatch(exchange.key, reply.rowIndex());
    }
    long key = Dataset.keyOf(requireNonNull(reply.digest()));
    boolean wasAskedFor =
        exchange.call == Call.SCAN
            ? dataset.partitionOf(key) % SCAN_PARTS == exchange.key % SCAN_PARTS
            : key >= exchange.key && key < exchange.key + QUERY_RECORDS;
    if (!wasAskedFor) {
      throw exchange.wrong("the record of key " + key);
    }
    return key;
  }

  private long recordsDue(Exchange exchange) {
    return switch (exchange.call) {
      case BATCH -> BATCH_ROWS;
      case QUERY -> Math.min(QUERY_RECORDS, dataset.keys() - exchange.key);
      default -> recordsByPart()[(int) (exchange.key % SCAN_PARTS)];
    };
  }

  private int[] recordsByPart() {
    if (recordsByPart == null) {
      recordsByPart = new int[SCAN_PARTS];
      for (long key = 0; key < dataset.keys(); key++) {
        recordsByPart[dataset.partitionOf(key) % SCAN_PARTS]++;
      }
    }
    return recordsByPart;
  }

  private void checkRecord(ByteBuf in, long key, Exchange exchange) {
    checkValue(in, valueOffset(in, VALUE, dataset.valueBytes(), exchange), key, exchange);
  }

  private int valueOffset(ByteBuf in, byte[] bin, int length, Exchange exchange) {
    for (int op = reply.firstOp(); op < reply.end(); op = Op.next(in, op)) {
      if (in.getByte(Op.nameOffset(op)) == bin[0] && Op.valueLength(in, op) == length) {
        return Op.valueOffset(in, op);
      }
    }
    throw exchange.wrong("no bin " + new String(bin, UTF_8) + " of " + length + " bytes");
  }
}
