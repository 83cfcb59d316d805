package dev.ramjet.server.command;

import dev.ramjet.cluster.Replicator;
import dev.ramjet.cluster.map.Member;
import dev.ramjet.cluster.map.Place;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.Reply;
import dev.ramjet.protocol.ReplyView;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.protocol.ScanRequest;
import dev.ramjet.server.job.JobStatus;
import dev.ramjet.server.metrics.NamespaceMeter;
import dev.ramjet.server.metrics.Stopwatch;
import dev.ramjet.server.namespace.Namespace;
import dev.ramjet.server.relay.Relays;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A scan, a query or an ordered scan. Its partitions are grouped by the shard of the node that is
 * their primary, and each group is fetched a window at a time. The next window is asked for only
 * when the last has been written to the client, so a client that stops reading stops its scan.
 */
final class ScanCall implements Call {
  private static final int MOST_WINDOWS_AT_ONCE = 4;

  /** A merge needs a window of every part before it can send anything. */
  private static final int MOST_MERGED_WINDOWS_AT_ONCE = 64;

  private static final int MOST_RECORDS_OF_SHORT_SCAN = 1000;

  /** Charged for a window until its real size is known. */
  private static final int WINDOW_ESTIMATE_BYTES = 512 << 10;

  /**
   * How long partitions that are changing hands are waited for, and how often they are asked for.
   */
  private static final long PATIENCE_NANOS = Duration.ofSeconds(4).toNanos();

  private static final long RETRY_NANOS = Duration.ofMillis(10).toNanos();

  private final Caller caller;
  private final Namespace namespace;
  private final ScanRequest request;
  private final JobStatus status;
  private final Consumer<@Nullable Refusal> onEnd;
  private final Pacer pacer;
  private final int partitionCount;
  private final ArrayDeque<Part> idle = new ArrayDeque<>();
  private final ArrayDeque<Part> filled = new ArrayDeque<>();
  private final BitSet unavailable = new BitSet();
  private final Stopwatch watch = new Stopwatch();

  /** Null unless the records must come in the order of their keys. */
  private final @Nullable KeyMerge merge;

  private long recordsSent;
  private int partitionsDone;
  private int parts;
  private int running;
  private @Nullable Refusal result;

  /** Whether it is over before its end, since no more can be sent that is of use. */
  private boolean isCutShort;

  ScanCall(
      Caller caller,
      Namespace namespace,
      ScanRequest request,
      Stretch whole,
      JobStatus status,
      Consumer<@Nullable Refusal> onEnd) {
    this.caller = caller;
    this.namespace = namespace;
    this.request = request;
    this.status = status;
    this.onEnd = onEnd;
    pacer = new Pacer(caller, request.isJob() ? 0 : request.recordsPerSecond(), status.quota());
    merge = request.keys() == null ? null : new KeyMerge();
    partitionCount = whole.partitionCount();
    watch.start(caller.home().shard().clock().nowNanos());
    plan(whole, OptionalLong.empty());
  }

  private Replicator home() {
    return namespace.on(caller.home().shard());
  }

  private void plan(Stretch stretch, OptionalLong stuckSinceNanos) {
    BitSet left = (BitSet) stretch.partitions().clone();
    List<Place> places = home().placesOf(left);
    Iterator<? extends Stretch> shares =
        stretch.split(places.stream().map(Place::partitions).toList()).iterator();
    for (Place place : places) {
      left.andNot(place.partitions());
      idle.add(
          new Part(
              place.primary(), place.partitions().nextSetBit(0), shares.next(), stuckSinceNanos));
      parts++;
    }
    giveUp(left);
  }

  private void giveUp(BitSet partitions) {
    unavailable.or(partitions);
    if (!partitions.isEmpty() && (merge != null || request.isJob())) {
      result = result != null ? result : Outcomes.UNAVAILABLE;
      isCutShort |= merge != null;
    }
  }

  private boolean isShort() {
    return merge != null && request.maxRecords() <= MOST_RECORDS_OF_SHORT_SCAN;
  }

  @Override
  public boolean runsAlone() {
    return !isShort();
  }

  @Override
  public boolean mayOvertake() {
    return isShort();
  }

  @Override
  public boolean advance(Replies out) {
    Refusal stop = status.whyStopped();
    if (stop != null) {
      cutShort(stop);
    }
    while (!filled.isEmpty()) {
      filled.remove().writeTo(out);
    }
    if (merge != null && !merge.isEmpty() && idle.isEmpty() && running == 0 && !isCutShort) {
      ByteBuf messages = ByteBufAllocator.DEFAULT.directBuffer();
      send(messages, merge.take(request.maxRecords() - recordsSent, messages), out);
      messages.release();
    }
    if (isCutShort || caller.isClosed() || recordsSent >= request.maxRecords()) {
      if (merge != null) {
        merge.clear();
      }
      idle.clear();
    }
    if (idle.isEmpty() && running == 0) {
      end(out);
      return true;
    }
    while (!idle.isEmpty() && mayStartWindow()) {
      idle.remove().start();
    }
    return false;
  }

  /** The windows that a merge holds cannot be let go until it has the others. */
  private boolean mayStartWindow() {
    return running < (merge == null ? MOST_WINDOWS_AT_ONCE : MOST_MERGED_WINDOWS_AT_ONCE)
        && !pacer.isAheadWith(recordsSent)
        && ((merge != null && !merge.isEmpty()) || caller.account().mayGrow());
  }

  private void cutShort(Refusal reason) {
    result = reason;
    isCutShort = true;
  }

