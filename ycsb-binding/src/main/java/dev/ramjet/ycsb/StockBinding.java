package dev.ramjet.ycsb;

import com.aerospike.client.AerospikeClient;
import com.aerospike.client.AerospikeException;
import com.aerospike.client.Bin;
import com.aerospike.client.Host;
import com.aerospike.client.Key;
import com.aerospike.client.Record;
import com.aerospike.client.ResultCode;
import com.aerospike.client.policy.ClientPolicy;
import com.aerospike.client.policy.GenerationPolicy;
import com.aerospike.client.policy.RecordExistsAction;
import com.aerospike.client.policy.TlsPolicy;
import com.aerospike.client.policy.WritePolicy;
import dev.ramjet.client.SecurityOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteIterator;
import site.ycsb.Status;

/**
 * The calls of {@link RamjetBinding} on Aerospike's client, for any server of this protocol.
 *
 * <p>YCSB's own Aerospike binding would compare unlike work: its update replaces the record, and so
 * drops the nine fields of ten that an update does not name.
 */
public final class StockBinding extends Binding<AerospikeClient> {
  private static final int DEFAULT_PORT = 3000;

  /** A thread needs one, and they are opened on demand. The default of 100 would fail the rest. */
  private static final int MOST_CONNECTIONS = 20_000;

  private static final SharedClients<AerospikeClient> CLIENTS =
      new SharedClients<>(StockBinding::connect, AerospikeClient::close);

  public StockBinding() {
    super(CLIENTS);
  }

  private static AerospikeClient connect(BindingSettings settings) {
    int timeoutMillis = (int) settings.timeout().toMillis();
    var policy = new ClientPolicy();
    policy.timeout = timeoutMillis;
    policy.maxConnsPerNode = MOST_CONNECTIONS;
    policy.readPolicyDefault.setTimeout(timeoutMillis);
    policy.writePolicyDefault.setTimeout(timeoutMillis);
    SecurityOptions security = settings.securityOptions();
    if (!security.user().isEmpty()) {
      policy.user = security.user();
      policy.password = security.password();
    }
    security
        .tls()
        .ifPresent(context -> {
          policy.tlsPolicy = new TlsPolicy();
          policy.tlsPolicy.context = context;
        });
    return new AerospikeClient(
        policy,
        Stream.of(Host.parseHosts(String.join(",", settings.hosts()), DEFAULT_PORT))
            .map(seed -> new Host(seed.name, security.tlsNameOf(seed.name), seed.port))
            .toArray(Host[]::new));
  }

  @Override
  void probe() {
    client.exists(null, keyOf("", ""));
  }

  @Override
  public Status read(
      String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
    try {
      Record record =
          fields == null
              ? client.get(null, keyOf(table, key))
              : client.get(null, keyOf(table, key), fields.toArray(String[]::new));
      return record == null
          ? Status.NOT_FOUND
          : copyFields(record.bins == null ? Map.of() : record.bins, result);
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  @Override
  public Status insert(String table, String key, Map<String, ByteIterator> values) {
    try {
      client.put(policy(RecordExistsAction.REPLACE), keyOf(table, key), binsOf(values));
      return Status.OK;
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  @Override
  public Status update(String table, String key, Map<String, ByteIterator> values) {
    try {
      if (settings.checksGeneration()) {
        return updateIfUnchanged(keyOf(table, key), binsOf(values));
      }
      client.put(policy(RecordExistsAction.UPDATE_ONLY), keyOf(table, key), binsOf(values));
      return Status.OK;
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  private Status updateIfUnchanged(Key key, Bin[] bins) {
    long startNanos = System.nanoTime();
    WritePolicy policy = policy(RecordExistsAction.UPDATE_ONLY);
    policy.generationPolicy = GenerationPolicy.EXPECT_GEN_EQUAL;
    for (Record old = client.get(null, key); old != null; old = client.get(null, key)) {
      policy.generation = old.generation;
      try {
        client.put(policy, key, bins);
        return Status.OK;
      } catch (AerospikeException e) {
        boolean hasTime = System.nanoTime() - startNanos < settings.timeout().toNanos();
        if (e.getResultCode() != ResultCode.GENERATION_ERROR || !hasTime) {
          throw e;
        }
      }
    }
    return Status.NOT_FOUND;
  }

  @Override
  public Status delete(String table, String key) {
    try {
      return client.delete(null, keyOf(table, key)) ? Status.OK : Status.NOT_FOUND;
    } catch (RuntimeException e) {
      return statusOf(e);
    }
  }

  /** YCSB's scan is in key order, which the stock client cannot ask for. */
  @Override
  @SuppressWarnings("NonApiType") // The signature is YCSB's.
  public Status scan(
      String table,
      String startKey,
      int count,
      @Nullable Set<String> fields,
      Vector<HashMap<String, ByteIterator>> result) {
    return Status.NOT_IMPLEMENTED;
  }

  private WritePolicy policy(RecordExistsAction action) {
    var policy = new WritePolicy(client.getWritePolicyDefault());
    policy.recordExistsAction = action;
    policy.sendKey = action == RecordExistsAction.REPLACE;
    return policy;
  }

  private Key keyOf(String table, String key) {
    return new Key(settings.namespace(), table, key);
  }

  private static Bin[] binsOf(Map<String, ByteIterator> values) {
    var bins = new Bin[values.size()];
    int count = 0;
    for (Map.Entry<String, ByteIterator> value : values.entrySet()) {
      bins[count++] = new Bin(value.getKey(), value.getValue().toArray());
    }
    return bins;
  }

  private static Status statusOf(RuntimeException failure) {
    if (!(failure instanceof AerospikeException refusal)) {
      return report(Status.ERROR, failure.getClass(), failure);
    }
    if (refusal.getResultCode() == ResultCode.KEY_NOT_FOUND_ERROR) {
      return Status.NOT_FOUND;
    }
    return report(refusal.getInDoubt() ? IN_DOUBT : Status.ERROR, refusal.getResultCode(), refusal);
  }
}
