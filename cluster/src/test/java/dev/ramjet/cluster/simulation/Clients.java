package dev.ramjet.cluster.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.map.NamespaceMap;
import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.cluster.replica.KeyRequest.Level;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.support.NamespaceClock;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Sends a cluster requests, and keeps the history of each key. A value is the number of its write.
 */
final class Clients {
  private static final List<String> SETS = List.of("", "a", "b");

  /** Chances in a hundred. */
  int deletes = 15;

  int reads = 45;
  int expiring;
  int mostBodyBytes = 300;

  /** If set, the body of every write, apart from its first and last bytes. */
  byte[] fixedBody;

  /** The time to live of the writes that do not expire soon; 0 for ever. */
  int lastingSeconds;

  private final Cluster cluster;
  private final World world;
  private final List<History> histories;
  private final Set<Attempt> open = new LinkedHashSet<>();

  private long lastValue;
  private int acknowledged;
  private int failed;

  Clients(Cluster cluster, int keyCount) {
    this.cluster = cluster;
    world = cluster.world;
    histories = Stream.generate(History::new).limit(keyCount).toList();
  }

  int keyCount() {
    return histories.size();
  }

  int acknowledged() {
    return acknowledged;
  }

  /** How many requests ended in doubt, or with an error other than being sent elsewhere. */
  int failed() {
    return failed;
  }

  static Digest digest(int key) {
    return new Digest().set(key, Checksums.mix(key + 1), ~key);
  }

  int partitionOf(int key) {
    return key % cluster.rules.partitionCount();
  }

  private static String setOf(int key) {
    return SETS.get(key % SETS.size());
  }

  private static DirectBuffer bytes(String text) {
    return text == null ? null : new UnsafeBuffer(text.getBytes(UTF_8));
  }

  static long valueOf(StoredRecord record) {
    if (record == null) {
      return History.ABSENT;
    }
    assertThat(record.label().kind()).isEqualTo(RecordKind.VALUE);
    long value = record.body().getLong(0);
    assertThat(record.generation()).isEqualTo((int) value & 0xffff);
    assertThat(record.body().getLong(record.body().capacity() - Long.BYTES)).isEqualTo(~value);
    return value;
  }

  /** Usually a node that takes itself for the primary, which several may. */
  private Run anyNodeFor(int partition) {
    List<Run> running =
        cluster.hosts.stream()
            .filter(host -> host.isUp() && host.holdsData)
            .map(host -> host.process)
            .toList();
    List<Run> claiming = running.stream().filter(process -> claims(process, partition)).toList();
    return !claiming.isEmpty() && world.chance(85)
        ? world.anyOf(claiming)
        : running.isEmpty() ? null : world.anyOf(running);
  }

  private boolean claims(Run process, int partition) {
    NamespaceMap namespace = process.agent.map().namespaces().get(cluster.rules.name());
    return namespace != null
        && namespace.isPlaced()
        && namespace.partitions().get(partition).primary().equals(process.id());
  }

  void sendAny() {
    int key = world.random.nextInt(world.chance(30) ? Math.min(4, keyCount()) : keyCount());
    Run node = anyNodeFor(partitionOf(key));
    if (node == null) {
      return;
    }
    if (world.chance(Math.min(2, reads))) {
      new Walk(node, partitionOf(key)).start();
    } else if (world.chance(reads)) {
      new Call(
              node,
              key,
              world.anyOf(List.of(Level.ANY_COPY, Level.READ, Level.READ, Level.LINEARIZED)),
              History.ANY)
          .start();
    } else {
      new Call(node, key, Level.WRITE, world.chance(deletes) ? History.ABSENT : ++lastValue)
          .start();
    }
  }

  void sendRead(Run node, int key) {
    new Call(node, key, Level.READ, History.ANY).start();
  }

  void sendWrite(int key) {
    new Call(primaryOf(key), key, Level.WRITE, ++lastValue).start();
  }

  void awaitAnswers() {
    world.await(() -> Optional.of("requests have no answer").filter(_ -> !open.isEmpty()));
  }

  void truncateAny() {
    int partition = world.random.nextInt(cluster.rules.partitionCount());
    Run node = anyNodeFor(partition);
    if (node != null) {
      new Cut(node, partition, world.chance(20) ? null : world.anyOf(SETS), world.chance(20))
          .start();
    }
  }

  private Run primaryOf(int key) {
    return cluster.host(cluster.assignment(partitionOf(key)).primary()).process;
  }

