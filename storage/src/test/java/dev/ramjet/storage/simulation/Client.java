package dev.ramjet.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.format.Checksums;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.Label;
import dev.ramjet.storage.format.RecordKind;
import dev.ramjet.storage.format.StoredRecord;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Plain calls on a {@link Machine}, with numbers as keys and text as values. */
final class Client {
  static final String DAMAGED = "<damaged>";

  /** An operation that has been sent. */
  static final class Call implements Operation {
    private final Digest key;
    private final BiConsumer<StoredRecord, Change> decision;
    String saw;
    Outcome outcome;

    private Call(Digest key, BiConsumer<StoredRecord, Change> decision) {
      this.key = key;
      this.decision = decision;
    }

    @Override
    public Digest key() {
      return key;
    }

    @Override
    public void decide(StoredRecord current, Change change) {
      saw = current == null ? null : valueOf(current);
      decision.accept(current, change);
    }

    @Override
    public void finish(Outcome result) {
      outcome = result;
    }
  }

  private final Machine machine;

  Client(Machine machine) {
    this.machine = machine;
  }

  /** The key's partition is its number, modulo the count of partitions. */
  static Digest digest(int key) {
    return new Digest().set(key, Checksums.mix(key + 1), ~key);
  }

  static DirectBuffer bytes(String text) {
    return text == null ? null : new UnsafeBuffer(text.getBytes(StandardCharsets.UTF_8));
  }

  static String text(DirectBuffer bytes) {
    return bytes.getStringWithoutLengthUtf8(0, bytes.capacity());
  }

  Call send(int key, Consumer<Change> decision) {
    return send(key, (_, change) -> decision.accept(change));
  }

  /** Writes the key's current version again. */
  Call sendRepeat(int key) {
    return send(key, (current, change) -> change.repeat(current));
  }

  private Call send(int key, BiConsumer<StoredRecord, Change> decision) {
    Call call = new Call(digest(key), decision);
    machine.call(machine.store().shardOf(call.key())).execute(call);
    return call;
  }

  Call sendPut(int key, String set, String value, long expiresAtSeconds) {
    return send(key, change -> change.store(bytes(set), bytes(value), 1, expiresAtSeconds));
  }

  Call sendPut(int key, String value) {
    return sendPut(key, "a", value, Label.NEVER_EXPIRES);
  }

  Outcome await(Call call) {
    machine.await("an operation", () -> call.outcome != null);
    return call.outcome;
  }

  void complete(Call call) {
    assertThat(await(call)).isEqualTo(Outcome.OK);
  }

  void put(int key, String value) {
    complete(sendPut(key, value));
  }

  /** Sends a call for each key before it waits for any. */
  List<Call> completeAll(IntStream keys, IntFunction<Call> send) {
    List<Call> calls = keys.mapToObj(send).toList();
    calls.forEach(this::complete);
    return calls;
  }

  void putAll(IntStream keys, IntFunction<String> value) {
    completeAll(keys, key -> sendPut(key, value.apply(key)));
  }

  List<String> getAll(IntStream keys) {
    return completeAll(keys, key -> send(key, change -> {})).stream()
        .map(call -> call.saw)
        .toList();
  }

  /** The values that a scan of everything gives. */
  List<String> scan() {
    return scan(() -> {});
  }

  /** The same, with something that happens between each window's start and its end. */
  List<String> scan(Runnable meanwhile) {
    List<String> values = new ArrayList<>();
    for (int partition = 0; partition < machine.shape.partitionCount(); partition++) {
      int shard = machine.store().shardOf(partition);
      Scan scan = machine.call(shard).scan(null, List.of(new Scan.Start(partition, null)));
      Window window;
      do {
        Window next = new Window(values);
        machine.call(shard);
        scan.next(Integer.MAX_VALUE, next);
        meanwhile.run();
        machine.await("a scan", () -> next.outcome != null);
        assertThat(next.outcome).isEqualTo(Outcome.OK);
        window = next;
      } while (!window.last);
    }
    return values;
  }

  private static String valueOf(StoredRecord record) {
    return record.label().kind() == RecordKind.DAMAGED ? DAMAGED : text(record.body());
  }

  private static final class Window implements Scan.Sink {
    private final List<String> values;
    private Outcome outcome;
    private boolean last;

    Window(List<String> values) {
      this.values = values;
    }

    @Override
    public boolean onRecord(StoredRecord record) {
      return values.add(valueOf(record));
    }

    @Override
    public void onWindowEnd(Outcome result, boolean finished) {
      outcome = result;
      last = finished;
    }
  }

  void delete(int key) {
    complete(send(key, Change::delete));
  }

  /** Null if there is no record. */
  String get(int key) {
    Call call = send(key, change -> {});
    complete(call);
    return call.saw;
  }

  void truncate(String set) {
    List<Outcome> outcomes = new ArrayList<>();
    for (int shard = 0; shard < machine.shardCount; shard++) {
      machine.truncate(shard, bytes(set), OptionalLong.empty(), outcomes::add);
    }
    machine.await("a truncation", () -> outcomes.size() == machine.shardCount);
    assertThat(outcomes).containsOnly(Outcome.OK);
  }
}