  /** A page must be neither short nor long, so the last window is cut. */
  private void send(ByteBuf messages, int offered, Replies out) {
    int records = (int) Math.min(offered, request.maxRecords() - recordsSent);
    if (records < offered) {
      messages.writerIndex(ReplyView.endOfMessages(messages, records));
    }
    out.writePart(messages, null);
    recordsSent += records;
    meter().countScanned(records);
    if (!request.isJob()) {
      status.countSucceeded(records);
      status.quota().chargeScanned(records);
    }
  }

  /** A client takes a partition for complete unless it is told otherwise. */
  private void end(Replies out) {
    if (!unavailable.isEmpty() && merge == null) {
      ByteBuf messages = Unpooled.buffer();
      unavailable.stream().forEach(partition -> Reply.writeUnavailable(messages, partition));
      out.writePart(messages, null);
    }
    Refusal refusal =
        result == null && !unavailable.isEmpty() && !home().store().isServing()
            ? Outcomes.STOPPED
            : result;
    onEnd.accept(refusal);
    out.writeLast(refusal);
    ResultCode ending = unavailable.isEmpty() ? ResultCode.OK : ResultCode.PARTITION_UNAVAILABLE;
    meter().countScan(refusal == null ? ending : refusal.code(), watch);
  }

  private NamespaceMeter meter() {
    return caller.home().meter().of(namespace);
  }

  /** The partitions of one shard of one node. */
  private final class Part implements Relays.Answer {
    private final Member primary;
    private final int anyPartition;
    private Stretch stretch;
    private OptionalLong stuckSinceNanos;
    private ScanWindow.Result fetched = ScanWindow.Result.stuck(null);

    /** Doubles while windows come back with few records, as they do under a narrow filter. */
    private int leastRecords = 1;

    Part(Member primary, int anyPartition, Stretch stretch, OptionalLong stuckSinceNanos) {
      this.primary = primary;
      this.anyPartition = anyPartition;
      this.stretch = stretch;
      this.stuckSinceNanos = stuckSinceNanos;
    }

    void start() {
      running++;
      caller.account().charge(WINDOW_ESTIMATE_BYTES);
      long left = request.maxRecords() - recordsSent;
      long share = merge == null ? left : Math.min(left, left / parts + left / parts / 4 + 4);
      ScanWindow window =
          new ScanWindow(
              request,
              stretch,
              Math.clamp(Math.min(pacer.mostAtOnce(), share), leastRecords, Integer.MAX_VALUE));
      Workbench home = caller.home();
      if (home().isSelf(primary)) {
        Workbench owner = home.ofShard(namespace.store().shardOf(anyPartition));
        home.runOn(
            owner,
            () -> window.fetch(owner, namespace, result -> owner.runOn(home, () -> take(result))));
      } else {
        home.relays().send(primary, anyPartition, Relays.TYPE_SCAN_WINDOW, window::write, this);
      }
    }

    @Override
    public void onReply(ByteBuf body, String reason) {
      take(ScanWindow.Result.read(body, reason));
    }

    @Override
    public void onLost(boolean wasSent) {
      take(ScanWindow.Result.stuck(null));
    }

    private void take(ScanWindow.Result window) {
      fetched = window;
      caller.account().charge(window.messages().capacity());
      caller.account().charge(-WINDOW_ESTIMATE_BYTES);
      filled.add(this);
      caller.wake();
    }

    void writeTo(Replies out) {
      byte[] progress = fetched.progress();
      if (progress == null) {
        setServedApart();
        onStuck(fetched.failure());
        return;
      }
      running--;
      stuckSinceNanos = OptionalLong.empty();
      leastRecords = fetched.records() > 0 ? 1 : Math.min(2 * leastRecords, Short.MAX_VALUE);
      Refusal failure = fetched.failure();
      if (failure != null) {
        result = failure;
        isCutShort |= merge != null; // What follows a gap would pass for the next in order.
      }
      Stretch rest = stretch.after(progress);
      if (merge == null || (parts == 1 && !isCutShort)) {
        send(fetched.messages(), fetched.records(), out);
        boolean _ = goOn(rest);
      } else {
        merge.add(fetched.messages(), () -> goOn(rest));
      }
    }

    private boolean goOn(@Nullable Stretch rest) {
      caller.account().charge(-fetched.messages().capacity());
      fetched.messages().release();
      partitionsDone += size(stretch) - size(rest);
      status.setProgress((double) partitionsDone / partitionCount);
      if (rest != null) {
        stretch = rest;
        idle.add(this);
      }
      return rest != null;
    }

    private static int size(@Nullable Stretch stretch) {
      return stretch == null ? 0 : stretch.partitionCount();
    }

    /**
     * While nodes are rebalanced, one or another of a part's partitions is always changing hands.
     */
    private void setServedApart() {
      if (!fetched.served().isEmpty()) {
        BitSet stuck = (BitSet) stretch.partitions().clone();
        stuck.andNot(fetched.served());
        plan(stretch.only(fetched.served()), OptionalLong.empty());
        stretch = stretch.only(stuck);
      }
    }

    private void onStuck(@Nullable Refusal reason) {
      long sinceNanos = stuckSinceNanos.orElse(System.nanoTime());
      boolean waits = home().store().isServing() && System.nanoTime() - sinceNanos < PATIENCE_NANOS;
      if (waits) {
        pacer.after(
            RETRY_NANOS,
            () -> {
              running--;
              parts--;
              plan(stretch, OptionalLong.of(sinceNanos));
            });
        return;
      }
      running--;
      if (reason == null) {
        giveUp(stretch.partitions());
      } else {
        cutShort(reason);
      }
    }
  }
}
