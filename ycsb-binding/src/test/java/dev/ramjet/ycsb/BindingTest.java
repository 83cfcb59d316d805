package dev.ramjet.ycsb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aerospike.client.Bin;
import com.aerospike.client.Key;
import dev.ramjet.server.testing.Await;
import dev.ramjet.server.testing.TestNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.Vector;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.htrace.core.HTraceConfiguration;
import org.apache.htrace.core.Tracer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.DBFactory;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;
import site.ycsb.measurements.Measurements;
import site.ycsb.measurements.exporter.MeasurementsExporter;
import site.ycsb.workloads.CoreWorkload;

@Timeout(120)
@ParameterizedClass
@ValueSource(classes = {RamjetBinding.class, StockBinding.class})
class BindingTest {
  private static final int THREADS = 4;
  private static final int CALLS_A_THREAD = 40;
  private static final TestNode NODE = new TestNode();
  private static final Tracer TRACER =
      new Tracer.Builder("test").conf(HTraceConfiguration.EMPTY).build();
  private static int tables;

  @Parameter Class<?> binding;

  private final String table = "table" + tables++;
  private final Properties properties = new Properties();
  private final List<DB> open = Collections.synchronizedList(new ArrayList<>());

  @BeforeAll
  static void start() {
    NODE.start();
    Measurements.setProperties(new Properties());
  }

  @AfterAll
  static void close() {
    NODE.close();
  }

  @AfterEach
  void cleanUp() throws DBException {
    for (DB db : open) {
      db.cleanup();
    }
  }

  @ParameterizedTest
  @CsvSource({"A, false", "A, true", "B, false", "C, false", "D, false", "F, false", "F, true"})
  void aCoreWorkloadPassesItsIntegrityCheck(StandardWorkload standard, String checksGeneration)
      throws Exception {
    properties.setProperty("ramjet.checkgeneration", checksGeneration);
    CoreWorkload workload = loaded(standard);

    Map<String, Long> returns = returnsOf(db -> workload.doTransaction(db, null));

    assertThat(returns.keySet()).contains("READ OK").allMatch(name -> name.endsWith(" OK"));
    assertThat(returns.get("VERIFY OK")).isEqualTo(returns.get("READ OK"));
  }

