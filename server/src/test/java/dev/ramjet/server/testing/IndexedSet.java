package dev.ramjet.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.aerospike.client.BatchDelete;
import com.aerospike.client.BatchRecord;
import com.aerospike.client.BatchWrite;
import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import com.aerospike.client.Operation;
import com.aerospike.client.policy.BatchWritePolicy;
import com.aerospike.client.policy.QueryPolicy;
import com.aerospike.client.policy.WritePolicy;
import com.aerospike.client.query.Filter;
import com.aerospike.client.query.IndexCollectionType;
import com.aerospike.client.query.PartitionFilter;
import com.aerospike.client.query.Statement;
import dev.ramjet.protocol.Frame;
import dev.ramjet.protocol.KeyRange;
import dev.ramjet.protocol.Partitions;
import dev.ramjet.protocol.ScanWriter;
import dev.ramjet.protocol.ValueType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A set with four indexes, and a plain map of what it must hold. For one thread. */
public final class IndexedSet {
  public static final String SET = "indexed";
  public static final int VALUES = 40;

  private static final Map<String, String> INDEXES =
      Map.of(
          "number", "indexdata=number,numeric",
          "text", "indexdata=text,string",
          "list", "indextype=list;indexdata=list,numeric",
          "keys", "indextype=key");

  private record Row(long number, List<Long> list, boolean expires) {
    /** Longer than a key of LMDB, and alike up to their ends. */
    String text() {
      return "x".repeat(600) + number;
    }
  }

  private final NodeFixture node;
  private final Random random;
  private final TreeMap<Long, Row> rows = new TreeMap<>();

  public IndexedSet(NodeFixture node, long seed) {
    this.node = node;
    random = new Random(seed);
  }

  public void createIndexes() {
    INDEXES.forEach((name, rest) ->
        assertThat(
                node.info(
                    "sindex-create:ns=test;set=%s;indexname=%s;%s".formatted(SET, name, rest)))
            .isEqualTo("ok"));
  }

  public static void awaitIndexes(NodeFixture on) {
    for (String name : INDEXES.keySet()) {
      Await.until("it is built", () -> on.info("sindex/test/" + name).contains("load_pct=100;"));
    }
  }

  /** An ordered set takes no new record without its key. */
  public void put(long id, Bin... bins) {
    WritePolicy policy = new WritePolicy(node.client().getWritePolicyDefault());
    policy.sendKey = true;
    node.client().put(policy, key(id), bins);
  }

  public static Key key(long id) {
    return new Key("test", SET, id);
  }

  /** Writes, rewrites and deletes about half of the keys below a bound. Some last for 100 s. */
  public void change(int ids) {
    List<BatchRecord> batch = new ArrayList<>();
    for (long id = -ids / 2; id < ids / 2; id++) {
      Row old = rows.get(id);
      switch (random.nextInt(8)) {
        case 0 -> {
          if (rows.remove(id) != null) {
            batch.add(new BatchDelete(key(id)));
          }
        }
        case 1, 2 -> batch.add(write(id, value(), values()));
        case 3 ->
            batch.add(old == null ? write(id, 0, List.of()) : write(id, old.number, old.list));
        default -> {}
      }
    }
    assertThat(node.client().operate(null, batch)).isTrue();
  }

  private long value() {
    return random.nextLong(VALUES) - VALUES / 2;
  }

  private List<Long> values() {
    return Stream.generate(this::value).limit(random.nextInt(5)).toList();
  }

  private BatchWrite write(long id, long number, List<Long> list) {
    Row row = new Row(number, list, random.nextInt(4) == 0);
    rows.put(id, row);
    BatchWritePolicy policy = new BatchWritePolicy();
    policy.sendKey = true;
    policy.expiration = row.expires ? 100 : -1;
    Stream<Bin> bins =
        Stream.of(
            new Bin("id", id),
            new Bin("number", number),
            new Bin("text", row.text()),
            new Bin("list", list));
    return new BatchWrite(policy, key(id), bins.map(Operation::put).toArray(Operation[]::new));
  }

  public void expectExpired() {
    rows.values().removeIf(Row::expires);
  }

  public void truncate() {
    node.client().truncate(null, "test", SET, null);
    rows.clear();
  }

  public int size() {
    return rows.size();
  }

  /** Asks each index for a part of what it holds, and two of them for all. */
  public void verify() {
    long low = value();
    long high = low + random.nextInt(VALUES / 2);
    LongPredicate inRange = value -> low <= value && value <= high;
    check(Filter.range("number", Long.MIN_VALUE, Long.MAX_VALUE), _ -> true);
    check(Filter.range("number", low, high), row -> inRange.test(row.number));
    check(Filter.equal("text", new Row(low, null, false).text()), row -> row.number == low);
    check(
        Filter.range("list", IndexCollectionType.LIST, low, high),
        row -> row.list.stream().anyMatch(inRange::test));
    assertThat(scanInOrder(Long.MIN_VALUE, Long.MAX_VALUE))
        .containsExactlyElementsOf(rows.keySet());
    assertThat(scanInOrder(low, 30))
        .containsExactlyElementsOf(rows.tailMap(low).keySet().stream().limit(30).toList());
  }

  private void check(Filter filter, Predicate<Row> matches) {
    assertThat(query(filter, 50 + random.nextInt(400)).stream().sorted().toList())
        .as("by %s", filter.getName())
        .isEqualTo(rows.keySet().stream().filter(id -> matches.test(rows.get(id))).toList());
  }

  /** The ids that a query finds, a page at a time. */
  public List<Long> query(Filter filter, int pageSize) {
    List<Long> ids = new ArrayList<>();
    QueryPolicy policy = node.client().getQueryPolicyDefault();
    for (PartitionFilter cursor = PartitionFilter.all(); !cursor.isDone(); ) {
      Statement statement = statement(filter);
      statement.setMaxRecords(pageSize);
      node.client().query(policy, statement, cursor, (_, record) -> ids.add(record.getLong("id")));
    }
    return ids;
  }

  public static Statement statement(Filter filter) {
    Statement statement = new Statement();
    statement.setNamespace("test");
    statement.setSetName(SET);
    statement.setFilter(filter);
    return statement;
  }

  private List<Long> scanInOrder(long from, long limit) {
    BitSet all = Partitions.all();
    byte[] key = ByteBuffer.allocate(9).put((byte) ValueType.INTEGER).putLong(from).array();
    ByteBuf body = Unpooled.buffer();
    ScanWriter.reading(body, "test".getBytes(UTF_8), SET.getBytes(UTF_8), 0)
        .keys(new KeyRange(all, key, true, new byte[0]))
        .limit(limit)
        .finish(0);
    try (RawClient raw = node.connect()) {
      raw.send(Frames.header(Frame.TYPE_MESSAGE, body.writerIndex()))
          .send(ByteBufUtil.getBytes(body));
      return raw.readToLast().stream().map(answer -> (Long) answer.bins().get("id")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