  /** Runs a request for each key until it succeeds, and returns what each saw. */
  private List<Long> completeAll(IntStream keys, IntFunction<Call> request) {
    Map<Integer, Call> calls = new TreeMap<>();
    keys.forEach(key -> calls.put(key, null));
    world.await(() -> {
      calls.replaceAll((key, call) ->
          call == null || (call.isOver && !call.succeeded)
              ? (Call) request.apply(key).start()
              : call);
      return calls.values().stream()
          .filter(call -> !call.succeeded)
          .findFirst()
          .map(call -> "key " + call.key + " is not served\n" + Cluster.describe(cluster.map()));
    });
    return calls.values().stream().map(call -> call.saw).toList();
  }

  List<Long> readAll() {
    return completeAll(
        IntStream.range(0, keyCount()),
        key -> new Call(primaryOf(key), key, Level.LINEARIZED, History.ANY));
  }

  void write(IntStream keys) {
    completeAll(keys, key -> new Call(primaryOf(key), key, Level.WRITE, ++lastValue));
  }

  void delete(IntStream keys) {
    completeAll(keys, key -> new Call(primaryOf(key), key, Level.WRITE, History.ABSENT));
  }

  void checkLinearizable() {
    List.copyOf(open).forEach(Attempt::abandon);
    for (int key = 0; key < keyCount(); key++) {
      if (!histories.get(key).isLinearizable()) {
        throw new AssertionError(
            "key %d of partition %d is not linearizable:\n%s"
                .formatted(key, partitionOf(key), histories.get(key)));
      }
    }
  }

  /** Something that a client has asked of one node. */
  private abstract class Attempt {
    final Run node;
    final int partition;
    final long startNanos = world.nowNanos();
    boolean isOver;

    Attempt(Run node, int partition) {
      this.node = node;
      this.partition = partition;
    }

    Attempt start() {
      open.add(this);
      node.onDeath(this::abandon);
      isOver = !node.isAlive();
      world.after(world.delay(World.MILLI), () -> node.onShardOf(partition, this::run));
      return this;
    }

    abstract void run(Replicator replicator);

    /** Notes that it may or may not have happened. */
    void doubt() {}

    void abandon() {
      if (end()) {
        doubt();
      }
    }

    boolean end() {
      isOver = true;
      return open.remove(this);
    }

    void note(int key, long start, long end, long saw, long left, String what) {
      histories.get(key).add(new History.Step(start, end, saw, left, what + " on " + node.id()));
    }

    IntStream keys() {
      return IntStream.iterate(
          partition, key -> key < keyCount(), key -> key + cluster.rules.partitionCount());
    }
  }

  private final class Call extends Attempt implements KeyRequest {
    private final int key;
    private final Level level;
    private final long value;
    private final long ttlSeconds;
    private final int bodyBytes;
    private Replicator at;
    private long saw = History.ANY;
    private long expiresAtSeconds;
    private boolean succeeded;

    Call(Run node, int key, Level level, long value) {
      super(node, partitionOf(key));
      this.key = key;
      this.level = level;
      this.value = value;
      ttlSeconds = value > 0 && world.chance(expiring) ? world.oneOf(1, 2, 5) : lastingSeconds;
      bodyBytes =
          2 * Long.BYTES
              + world.random.nextInt(world.chance(2) ? 8 * mostBodyBytes : mostBodyBytes);
    }

    @Override
    void run(Replicator replicator) {
      at = replicator;
      replicator.execute(this);
    }

    @Override
    public Digest key() {
      return digest(key);
    }

    @Override
    public Level level() {
      return level;
    }

    @Override
    public void decide(StoredRecord current, Change change) {
      saw = valueOf(current);
      if (value == History.ABSENT) {
        change.delete();
      } else if (value != History.ANY) {
        UnsafeBuffer body =
            new UnsafeBuffer(fixedBody == null ? new byte[bodyBytes] : fixedBody.clone());
        body.putLong(0, value);
        body.putLong(body.capacity() - Long.BYTES, ~value);
        expiresAtSeconds =
            ttlSeconds == 0 ? Label.NEVER_EXPIRES : at.store().nowMillis() / 1000 + ttlSeconds;
        change.store(bytes(setOf(key)), body, (int) value & 0xffff, expiresAtSeconds);
      }
    }

    @Override
    public void finish(Outcome outcome) {
      assertThat(isOver && open.contains(this)).isFalse();
      if (!end()) {
        return;
      }
      succeeded = outcome == Outcome.OK;
      acknowledged += succeeded && level == Level.WRITE ? 1 : 0;
      failed += succeeded ? 0 : 1;
      if (succeeded) {
        // A stale read may show any moment of the past.
        note(
            key,
            level == Level.ANY_COPY ? 0 : startNanos,
            world.nowNanos(),
            saw,
            value == History.ANY ? saw : value,
            level.toString());
        noteExpiry();
      } else if (outcome == Outcome.IN_DOUBT) {
        doubt();
      }
    }

    @Override
    public void turnAway(Detour detour) {
      failed += end() && detour != Detour.NOT_PRIMARY ? 1 : 0;
    }

