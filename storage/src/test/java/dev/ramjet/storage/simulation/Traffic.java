package dev.ramjet.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.ShardStats;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.StoredRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Sends a {@link Machine} operations, scans and truncations, and holds its answers to the twin. */
final class Traffic {
  static final List<String> SETS = List.of("", "a", "b", "c".repeat(Label.MAX_SET_BYTES));

  /** What an operation does to the record that it finds. Null leaves it as it is. */
  private interface Intent {
    Twin.Version next(Twin.Version current);
  }

  private final Machine machine;
  private final Random random;
  private final Twin twin = new Twin();
  private final Map<Integer, ArrayDeque<Call>> calls = new TreeMap<>();
  private final List<Walk> walks = new ArrayList<>();
  private final Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
  private final int keyCount;
  private long expiredThroughSeconds;
  private int inFlight;

  Traffic(Machine machine, Random random, int keyCount) {
    this.machine = machine;
    this.random = random;
    this.keyCount = keyCount;
    twin.evicts = machine.evicts;
  }

  int inFlight() {
    return inFlight;
  }

  int count(Outcome outcome) {
    return outcomes.getOrDefault(outcome, 0);
  }

  void get(int key) {
    send(key, current -> null);
  }

  void delete(int key) {
    send(key, current -> Twin.ABSENT);
  }

  /** A TTL of 0 means never. */
  void put(int key, int bodyBytes, long ttlSeconds) {
    String setIfNew = SETS.get(random.nextInt(SETS.size()));
    send(
        key,
        current ->
            twin.newVersion(
                current == Twin.ABSENT ? setIfNew : current.set,
                bodyBytes,
                ttlSeconds == 0 ? Label.NEVER_EXPIRES : machine.nowSeconds() + ttlSeconds,
                machine.nowMillis()));
  }

  private Call send(int key, Intent intent) {
    Call call = new Call(key, intent);
    calls.computeIfAbsent(key, _ -> new ArrayDeque<>()).add(call);
    walks.forEach(walk -> walk.undisturbed.remove(key));
    inFlight++;
    machine.call(machine.store().shardOf(call.key())).execute(call);
    return call;
  }

  void truncate(String set, boolean timed) {
    long beforeMillis = timed ? machine.nowMillis() - random.nextInt(500) : Long.MAX_VALUE;
    Twin.Cut cut = twin.beginCut(set, beforeMillis);
    List<Outcome> results = new ArrayList<>();
    Consumer<Outcome> done =
        outcome -> {
          results.add(outcome);
          if (results.size() == machine.shardCount) {
            cut.succeeded = results.stream().allMatch(Outcome.OK::equals);
            cut.endedAt = cut.succeeded ? twin.moment() : cut.endedAt;
            inFlight--;
          }
        };
    inFlight++;
    for (int shard = 0; shard < machine.shardCount; shard++) {
      machine.truncate(
          shard,
          Client.bytes(set),
          timed ? OptionalLong.of(beforeMillis) : OptionalLong.empty(),
          done);
    }
  }

  /** One at a time for each partition, since the twin cannot tell which of two saw a key first. */
  void scan(int partition) {
    if (walks.stream().anyMatch(walk -> walk.partition == partition)) {
      return;
    }
    inFlight++;
    walks.add(new Walk(partition));
    walks.getLast().resume();
  }

  /** Waits for all answers, then checks every key, by get and by scan, and the record count. */
  void checkEverything() {
    drain();
    machine.settle();
    if (machine.store().failure() != null) {
      return;
    }
    expiredThroughSeconds = machine.nowSeconds();
    long evicted = machine.store().evictedRecords();
    List<Call> gets = IntStream.range(0, keyCount).mapToObj(k -> send(k, seen -> null)).toList();
    drain();
    if (gets.stream().allMatch(call -> call.outcome == Outcome.OK)
        && machine.nowSeconds() == expiredThroughSeconds
        && machine.store().evictedRecords() == evicted) {
      assertThat(machine.total(ShardStats::records))
          .as("the record count")
          .isEqualTo(gets.stream().filter(call -> call.seen != Twin.ABSENT).count());
    }
    IntStream.range(0, machine.shape.partitionCount()).forEach(this::scan);
    drain();
  }

