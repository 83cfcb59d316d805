package dev.ramjet.server.command;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Request;
import dev.ramjet.server.metrics.ShardMeter;
import dev.ramjet.server.record.CurrentRecord;
import dev.ramjet.server.record.RecordEvaluator;
import dev.ramjet.server.record.RequestValidator;
import dev.ramjet.server.relay.Relays;
import dev.ramjet.server.secondary.RecordView;
import dev.ramjet.server.shard.Shard;
import dev.ramjet.server.transfer.Imports;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.format.StoredRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The scratch space and reusable objects that calls need on one shard. That shard's thread only.
 */
public final class Workbench implements AutoCloseable {
  private static final int MOST_IDLE_CALLS = 4096;

  private final Shard shard;
  private final Services services;
  private final List<Workbench> all;
  private final ShardMeter meter;
  private final RequestValidator validator = new RequestValidator();
  private final RecordEvaluator evaluator = new RecordEvaluator();
  private final RecordView stored = new RecordView();
  private final UnsafeBuffer setView = new UnsafeBuffer();
  private final UnsafeBuffer bodyView = new UnsafeBuffer();
  private final ArrayDeque<RecordCall> idleCalls = new ArrayDeque<>();
  private final Arrivals arrivals;
  private @Nullable Imports imports;
  private int callsInFlight;

  private Workbench(Shard shard, Services services, List<Workbench> all) {
    this.shard = shard;
    this.services = services;
    this.all = all;
    meter = services.meters().on(shard);
    arrivals = new Arrivals(shard);
  }

  /** One for each shard, in order. */
  public static List<Workbench> forEachShard(Services services) {
    List<Workbench> all = new ArrayList<>();
    for (int number = 0; number < services.shards().count(); number++) {
      all.add(new Workbench(services.shards().get(number), services, all));
    }
    return all;
  }

  public Shard shard() {
    return shard;
  }

  public Services services() {
    return services;
  }

  public ShardMeter meter() {
    return meter;
  }

  /** Logs and counts a request that is refused before it reaches a namespace. */
  void reject(Refusal refusal) {
    services.refusals().note(refusal);
    meter.countRejection(refusal.code());
  }

  Arrivals arrivals() {
    return arrivals;
  }

  public boolean hasGroupOfArrivals() {
    return arrivals.hasGroup();
  }

  /** Runs the calls that have arrived for this shard's keys. Every turn must. */
  public void runArrivals() {
    arrivals.runAll();
  }

  Relays relays() {
    return services.relays().get(shard.number());
  }

  /** A shard that never restores has no such duty. */
  Imports imports() {
    if (imports == null) {
      Imports duty = new Imports(shard.scheduler());
      shard.run(() -> shard.addDuty(duty)); // Not now, as the duties may be being polled.
      imports = duty;
    }
    return imports;
  }

  Workbench ofShard(int number) {
    return all.get(number);
  }

  /** Runs a task on another shard, or at once if that is this one. */
  void runOn(Workbench other, Runnable task) {
    if (other == this) {
      task.run();
    } else {
      shard.send(other.shard, task);
    }
  }

  RequestValidator validator() {
    return validator;
  }

  RecordEvaluator evaluator() {
    return evaluator;
  }

  /** Shows a stored record to the code that works on bins. Valid until the next call. */
  CurrentRecord view(@Nullable StoredRecord record) {
    return stored.of(record);
  }

  /** Asks storage for what the evaluator has just built. A record keeps its set. */
  void store(Request request, @Nullable StoredRecord record, Change change) {
    if (record != null) {
      setView.wrap(record.label().set());
    } else {
      setView.wrap(request.buffer().memoryAddress() + request.setOffset(), request.setLength());
    }
    bodyView.wrap(evaluator.body().memoryAddress(), evaluator.body().writerIndex());
    change.store(
        setView, bodyView, evaluator.generation(), Integer.toUnsignedLong(evaluator.expiry()));
  }

  RecordCall takeCall() {
    callsInFlight++;
    return idleCalls.isEmpty() ? new RecordCall(this) : idleCalls.removeLast();
  }

  void giveBack(RecordCall call) {
    callsInFlight--;
    if (idleCalls.size() < MOST_IDLE_CALLS) {
      idleCalls.add(call);
    } else {
      call.close();
    }
  }

  /** Whether what room is left should be kept for connections that have few calls in flight. */
  public boolean isBusy() {
    return callsInFlight >= MOST_IDLE_CALLS / 2;
  }

  /** Whether so many calls are in flight that each connection should make do with one. */
  public boolean isCrowded() {
    return callsInFlight >= MOST_IDLE_CALLS;
  }

  @Override
  public void close() {
    idleCalls.forEach(RecordCall::close);
    validator.close();
    evaluator.close();
    stored.close();
  }
}
