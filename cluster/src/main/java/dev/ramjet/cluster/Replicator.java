package dev.ramjet.cluster;

import dev.ramjet.cluster.backup.Backups;
import dev.ramjet.cluster.map.ClusterMap;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.Place;
import dev.ramjet.cluster.map.Proposal;
import dev.ramjet.cluster.primary.Primaries;
import dev.ramjet.cluster.replica.KeyRequest;
import dev.ramjet.cluster.replica.LocalShard;
import dev.ramjet.cluster.stream.Wire;
import dev.ramjet.storage.StoreShard;
import dev.ramjet.storage.access.Change;
import dev.ramjet.storage.access.Clearing;
import dev.ramjet.storage.access.Operation;
import dev.ramjet.storage.access.Outcome;
import dev.ramjet.storage.access.Scan;
import dev.ramjet.storage.access.TimedTruncation;
import dev.ramjet.storage.eviction.Evictor;
import dev.ramjet.storage.format.Digest;
import dev.ramjet.storage.format.StoredRecord;
import dev.ramjet.storage.log.LogObserver;
import dev.ramjet.storage.schedule.Priority;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.collections.MutableInteger;
import org.jspecify.annotations.Nullable;

/**
 * One shard of one namespace, as part of a cluster: primary of some of its partitions, and backup
 * of others. Every request goes through here on its way to storage, on a single node too.
 *
 * <p>One thread makes every call, and no call blocks. It must {@link #poll} at the end of each turn
 * of its loop and {@link #tick} as often as storage asks; both do the same for the store.
 */
public final class Replicator implements AutoCloseable {
  /**
   * How it stood at its last tick.
   *
   * @param servingVersion the latest map under which all its partitions were served
   * @param flowingAtNanos when it last ran with no flush or read overdue
   */
  public record Status(
      int servingVersion, long flowingAtNanos, boolean failsReads, Primaries.Health health) {}

  private final LocalShard shard;
  private final StoreShard store;
  private final Primaries primaries;
  private final Backups backups;
  private final ReadWatch reads = new ReadWatch();
  private volatile List<Proposal.Batch> proposals = List.of();
  private volatile Status status;
  private List<Place> places = List.of();
  private int placesVersion;
  private long lastWritten;
  private boolean stopping;

  /**
   * @param onProposals runs whenever {@link #proposals} has changed
   */
  public Replicator(LocalShard shard, Wire.Dialer dialer, Runnable onProposals) {
    this.shard = shard;
    store = shard.store();
    primaries =
        new Primaries(
            shard,
            dialer,
            batches -> {
              if (!batches.equals(proposals)) {
                proposals = batches;
                onProposals.run();
              }
            });
    status = new Status(0, shard.nowNanos(), false, primaries.health());
    backups = new Backups(shard);
    Evictor evictor = store.evictor();
    if (evictor != null) {
      evictor.shareWith(new ClusterCopies(primaries, backups));
    }
    store.observe(
        new LogObserver() {
          @Override
          public void onWrite(StoredRecord record, DirectBuffer body) {
            lastWritten = record.label().sequence();
            primaries.onWrite(record, body);
          }

          @Override
          public void onDamage(Digest key) {
            backups.onDamage(key);
            primaries.mend(key, () -> {});
          }
        });
  }

  public StoreShard store() {
    return store;
  }

  /** A partition's primary, by the map that this shard works by. Empty if none is running. */
  public Optional<Member> primaryOf(int partition) {
    return Optional.ofNullable(shard.assignment(partition))
        .map(each -> shard.map().member(each.primary()))
        .filter(primary -> primary.isRunning() || isSelf(primary));
  }

  /** Where the partitions that have a running primary are. */
  public List<Place> places() {
    if (placesVersion != shard.map().version()) {
      placesVersion = shard.map().version();
      Map<String, Place> byShard = new TreeMap<>();
      for (int next = 0; next < shard.rules().partitionCount(); next++) {
        int partition = next;
        primaryOf(partition)
            .ifPresent(primary ->
                byShard
                    .computeIfAbsent(
                        primary.id() + "/" + primary.shardOf(partition),
                        _ -> new Place(primary, new BitSet()))
                    .partitions()
                    .set(partition));
      }
      places = List.copyOf(byShard.values());
    }
    return places;
  }

  /** The same of some partitions only. */
  public List<Place> placesOf(BitSet partitions) {
    return places().stream()
        .filter(place -> place.partitions().intersects(partitions))
        .map(place -> place.only(partitions))
        .toList();
  }

  /** The map that this shard works by. */
  public ClusterMap map() {
    return shard.map();
  }

  public boolean owns(int partition) {
    return shard.owns(partition);
  }

  public boolean isSelf(Member member) {
    return member.id().equals(shard.nodeId());
  }

  /**
   * Takes a map that admits this run of the node. It comes again with each second that is
   * committed.
   */
  public void onMap(ClusterMap map) {
    shard.onLeaderHeard();
    if (map.version() > shard.map().version() && !stopping) {
      primaries.endReigns(map);
      shard.setMap(map);
      backups.onMap();
      primaries.onMap(backups::leasedUntilNanos);
    }
  }

  /** Takes a connection from a primary's shard. */
  public Wire.Listener accept(String peerId, long peerRun, Wire wire) {
    return backups.accept(peerId, peerRun, wire);
  }