  void drain() {
    machine.await("the traffic", () -> inFlight == 0);
  }

  /** The process has ended: what was not answered is in doubt. */
  void abandon() {
    calls.values().forEach(line -> line.forEach(Call::judge));
    calls.clear();
    walks.clear();
    twin.abandonCuts();
    inFlight = 0;
  }

  private Twin.Start start() {
    return new Twin.Start(twin.moment(), expiredThroughSeconds);
  }

  private final class Call implements Operation {
    private final int number;
    private final Digest key;
    private final Intent intent;
    private final Twin.Start start = start();
    private Twin.Version seen;
    private Twin.Version written;
    private long decidedAtSeconds;
    private Outcome outcome;

    Call(int number, Intent intent) {
      this.number = number;
      this.intent = intent;
      key = Client.digest(number);
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public void decide(StoredRecord current, Change change) {
      seen = twin.recognize(current);
      decidedAtSeconds = machine.nowSeconds();
      written = intent.next(seen);
      if (written == Twin.ABSENT) {
        change.delete();
      } else if (written != null) {
        change.store(
            Client.bytes(written.set), written.body(), (char) written.id, written.expiresAtSeconds);
      }
    }

    @Override
    public void finish(Outcome result) {
      assertThat(outcome).as("an earlier outcome").isNull();
      assertThat(result != Outcome.DEVICE_FULL || written != Twin.ABSENT)
          .as("a delete succeeds on a full device")
          .isTrue();
      outcome = result;
      outcomes.merge(result, 1, Integer::sum);
      inFlight--;
      ArrayDeque<Call> line = calls.get(number);
      while (!line.isEmpty() && line.getFirst().outcome != null) {
        line.removeFirst().judge();
      }
    }

    /** Called in the order in which the key's operations were sent. */
    void judge() {
      if (outcome == Outcome.OK) {
        twin.saw(number, seen, start, decidedAtSeconds);
        if (written != null) {
          twin.wrote(number, written);
        }
      } else if (written != null && (outcome == null || outcome == Outcome.IN_DOUBT)) {
        twin.mayHaveWritten(number, written);
      }
    }
  }

  /** A scan of one partition in small pages, some of which start afresh from the last digest. */
  private final class Walk implements Scan.Sink {
    private final int partition;
    private final Twin.Start start = start();
    private final Set<Integer> undisturbed = new TreeSet<>();
    private final Map<Integer, Twin.Version> seen = new HashMap<>();
    private Digest last;
    private Scan scan;
    private boolean paused;

    Walk(int partition) {
      this.partition = partition;
      for (int key = partition; key < keyCount; key += machine.shape.partitionCount()) {
        if (calls.get(key) == null || calls.get(key).isEmpty()) {
          undisturbed.add(key);
        }
      }
    }

    void resume() {
      paused = false;
      scan = shard().scan(null, List.of(new Scan.Start(partition, last)));
      scan.next(1 + random.nextInt(30), this);
    }

    private StoreShard shard() {
      return machine.call(machine.store().shardOf(partition));
    }

    @Override
    public boolean onRecord(StoredRecord record) {
      last = new Digest().set(record.label().digest());
      assertThat(seen.put((int) last.first(), twin.recognize(record)))
          .as("what the scan gave for this key before")
          .isNull();
      paused = random.nextInt(20) == 0;
      return !paused;
    }

    @Override
    public void onWindowEnd(Outcome outcome, boolean finished) {
      if (outcome == Outcome.OK && paused) {
        resume();
      } else if (outcome == Outcome.OK && !finished) {
        shard();
        scan.next(1 + random.nextInt(30), this);
      } else {
        walks.remove(this);
        inFlight--;
        for (int key : outcome == Outcome.OK ? undisturbed : Set.<Integer>of()) {
          twin.saw(key, seen.getOrDefault(key, Twin.ABSENT), start, machine.nowSeconds());
        }
      }
    }
  }
}