    @Override
    void doubt() {
      if (value != History.ANY && saw != History.ANY) {
        note(key, startNanos, History.NEVER, saw, value, "in doubt");
        noteExpiry();
      }
    }

    /** The cluster's time may be somewhat ahead of the true one, as its clocks are. */
    private void noteExpiry() {
      if (cluster.rules.evicts() && value > 0) {
        note(key, startNanos, History.NEVER, value, History.ABSENT, "eviction");
      } else if (expiresAtSeconds != Label.NEVER_EXPIRES) {
        long leftMillis =
            (expiresAtSeconds - 2) * 1000 + NamespaceClock.EPOCH_UNIX_MILLIS - world.wallMillis();
        note(
            key,
            world.nowNanos() + leftMillis * World.MILLI,
            History.NEVER,
            value,
            History.ABSENT,
            "expiry");
      }
    }
  }

  private final class Cut extends Attempt {
    private final String set;
    private final boolean oneByOne;

    Cut(Run node, int partition, String set, boolean oneByOne) {
      super(node, partition);
      this.set = set;
      this.oneByOne = oneByOne;
    }

    @Override
    void run(Replicator replicator) {
      if (replicator.primaryOf(partition).filter(replicator::isSelf).isEmpty()) {
        end();
        return;
      }
      replicator.truncate(
          partition,
          bytes(set),
          oneByOne ? OptionalLong.of(Long.MAX_VALUE) : OptionalLong.empty(),
          committed -> {
            if (end()) {
              noteAll(committed ? world.nowNanos() : History.NEVER);
            }
          });
    }

    @Override
    void doubt() {
      noteAll(History.NEVER);
    }

    private void noteAll(long endNanos) {
      keys()
          .filter(key -> set == null || set.equals(setOf(key)))
          .forEach(
              key -> note(key, startNanos, endNanos, History.ANY, History.ABSENT, "truncation"));
    }
  }

  private final class Walk extends Attempt implements Scan.Sink {
    private final Map<Integer, Long> seen = new HashMap<>();
    private Replicator at;
    private long moment;
    private Scan scan;

    Walk(Run node, int partition) {
      super(node, partition);
    }

    @Override
    void run(Replicator replicator) {
      at = replicator;
      moment = replicator.moment();
      next(new Scan.Start(partition, null));
    }

    private void next(Scan.Start start) {
      scan = at.store().scan(null, List.of(start));
      scan.next(1 + world.random.nextInt(20), this);
    }

    @Override
    public boolean onRecord(StoredRecord record) {
      assertThat(seen.put((int) record.label().digest().first(), valueOf(record)))
          .as("what the scan gave for this key before")
          .isNull();
      return true;
    }

    @Override
    public void onWindowEnd(Outcome outcome, boolean finished) {
      if (outcome != Outcome.OK) {
        end();
      } else if (!finished) {
        next(scan.rest());
      } else {
        BitSet read = new BitSet();
        read.set(partition);
        at.vouch(
            read,
            moment,
            vouched -> {
              if (end() && vouched.get(partition)) {
                keys()
                    .forEach(key ->
                        note(
                            key,
                            startNanos,
                            world.nowNanos(),
                            seen.getOrDefault(key, History.ABSENT),
                            seen.getOrDefault(key, History.ABSENT),
                            "scan"));
              }
            });
      }
    }
  }

  /** What one node's store has for each key, whatever the map says. */
  List<Long> contentsOf(Run node) {
    Long[] values = new Long[keyCount()];
    IntStream.range(0, keyCount())
        .forEach(key ->
            node.onShardOf(
                partitionOf(key),
                replicator ->
                    replicator
                        .store()
                        .execute(
                            new Operation() {
                              private long saw;

                              @Override
                              public Digest key() {
                                return digest(key);
                              }

                              @Override
                              public void decide(StoredRecord current, Change change) {
                                saw = valueOf(current);
                              }

                              @Override
                              public void finish(Outcome outcome) {
                                values[key] = saw;
                              }
                            })));
    world.await(() ->
        Optional.of(node.id() + " does not answer")
            .filter(_ -> Arrays.asList(values).contains(null)));
    return List.of(values);
  }

  /** Every copy holds what a read gives, and no other node holds anything. */
  void checkCopies() {
    List<Long> truth = readAll();
    for (Host host : cluster.hosts) {
      if (host.isUp() && host.holdsData) {
        List<Long> expected =
            IntStream.range(0, keyCount())
                .mapToObj(key ->
                    cluster.assignment(partitionOf(key)).target().contains(host.id)
                        ? truth.get(key)
                        : History.ABSENT)
                .toList();
        assertThat(contentsOf(host.process)).as("the copies on " + host.id).isEqualTo(expected);
      }
    }
  }
}