  /** Says that a request is about to run, among a few dozen. See {@link StoreShard#lookahead}. */
  public void announce(KeyRequest request) {
    primaries.announce(shard.partitionOf(request.key()));
    store.lookahead().add(request.key(), request.level() == KeyRequest.Level.WRITE);
  }

  /** Runs a request on a key that this shard owns. It may end before this returns. */
  public void execute(KeyRequest request) {
    int partition = shard.partitionOf(request.key());
    boolean anyCopy =
        request.level() == KeyRequest.Level.ANY_COPY
            || (request.level() == KeyRequest.Level.READ && !shard.rules().strong());
    if (!primaries.execute(partition, request) && !(anyCopy && backups.read(partition, request))) {
      request.turnAway(KeyRequest.Detour.NOT_PRIMARY);
    }
  }

  /** The records of the partitions that it is primary of. */
  public long primaryRecords() {
    return primaries.records();
  }

  /** Marks the start of a scan's window, for {@link #vouch}. */
  public long moment() {
    return store.stamps().last();
  }

  /**
   * Says of which partitions what has been read since a moment may be shown: this node has been
   * their primary throughout, and all of it is committed.
   */
  public void vouch(BitSet partitions, long moment, Consumer<BitSet> verdict) {
    BitSet served = (BitSet) partitions.clone();
    if (!store.stamps().isClustered() && !stopping) {
      verdict.accept(served); // A node that is alone serves every partition from its start.
      return;
    }
    MutableInteger pending = new MutableInteger(1);
    Runnable onVerdict =
        () -> {
          if (pending.decrementAndGet() == 0) {
            verdict.accept(served);
          }
        };
    for (int next = partitions.nextSetBit(0); next >= 0; next = partitions.nextSetBit(next + 1)) {
      int partition = next;
      if (!primaries.vouchesAtOnce(partition, moment)) {
        pending.increment();
        primaries.vouch(
            partition,
            moment,
            KeyRequest.Level.READ,
            vouched -> {
              served.set(partition, vouched);
              onVerdict.run();
            });
      }
    }
    onVerdict.run();
  }

  /** The sequence number of its latest write as a primary. */
  public long lastWritten() {
    return lastWritten;
  }

  /** Holds clients' writes until {@link #resumeWrites}, within the bounds of {@link WritePause}. */
  public void pauseWrites(Duration atMost) {
    shard.pause().begin(atMost);
  }

  public void resumeWrites() {
    primaries.resumeWrites();
  }

  /** Mends a damaged record from another copy, if there is one. Runs {@code then} either way. */
  public void mend(Digest key, Runnable then) {
    primaries.mend(key, then);
  }

  /**
   * Deletes a set or, given null, all from one partition. Says whether that is committed; if not,
   * it may have happened all the same.
   *
   * @param beforeMillis if present, only records last updated before this time are deleted
   */
  public void truncate(
      int partition,
      @Nullable DirectBuffer set,
      OptionalLong beforeMillis,
      Consumer<Boolean> committed) {
    if (!primaries.acceptsWrites(partition)) {
      committed.accept(false);
      return;
    }
    long moment = moment();
    Consumer<Outcome> then =
        outcome ->
            store.afterFlush(flushed -> {
              if (flushed && outcome == Outcome.OK) {
                primaries.vouch(partition, moment, KeyRequest.Level.WRITE, committed);
              } else {
                committed.accept(false);
              }
            });
    if (beforeMillis.isEmpty()) {
      store.clear(
          Clearing.truncate(partition, set, () -> primaries.acceptsWrites(partition)).then(then));
    } else {
      Scan scan = store.scan(set, List.of(new Scan.Start(partition, null)));
      new TimedTruncation(
              scan, delete -> execute(new Write(delete)), beforeMillis.getAsLong(), then)
          .start();
    }
  }

  private record Write(Operation operation) implements KeyRequest {
    @Override
    public Digest key() {
      return operation.key();
    }

    @Override
    public Level level() {
      return Level.WRITE;
    }

    @Override
    public Priority priority() {
      return operation.priority();
    }

    @Override
    public void decide(@Nullable StoredRecord current, Change change) {
      operation.decide(current, change);
    }

    @Override
    public void finish(Outcome outcome) {
      operation.finish(outcome);
    }

    @Override
    public void turnAway(Detour detour) {
      operation.finish(Outcome.STOPPED);
    }
  }

  /** Returns whether to poll again without waiting for anything. */
  public boolean poll() {
    // Frames leave in the same turn as the flush starts, so that the copies flush side by side.
    boolean more = store.poll();
    more |= backups.poll();
    return primaries.poll() || more;
  }

  public void tick() {
    store.tick();
    shard.pause().tick();
    backups.tick();
    primaries.tick();
    reads.tick(store.readProgress(), shard.nowNanos());
    status =
        new Status(
            primaries.areEstablished() ? shard.map().version() : status.servingVersion(),
            shard.nowNanos() - Math.max(primaries.stalledNanos(), reads.stalledNanos()),
            reads.hasLatelyFailed(),
            primaries.health());
  }

  /** Any thread may ask. */
  public Status status() {
    return status;
  }

  /** What it asks of the control plane. Any thread may ask. */
  public List<Proposal.Batch> proposals() {
    return proposals;
  }

  /** Refuses further requests, answers those under way as well as it can, and stops the store. */
  public void stop() {
    stopping = true;
    store.stop();
    primaries.stop();
    backups.stop();
  }

  /** Frees its memory and the store's. No I/O may be under way. */
  @Override
  public void close() {
    primaries.close();
    backups.close();
    store.close();
  }
}