  @Test
  void theIntegrityCheckNoticesAChangedField() throws Exception {
    properties.setProperty("insertorder", "ordered");
    CoreWorkload workload = loaded(StandardWorkload.C);
    for (int i = 0; i < THREADS * CALLS_A_THREAD; i++) {
      NODE.client().put(null, key("user" + i), new Bin("field7", new byte[100]));
    }

    assertThat(returnsOf(db -> workload.doTransaction(db, null)))
        .containsOnlyKeys("READ OK", "VERIFY UNEXPECTED_STATE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"false", "true"})
  void anUpdateKeepsOtherFieldsAndCreatesNothing(String checksGeneration) throws Exception {
    properties.setProperty("ramjet.checkgeneration", checksGeneration);
    DB db = connect();
    assertThat(db.update(table, "k", fields("a", "0"))).isEqualTo(Status.NOT_FOUND);
    assertThat(db.read(table, "k", null, new HashMap<>())).isEqualTo(Status.NOT_FOUND);

    assertThat(db.insert(table, "k", fields("a", "1", "b", "2"))).isEqualTo(Status.OK);
    assertThat(db.update(table, "k", fields("b", "3"))).isEqualTo(Status.OK);

    assertThat(read(db, null)).isEqualTo(Map.of("a", "1", "b", "3"));
    assertThat(read(db, Set.of("b"))).isEqualTo(Map.of("b", "3"));
    assertThat(db.delete(table, "k")).isEqualTo(Status.OK);
    assertThat(db.delete(table, "k")).isEqualTo(Status.NOT_FOUND);
  }

  @Test
  void aCheckedUpdateReadsFirst() throws Exception {
    DB plain = connect();
    plain.insert(table, "k", fields("a", "0"));
    long plainLookups = lookupsOfAnUpdate(plain);

    properties.setProperty("ramjet.checkgeneration", "true");

    assertThat(lookupsOfAnUpdate(connect())).isEqualTo(plainLookups + 1);
  }

  private long lookupsOfAnUpdate(DB db) {
    long before = NODE.figure("cache_hits") + NODE.figure("device_reads");
    assertThat(db.update(table, "k", fields("a", "1"))).isEqualTo(Status.OK);
    return NODE.figure("cache_hits") + NODE.figure("device_reads") - before;
  }

  @Test
  void checkedUpdatesThatCollideAreEachAppliedOnce() throws Exception {
    properties.setProperty("ramjet.checkgeneration", "true");
    connect().insert(table, "k", fields("a", "0"));

    Map<String, Long> returns = returnsOf(db -> db.update(table, "k", fields("a", "1")));

    int updates = THREADS * CALLS_A_THREAD;
    assertThat(returns).isEqualTo(Map.of("UPDATE OK", (long) updates));
    assertThat(NODE.client().get(null, key("k")).generation).isEqualTo(1 + updates);
  }

  @Test
  @SuppressWarnings("JdkObsolete")
  void aScanOfAnyLoadIsInKeyOrderIfTheClientCan() throws Exception {
    DB loader = connect();
    List.of("d", "a", "c", "b")
        .forEach(name -> loader.insert(table, name, fields("f", name, "g", "")));
    properties.putAll(StandardWorkload.E.properties());
    properties.setProperty("table", table);
    var rows = new Vector<HashMap<String, ByteIterator>>();

    Status status = connect().scan(table, "b", 2, Set.of("f"), rows);

    if (binding == StockBinding.class) {
      assertThat(status).isEqualTo(Status.NOT_IMPLEMENTED);
    } else {
      assertThat(status).isEqualTo(Status.OK);
      assertThat(rows)
          .map(StringByteIterator::getStringMap)
          .containsExactly(Map.of("f", "b"), Map.of("f", "c"));
    }
  }

  @Test
  void aRefusedCallIsAnErrorAndNotAnException() throws Exception {
    assertThat(connect().insert(table, "k", fields("a name of over 15 bytes", "1")))
        .isEqualTo(Status.ERROR);
  }

  @ParameterizedTest
  @CsvSource({
    "ramjet.namespace, absent, absent",
    "ramjet.timeout, 5s, milliseconds",
    "ramjet.checkgeneration, yes, true or false",
    "ramjet.checkgenerations, true, not one of"
  })
  void aBadPropertyIsRefusedAtTheStart(String name, String value, String message) {
    properties.setProperty(name, value);

    assertThatThrownBy(this::connect).isInstanceOf(DBException.class).hasMessageContaining(message);
  }

  private CoreWorkload loaded(StandardWorkload standard) throws Exception {
    properties.putAll(standard.properties());
    properties.setProperty("table", table);
    properties.setProperty("dataintegrity", "true");
    properties.setProperty("recordcount", Integer.toString(THREADS * CALLS_A_THREAD));
    var workload = new CoreWorkload();
    workload.init(properties);
    assertThat(returnsOf(db -> workload.doInsert(db, null))).containsOnlyKeys("INSERT OK");
    return workload;
  }

  /** Repeats a step on several threads, and returns what YCSB counted, such as "READ OK". */
  private Map<String, Long> returnsOf(Consumer<DB> step) throws Exception {
    Map<String, Long> before = returnsSoFar();
    Callable<Void> thread =
        () -> {
          DB db = connect();
          for (int i = 0; i < CALLS_A_THREAD; i++) {
            step.accept(db);
          }
          return null;
        };
    try (var threads = Executors.newFixedThreadPool(THREADS)) {
      for (Future<Void> ended : threads.invokeAll(Collections.nCopies(THREADS, thread))) {
        ended.get();
      }
    }
    Map<String, Long> returns = returnsSoFar();
    returns.replaceAll((name, count) -> count - before.getOrDefault(name, 0L));
    returns.values().removeIf(count -> count == 0);
    return returns;
  }

  /** YCSB keeps one set of counts for the life of a process. */
  private static Map<String, Long> returnsSoFar() throws IOException {
    Map<String, Long> returns = new TreeMap<>();
    Measurements.getMeasurements()
        .exportMeasurements(
            new MeasurementsExporter() {
              @Override
              public void write(String metric, String measurement, int count) {
                if (measurement.startsWith("Return=")) {
                  returns.put(measurement.replace("Return=", metric + " "), (long) count);
                }
              }

              @Override
              public void write(String metric, String measurement, long value) {}

              @Override
              public void write(String metric, String measurement, double value) {}

              @Override
              public void close() {}
            });
    return returns;
  }

  private DB connect() throws Exception {
    properties.setProperty("ramjet.hosts", TestNode.HOST + ":" + NODE.clientAddress().getPort());
    properties.putIfAbsent("ramjet.timeout", Long.toString(Await.DEADLINE.toMillis()));
    DB db = DBFactory.newDB(binding.getName(), properties, TRACER);
    db.init();
    open.add(db);
    return db;
  }

  private Key key(String name) {
    return new Key("test", table, name);
  }

  private Map<String, String> read(DB db, Set<String> fields) {
    Map<String, ByteIterator> result = new HashMap<>();
    assertThat(db.read(table, "k", fields, result)).isEqualTo(Status.OK);
    return StringByteIterator.getStringMap(result);
  }

  private static Map<String, ByteIterator> fields(String... namesAndValues) {
    Map<String, ByteIterator> fields = new HashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      fields.put(namesAndValues[i], new StringByteIterator(namesAndValues[i + 1]));
    }
    return fields;
  }
}
