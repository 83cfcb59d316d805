package dev.ramjet.ycsb;

import dev.ramjet.client.Bins;
import dev.ramjet.client.ClientOptions;
import dev.ramjet.client.ErrorCode;
import dev.ramjet.client.Index;
import dev.ramjet.client.Indexes;
import dev.ramjet.client.Key;
import dev.ramjet.client.OrderedSet;
import dev.ramjet.client.RamjetClient;
import dev.ramjet.client.RamjetException;
import dev.ramjet.client.ReadOptions;
import dev.ramjet.client.StoredRecord;
import dev.ramjet.client.WriteInDoubtException;
import dev.ramjet.client.WriteMode;
import dev.ramjet.client.WriteOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteIterator;
import site.ycsb.Status;

/** YCSB on Ramjet's client. {@link BindingSettings} has its properties. */
public final class RamjetBinding extends Binding<RamjetClient> {
  private static final WriteOptions INSERT =
      WriteOptions.defaults().withMode(WriteMode.REPLACE).storingKey();
  private static final WriteOptions UPDATE =
      WriteOptions.defaults().withMode(WriteMode.UPDATE_ONLY);
  private static final Duration TIME_TO_ORDER = Duration.ofHours(6);
  private static final SharedClients<RamjetClient> CLIENTS =
      new SharedClients<>(RamjetBinding::connect, RamjetClient::close);

  public RamjetBinding() {
    super(CLIENTS);
  }

  private static RamjetClient connect(BindingSettings settings) {
    RamjetClient client =
        RamjetClient.connect(
            ClientOptions.seeds(settings.hosts().toArray(String[]::new))
                .withSecurity(settings.securityOptions())
                .withTimeout(settings.timeout())
                .withConnectTimeout(settings.timeout()));
    try {
      settings
          .scannedTable()
          .ifPresent(table -> order(client.indexes(), settings.namespace(), table));
      return client;
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  private static void order(Indexes indexes, String namespace, String table) {
    Index<?> index =
        indexes.list(namespace).stream()
            .<Index<?>>map(each -> each)
            .filter(each -> each.source() == Index.Source.STORED_KEY && each.set().equals(table))
            .findAny()
            .orElseGet(() -> Index.named(namespace, table, table + "-by-key").onStoredKey());
    indexes.create(index);
    indexes.await(index, TIME_TO_ORDER);
  }

  @Override
  void probe() {
    client.exists(keyOf("", ""));
  }

  @Override
  public Status read(
      String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
    try {
      return client
          .get(keyOf(table, key), readOf(fields))
          .map(record -> copyFields(record.toMap(), result))
          .orElse(Status.NOT_FOUND);
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  @Override
  @SuppressWarnings("NonApiType") // The signature is YCSB's.
  public Status scan(
      String table,
      String startKey,
      int count,
      @Nullable Set<String> fields,
      Vector<HashMap<String, ByteIterator>> result) {
    try {
      OrderedSet<String> range =
          OrderedSet.of(settings.namespace(), table, String.class).from(startKey);
      for (StoredRecord record : client.scan(range, count, readOf(fields))) {
        HashMap<String, ByteIterator> row = new HashMap<>();
        Status status = copyFields(record.toMap(), row);
        if (!status.isOk()) {
          return status;
        }
        result.add(row);
      }
      return Status.OK;
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  private static ReadOptions readOf(@Nullable Set<String> fields) {
    ReadOptions all = ReadOptions.defaults();
    return fields == null ? all : all.withBins(fields.toArray(String[]::new));
  }

  @Override
  public Status insert(String table, String key, Map<String, ByteIterator> values) {
    try {
      client.put(keyOf(table, key), binsOf(values), INSERT);
      return Status.OK;
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  @Override
  public Status update(String table, String key, Map<String, ByteIterator> values) {
    try {
      Bins bins = binsOf(values);
      if (settings.checksGeneration()) {
        var written = client.update(keyOf(table, key), old -> old.isPresent() ? bins : Bins.of());
        return written.isPresent() ? Status.OK : Status.NOT_FOUND;
      }
      client.put(keyOf(table, key), bins, UPDATE);
      return Status.OK;
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  @Override
  public Status delete(String table, String key) {
    try {
      return client.delete(keyOf(table, key)) ? Status.OK : Status.NOT_FOUND;
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  private Key keyOf(String table, String key) {
    return Key.of(settings.namespace(), table, key);
  }

  private static Bins binsOf(Map<String, ByteIterator> values) {
    Map<String, byte[]> bytes = new HashMap<>();
    values.forEach((field, value) -> bytes.put(field, value.toArray()));
    return Bins.of(bytes);
  }

  /** An exception must not reach YCSB, which would exit at once with status 0. */
  private static Status statusOf(RuntimeException failure) {
    if (!(failure instanceof RamjetException refusal)) {
      return report(Status.ERROR, failure.getClass(), failure);
    }
    if (refusal.code() == ErrorCode.KEY_NOT_FOUND) {
      return Status.NOT_FOUND;
    }
    Status status = refusal instanceof WriteInDoubtException ? IN_DOUBT : Status.ERROR;
    return report(status, refusal.code(), refusal);
  }
}
